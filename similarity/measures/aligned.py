"""The measures that rest on `similarity.alignment`."""
