"""`Batch`: the sounding notes of many melodies as flat arrays, so that a feature is a few NumPy calls.

Ties are joined, and rests and grace notes left out. Times are in quarter notes.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any, TypeVar

import numpy as np
from numpy import ndarray

from corpus.notation.melody import Melody
from similarity.features.arrays import Items, changes
from similarity.joining import joined

Result = TypeVar("Result")


@dataclass(frozen=True)
class Notes(Items):
    midi: ndarray
    base19: ndarray  # a whole tone is 3 steps, a diatonic semitone 2, and middle C is 95
    onset: ndarray
    duration: ndarray
    line: ndarray  # counted through the whole batch


@dataclass(frozen=True)
class Intervals(Items):
    start: ndarray  # the note that each interval leaves; it reaches the next one
    semitones: ndarray  # negative when falling
    base19: ndarray


class Batch:
    def __init__(self, melodies: Sequence[Melody]) -> None:
        self.melodies = melodies
        self.shared: dict[Callable, Any] = {}

    @cached_property
    def notes(self) -> Notes:
        columns = [melody.notes for melody in self.melodies]
        melody = np.repeat(np.arange(len(columns)), [len(notes.midi) for notes in columns])
        ticks = np.array([melody.ticks for melody in self.melodies], dtype=float)[melody]
        midi = joined((notes.midi for notes in columns), int)
        return Notes(
            melody,
            len(columns),
            midi=midi,
            base19=(19 * midi - joined((notes.fifths for notes in columns), int)) // 12,
            onset=joined((notes.onset for notes in columns), float) / ticks,
            duration=joined((notes.duration for notes in columns), float) / ticks,
            line=changes(melody, joined((notes.line for notes in columns), int)).cumsum() - 1,
        )

    @cached_property
    def intervals(self) -> Intervals:
        """From each note to the next, also across rests and line breaks."""
        return self._intervals(self.notes.melody)

    @cached_property
    def intervals_in_lines(self) -> Intervals:
        """The same without the step from one line to the next."""
        return self._intervals(self.notes.line)

    def _intervals(self, within: ndarray) -> Intervals:
        notes = self.notes
        start = np.flatnonzero(within[:-1] == within[1:])
        semitones, base19 = np.diff(notes.midi)[start], np.diff(notes.base19)[start]
        return Intervals(notes.melody[start], notes.melodies, start, semitones, base19)


def shared(function: Callable[[Batch], Result]) -> Callable[[Batch], Result]:
    """Computes a step that several features need only once for each batch."""

    @wraps(function)
    def once(batch: Batch) -> Result:
        if function not in batch.shared:
            batch.shared[function] = function(batch)
        return batch.shared[function]

    return once
