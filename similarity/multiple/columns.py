"""`align_all` puts the notes of many melodies in columns, and `add_melodies` adds to columns that are given.

Notes are a melody's sounding notes as they are written, counted from 0. Each note has one column, and the
columns rise strictly along a melody.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from corpus.notation.melody import Melody
from similarity.alignment.scores import fitted_scoring, raw_scores
from similarity.alignment.tracks import make_tracks
from similarity.matching.chances import fitted_models
from similarity.matching.traits import notes_of, traits_of
from similarity.multiple.joining import join

MAX_MELODIES = 5000
_TRIES = 3  # transpositions of each pair
_VOTERS = 8  # the nearest melodies, which settle a melody's transposition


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
    if len(melodies) > MAX_MELODIES:
        raise ValueError(
            f"One alignment can hold {MAX_MELODIES:,} melodies, and these are {len(melodies):,}."
        )
    likeness, transpositions = compare_all(melodies)
    traits = traits_of([notes_of(*pair) for pair in zip(melodies, transpositions, strict=True)])
    columns = join(traits, likeness, known, fitted_models())
    return MultipleAlignment(tuple(tuple(own.tolist()) for own in columns), transpositions)


def compare_all(melodies: Sequence[Melody]) -> tuple[np.ndarray, tuple[int, ...]]:
    """The likeness of every pair, and the semitones that bring each melody onto the first.

    A distant variant can lie on the first in a wrong key, so each takes the key that its nearest agree on.
    """
    encoded, scoring, every = make_tracks(melodies), fitted_scoring(), np.arange(len(melodies))
    scores, shifts = raw_scores(encoded, every, encoded, every, scoring, _TRIES)
    own = np.sqrt(scores.diagonal().clip(1))
    likeness = (scores / own / own[:, None]).clip(1e-3, 1)
    np.fill_diagonal(likeness, 0)
    keys = shifts[likeness.sum(0).argmax()].astype(int)
    nearest = [np.argsort(-row, kind="stable")[:_VOTERS].copy() for row in likeness]
    for melody, voters in 2 * list(enumerate(nearest)):
        wanted = keys[voters] + shifts[voters, melody]
        keys[melody] = wanted[((wanted[:, None] == wanted) @ likeness[melody, voters]).argmax()]
    return likeness, tuple((keys - keys[0]).tolist())
