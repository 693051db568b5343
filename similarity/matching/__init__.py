"""Which notes of two melodies correspond."""
