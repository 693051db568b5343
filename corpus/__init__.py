"""Melodies and norms: reading, storing, engraving and curating them."""
