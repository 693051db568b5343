"""Proposing lines for a melody whose file marks none."""
