"""Verovio's Leipzig font, for the staves that Tunekin draws itself. A glyph is named by its SMuFL code."""

import re
from collections.abc import Iterable
from importlib.metadata import distribution

TREBLE_CLEF, BASS_CLEF, WHOLE_REST, EIGHTH_FLAG = 0xE050, 0xE062, 0xE4E3, 0xE240
# By the semitones that they alter.
ACCIDENTALS: dict[float, int] = {-2: 0xE264, -1: 0xE260, 0: 0xE261, 1: 0xE262, 2: 0xE263}
ACCIDENTALS |= {-1.5: 0xE281, -0.5: 0xE280, 0.5: 0xE282, 1.5: 0xE283}
# The staff positions of a treble staff's signature, in half spaces up from the bottom line.
SHARP_STEPS, FLAT_STEPS = (8, 5, 9, 6, 3, 7, 4), (4, 7, 3, 6, 2, 5, 1)


def outlines(codes: Iterable[int]) -> list[str]:
    """As the data of SVG paths, with 1,000 units to the height of a staff and y pointing up."""
    font = distribution("verovio").locate_file("verovio/data/Leipzig")  # without importing it, which is slow
    return [re.findall(r' d="([^"]+)"', (font / f"{code:X}.xml").read_text())[0] for code in codes]
