"""What is known about each note before it is compared: its place in the meter, the line and the tune.

Nothing here depends on the key, and only the meter's own columns on the note values chosen for writing.
All melodies are described together, as columns with a row for each note.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from corpus.notation.melody import Melody
from similarity.joining import joined


class Columns(NamedTuple):
    melody: np.ndarray
    midi: np.ndarray
    length: np.ndarray  # quarter notes until the next note, or the duration of the last
    sounding: np.ndarray  # the duration in quarter notes
    line: np.ndarray
    strength: np.ndarray  # NaN in free meter, as are the next two
    phase: np.ndarray  # how far through the bar, from 0 to 1
    beats: np.ndarray  # the meter's upper number

    def take(self, notes: np.ndarray) -> "Columns":
        return Columns(*(column[notes] for column in self))


def gather_columns(melodies: Sequence[Melody]) -> Columns:
    counts, bar_counts = [len(m) for m in melodies], [len(m.bars) for m in melodies]
    melody = np.repeat(np.arange(len(melodies)), counts)
    ticks = np.array([m.ticks for m in melodies], np.float64)[melody]
    onset, duration = joined(m.notes.onset for m in melodies), joined(m.notes.duration for m in melodies)
    bar = joined(m.notes.bar for m in melodies) + np.cumsum([0, *bar_counts])[melody]
    meters = [b.meter if m.has_rhythm else None for m in melodies for b in m.bars]
    beats = np.array([meter.count if meter else np.nan for meter in meters], np.float64)[bar]
    unit = np.array([meter.unit if meter else np.nan for meter in meters], np.float64)[bar]
    return Columns(
        melody,
        joined(m.notes.midi for m in melodies),
        np.where(np.diff(melody, append=-1) == 0, np.diff(onset, append=0), duration) / ticks,
        duration / ticks,
        joined(m.notes.line for m in melodies),
        np.where(np.isnan(beats), np.nan, joined((m.beat_strengths for m in melodies), np.float64)),
        (onset - joined(m.downbeats for m in melodies)[bar]) / ticks * unit / (4 * beats),
        beats,
    )


class _Groups:
    """Notes that follow each other in groups: the melodies, or the lines."""

    def __init__(self, begins: np.ndarray, length: np.ndarray) -> None:
        self.index, self._length = np.cumsum(begins) - 1, length
        self._starts = np.flatnonzero(begins)
        self.count = np.diff(self._starts, append=len(begins))[self.index]
        self.first = self._starts[self.index]
        self.last = self.first + self.count - 1
        self.length = self.total(length)
        elapsed = np.cumsum(length) - length
        self.place = (elapsed - elapsed[self.first]) / self.length

    def total(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self._starts)[self.index]

    def mean(self, values: np.ndarray) -> np.ndarray:
        return self.total(values * self._length) / self.length

    def neighbour(self, steps: int) -> np.ndarray:
        return np.clip(np.arange(len(self.index)) + steps, self.first, self.last)


def describe_notes(columns: Columns) -> np.ndarray:
    """A row for each note, of numbers that mostly lie between -1 and 1."""
    note = np.arange(len(columns.midi))
    new_melody = np.diff(columns.melody, prepend=-1) != 0
    tune = _Groups(new_melody, columns.length)
    free = np.isnan(columns.strength)
    even = tune.total(abs(columns.length - columns.length[tune.first])) == 0
    # Pitches alone give no hint of where lines end, so these melodies all count as one line.
    number = np.where(even & free, 0, columns.line)
    line = _Groups(new_melody | (np.diff(number, prepend=-1) != 0), columns.length)
    near = {steps: tune.neighbour(steps) for steps in (-3, -2, -1, 1, 2, 3)}
    midi = columns.midi - columns.midi[tune.first]
    height = midi - tune.mean(midi)
    length = np.log2(columns.length * tune.count / tune.length)
    strength, phase = np.nan_to_num(columns.strength, nan=0.4), np.nan_to_num(2 * np.pi * columns.phase)

    rows = [free, even, columns.beats % 3 == 0, columns.beats == 3, np.cos(phase) * ~free, np.sin(phase)]
    rows += [strength == 1, strength == 0.5, strength == 0.25, strength[near[-1]], strength[near[1]]]
    rows += [np.log2(strength) / 2, (np.log2(strength) - tune.mean(np.log2(strength))) / 2]
    rows += [length, length[near[-1]], length[near[1]], columns.sounding < columns.length]
    rows += [note == line.first, note == line.first + 1, note == line.last, note == line.last - 1]
    for place in (line.place, tune.place):
        rows += [np.cos(np.pi * place), np.cos(2 * np.pi * place), np.sin(2 * np.pi * place)]
    rows += [line.first == tune.first, line.last == tune.last, number % 2, 1 / (1 + number)]
    rows += [
        np.exp((tune.first - note) / 3),
        np.exp((tune.first - note) / 12),
        np.exp((note - tune.last) / 4),
    ]
    rows += [np.log2(line.count / 9), np.log2(tune.count / 64), line.count == tune.count]
    rows += [np.tanh((midi[other] - midi) / 4) for other in near.values()]
    for step in (midi[near[-1]] - midi, midi[near[1]] - midi):
        rows += [np.sign(step), step == 0, abs(step) > 2]
    rows += [height / 4, line.mean(height) / 3, height[line.last] / 4, midi == midi[line.last]]
    rows += [(midi - midi[tune.last]) % 12 == 0]
    rows += _scale_around(midi, columns.length / tune.length, tune.index)
    rows += _repetition(midi, near, tune.index)
    table = np.array(rows, np.float32)
    return table.clip(-3, 3, out=table).T


def _scale_around(midi: np.ndarray, share: np.ndarray, melody: np.ndarray) -> list[np.ndarray]:
    """How much the melody uses each pitch class above a note. This tells its degree without naming a key."""
    used = 2 * np.sqrt(np.bincount(melody * 12 + midi % 12, share, 12 * (melody[-1] + 1)))
    twice, own = np.tile(used.reshape(-1, 12) - 0.5, 2).ravel(), melody * 24 + midi % 12
    return [twice[above:].take(own) for above in range(12)]


def _repetition(midi: np.ndarray, near: dict[int, np.ndarray], melody: np.ndarray) -> list[np.ndarray]:
    """Whether the seven pitches around a note were heard before, and how often the melody has them."""
    passage = melody * 32 + (midi & 31)
    for other in near.values():
        passage = passage * 32 + (midi[other] & 31)
    _, first, same, times = np.unique(passage, return_index=True, return_inverse=True, return_counts=True)
    return [first[same] != np.arange(len(midi)), np.log2(times[same])]
