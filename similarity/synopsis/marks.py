"""Stretches of notes to be pointed out in a drawing of an alignment."""

from typing import NamedTuple


class Mark(NamedTuple):
    """It is drawn as a bracket beneath the notes."""

    melody: str
    first: int  # a sounding note, from 0
    last: int  # included
    label: str
    colour: int = 0  # marks with the same number have the same colour
