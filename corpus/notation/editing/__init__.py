"""Correcting a melody: as ABC text, and by setting its upbeat, meter and key."""
