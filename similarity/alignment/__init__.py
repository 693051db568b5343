"""Note-by-note alignment of melodies, and the search for relatives that is built on it."""
