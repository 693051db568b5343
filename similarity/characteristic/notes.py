"""What the search for motifs knows of a note: nine bytes, each the number of a property that the note has.

Three describe the step from the note before: its interval, its length, and whether it leads to a stronger or
a weaker place in the bar. Three more describe the step from the note before that. No step crosses the end of
a line. The last three say whether the note opens or closes a line, and how high it lies in its melody.
"""

from collections.abc import Sequence

import numpy as np

from corpus.notation.melody import Melody
from similarity.joining import joined

COLUMNS = 9
OPENING, CLOSING, HEIGHT = 6, 7, 8

WIDEST = 15  # in semitones, up or down. Anything wider counts as this.
LENGTHS_TO_A_DOUBLING = 3
LONGEST = 12  # of those, above or below a third of a bar

# Every note has the property ANY, and none has NEVER. The last four each begin a range.
ANY, NEVER, OPENS_LINE, OPENS_MELODY, CLOSES_LINE, INTERVALS = range(6)
LENGTHS = INTERVALS + 2 * WIDEST + 1
ACCENTS = LENGTHS + 2 * LONGEST + 1
HEIGHTS = ACCENTS + 3
PROPERTIES = HEIGHTS + 2 * WIDEST + 1


def describe(melodies: Sequence[Melody]) -> list[bytes]:
    """The sounding notes of each melody, as they are written. Key and tempo make no difference."""
    if not melodies:
        return []
    sizes = np.array([len(melody) for melody in melodies])
    owner = np.repeat(np.arange(len(melodies)), sizes)
    midi, onset, line, bar = (
        joined(getattr(melody.notes, name) for melody in melodies)
        for name in ("midi", "onset", "line", "bar")
    )
    strength = np.nan_to_num(joined((melody.beat_strengths for melody in melodies), float))
    bar_ticks = np.array(
        [4 * m.ticks * (b.meter.count / b.meter.unit if b.meter else 1) for m in melodies for b in m.bars]
    )[bar + np.cumsum([0, *(len(melody.bars) for melody in melodies)])[owner]]
    has_rhythm = np.array([melody.has_rhythm for melody in melodies])[owner]
    first = np.diff(owner, prepend=-1) != 0
    opens = first | (np.diff(line, prepend=0) != 0)
    line = np.cumsum(opens)

    notes = np.full((len(midi), COLUMNS), NEVER, np.uint8)
    for span in (1, 2):
        to = np.flatnonzero(line[span:] == line[:-span]) + span
        column = 3 * (span - 1)
        notes[to, column] = _classes(INTERVALS, midi[to] - midi[to - span], WIDEST)
        to = to[has_rhythm[to]]
        doublings = np.log2(3 * np.maximum(onset[to] - onset[to - span], 1) / bar_ticks[to])
        notes[to, column + 1] = _classes(LENGTHS, LENGTHS_TO_A_DOUBLING * doublings, LONGEST)
        notes[to, column + 2] = _classes(ACCENTS, np.sign(strength[to] - strength[to - span]), 1)
    notes[opens, OPENING] = OPENS_LINE
    notes[first, OPENING] = OPENS_MELODY
    notes[np.roll(opens, -1), CLOSING] = CLOSES_LINE
    above_mean = (midi * sizes[owner] - np.bincount(owner, midi)[owner]) / sizes[owner]
    notes[:, HEIGHT] = _classes(HEIGHTS, above_mean, WIDEST)
    return [own.tobytes() for own in np.split(notes, np.cumsum(sizes)[:-1])]


def unpack(described: bytes) -> np.ndarray:
    return np.frombuffer(described, np.uint8).reshape(-1, COLUMNS)


def _classes(first: int, values: np.ndarray, most: int) -> np.ndarray:
    return first + most + np.clip(np.rint(values), -most, most)
