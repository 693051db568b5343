"""How well a measure's ranking of melodies agrees with what experts say."""
