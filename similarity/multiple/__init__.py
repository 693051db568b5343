"""The multiple alignment of a norm: a column for every note of every variant."""
