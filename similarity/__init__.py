"""Features, similarity measures, search and their evaluation."""
