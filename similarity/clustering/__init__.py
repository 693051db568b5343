"""Proposing norms from the lists of neighbours, with no matrix of all pairs. Needs no Django."""
