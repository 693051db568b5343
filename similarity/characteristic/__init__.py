"""Characteristic motifs: the figures that most melodies of a norm share, and that are rare elsewhere."""
