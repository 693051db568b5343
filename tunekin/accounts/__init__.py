"""People, their roles, and the ways they sign in."""
