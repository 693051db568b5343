"""Places on a map for melodies, from their lists of neighbours. It needs no Django."""
