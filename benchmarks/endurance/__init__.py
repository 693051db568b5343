"""Whether a site loses anything: under load, when killed, in duplicate, and as a round closes."""
