"""What two notes are compared by, and where the weight of each comparison is kept.

A trait is a small whole number for each note. Two notes' traits select one weight, either by how far apart
they are or as a pair of classes. `Traits` holds two halves of that weight's place, which are simply added.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from corpus.notation.melody import Melody

Distance = Callable[[np.ndarray, np.ndarray], np.ndarray]


def _apart(most: int) -> Distance:
    return lambda ours, theirs: np.minimum(abs(ours - theirs), most)


def _around(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    return np.minimum(abs(ours - theirs), 24 - abs(ours - theirs))


def _pitches_apart(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """Semitones. Past an octave they count as 13 more than what is left over, and octaves as one."""
    semitones = abs(ours - theirs)
    return np.where(semitones % 12, np.minimum(semitones, 12 + semitones % 12), np.minimum(semitones, 12))


# For each trait: how many values it has, and their distance. With none, each pair of values has a weight.
TRAITS: dict[str, tuple[int, Distance | None]] = {
    "pitch": (128, _pitches_apart),
    "interval before": (10, None),
    "interval after": (10, None),
    "place in notes": (41, _apart(16)),
    "length": (7, None),
    "length before": (7, None),
    "place in time": (65, _apart(24)),
    "edge of the line": (5, None),
    "place in the line": (25, _apart(12)),
    "beat strength": (5, None),
    "place in the bar": (24, _around),
}
# Each model reads the traits up to its last. A pair is compared by the fullest that both melodies allow.
MODELS = {"pitches": 4, "rhythm": 9, "meter": 11}
_INTERVALS = np.array([-4.5, -2.5, -1.5, -0.5, 0.5, 1.5, 2.5, 4.5])


class Notes(NamedTuple):
    """One melody's sounding notes, in any order."""

    midi: np.ndarray
    length: np.ndarray  # until the next note
    line: np.ndarray
    strength: np.ndarray
    phase: np.ndarray  # how far through the bar, from 0 to 1
    model: str

    def take(self, notes: np.ndarray) -> "Notes":
        return Notes._make([*(column[notes] for column in self[:5]), self.model])


class Traits(NamedTuple):
    ours: np.ndarray  # a row for each trait, and a column for each note
    theirs: np.ndarray
    model: str


def notes_of(melody: Melody, transposition: int = 0) -> Notes:
    notes, bar = melody.notes, np.array(melody.notes.bar)
    onset, strength = np.array(notes.onset, float), np.array(melody.beat_strengths)
    bars = np.array([4 * b.meter.count * melody.ticks / b.meter.unit if b.meter else 1 for b in melody.bars])
    return Notes(
        np.array(notes.midi) + transposition,
        np.append(onset[1:] - onset[:-1], notes.duration[-1]),
        np.array(notes.line),
        np.where(strength > 0, strength, 0.25),
        (onset - np.array(melody.downbeats, float)[bar]) / bars[bar] % 1,
        "pitches" if not melody.has_rhythm else "rhythm" if np.isnan(strength).mean() > 0.5 else "meter",
    )


def traits_of(melodies: Sequence[Notes]) -> list[Traits]:
    """All melodies are described together, which is far quicker than one by one."""
    midi, length, line, strength, phase = map(np.concatenate, list(zip(*melodies, strict=True))[:5])
    counts = [len(notes.midi) for notes in melodies]
    note, melody = np.arange(len(midi)), np.repeat(np.arange(len(melodies)), counts)
    first = np.diff(melody, prepend=-1) != 0
    opens = first | (np.diff(line, prepend=-1) != 0)
    last, closes = np.roll(first, -1), np.roll(opens, -1)
    interval = np.where(first, 9, np.searchsorted(_INTERVALS, midi - np.roll(midi, 1)))
    doublings = np.log2(length) - (np.bincount(melody, np.log2(length)) / counts)[melody]
    lengths = np.clip(np.rint(1.5 * doublings) + 2, 0, 5)
    values = [
        np.clip(midi, 0, 127),
        interval,
        np.roll(interval, -1),
        np.rint(40 * _place(first, np.ones(len(note)))),
        np.where(last, 6, lengths),
        np.where(first, 6, np.roll(lengths, 1)),
        np.rint(64 * _place(first, length)),
        np.select([closes, opens, np.roll(closes, -1), np.roll(opens, 1)], [1, 2, 3, 4]),
        np.rint(24 * _place(opens, length)),
        np.clip(np.rint(-np.log2(strength)), 0, 4),
        np.rint(24 * phase) % 24,
    ]
    sizes = np.array([[size] for size, _ in TRAITS.values()])
    theirs = np.array(values).astype(np.uint16)
    ours = (theirs * sizes + np.cumsum(sizes**2)[:, None] - sizes**2).astype(np.uint16)
    stops = np.cumsum(counts).tolist()
    return [
        Traits(ours[:, stop - count : stop].copy(), theirs[:, stop - count : stop].copy(), notes.model)
        for notes, count, stop in zip(melodies, counts, stops, strict=True)
    ]


def _place(begins: np.ndarray, length: np.ndarray) -> np.ndarray:
    """How far each note is from the first of its group to the last, from 0 to 1."""
    starts, group, elapsed = np.flatnonzero(begins), np.cumsum(begins) - 1, np.cumsum(length) - length
    elapsed -= elapsed[starts][group]
    return elapsed / np.maximum(np.maximum.reduceat(elapsed, starts), 1e-9)[group]


@cache
def weight_numbers() -> tuple[np.ndarray, dict[str, slice]]:
    """For each sum of two halves, the number of its weight; and which weights belong to each trait."""
    numbers, spans, count = [], {}, 0
    for name, (size, distance) in TRAITS.items():
        ours, theirs = np.divmod(np.arange(size**2), size)
        high = np.maximum(ours, theirs)
        own = distance(ours, theirs) if distance else high * (high + 1) // 2 + np.minimum(ours, theirs)
        numbers.append(count + own)
        spans[name] = slice(count, count := count + int(own.max()) + 1)
    return np.concatenate(numbers), spans
