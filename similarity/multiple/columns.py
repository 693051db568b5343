"""`align_all` puts the notes of many melodies in columns, and `add_melodies` adds to columns that are given.

Notes are a melody's sounding notes as they are written, counted from 0. Each note has one column, and the
columns rise strictly along a melody.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from corpus.notation.melody import Melody
from similarity.alignment.pairing import align, transposition


@dataclass(frozen=True)
class MultipleAlignment:
    columns: tuple[tuple[int, ...], ...]  # for each melody, the column of each note. No column is empty.
    transpositions: tuple[int, ...]  # the semitones that bring each melody onto the first

    @property
    def width(self) -> int:
        return max((own[-1] + 1 for own in self.columns), default=0)

    def grid(self) -> np.ndarray:
        """A row for each melody, with its note in each column, or -1 for a gap."""
        notes = np.full((len(self.columns), self.width), -1, np.int32)
        for row, own in zip(notes, self.columns, strict=True):
            row[list(own)] = np.arange(len(own))
        return notes


def align_all(melodies: Sequence[Melody]) -> MultipleAlignment:
    return add_melodies(melodies, [None] * len(melodies))


def add_melodies(melodies: Sequence[Melody], known: Sequence[Sequence[int] | None]) -> MultipleAlignment:
    """Aligns the melodies whose `known` is None with the others, whose columns it gives.

    Known notes that share a column still do, those that do not still do not, and their columns keep their
    order. The numbers change, since columns are inserted and empty ones dropped.
    """
    for melody, own in zip(melodies, known, strict=True):
        if own is not None and (len(own) != len(melody) or (np.diff(own) <= 0).any()):
            raise ValueError(f"A melody needs a column for each of its {len(melody)} notes, in rising order.")
    if not melodies:
        return MultipleAlignment((), ())
    places = {n: [(column, 0, 0) for column in own] for n, own in enumerate(known) if own is not None}
    places = places or {0: [(note, 0, 0) for note in range(len(melodies[0]))]}
    anchor = min(places)
    for n, melody in enumerate(melodies):
        if n not in places:
            matched = {theirs: ours for ours, theirs in align(melodies[anchor], melody).pairs}
            places[n], last = [], (-1, 0, 0)
            for note in range(len(melody)):
                after = (last[0], last[1] + 1, n)
                last = max(places[anchor][matched[note]], after) if note in matched else after
                places[n].append(last)
    number = {place: n for n, place in enumerate(sorted({place for own in places.values() for place in own}))}
    return MultipleAlignment(
        tuple(tuple(number[place] for place in places[n]) for n in range(len(melodies))),
        tuple(transposition(melodies[0], melody) for melody in melodies),
    )
