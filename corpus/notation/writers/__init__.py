"""One module for each format that a melody can be saved in."""
