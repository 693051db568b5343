"""The `align` similarity: an alignment's score as a share of what the two melodies score with themselves."""

from typing import NamedTuple

import numpy as np

from similarity.alignment import kernel
from similarity.alignment.network import fitted
from similarity.alignment.shifts import likeliest_shifts
from similarity.alignment.tracks import EncodedMelodies


class Scoring(NamedTuple):
    bias: float  # added for each matched pair
    skip: float  # taken off for each note in a gap
    near: float  # unequal pitches are this near, less `fade` for each semitone between them
    fade: float
    shorter: float = 0.5  # the shorter melody's part in the score that counts as full

    def for_kernel(self) -> np.ndarray:
        bias, skip = np.rint(kernel.UNIT * np.array([self.bias, self.skip])) * kernel.UNIT
        return np.array([bias, skip, self.near, self.fade], np.float32)

    def own_scores(self, encoded: EncodedMelodies, melodies: np.ndarray) -> np.ndarray:
        own = kernel.own_scores(encoded.notes, encoded.starts, indexes(melodies), self.for_kernel())
        return np.maximum(own, 1)


def fitted_scoring() -> Scoring:
    return Scoring(*fitted("scoring")[0].tolist())


def indexes(values: object) -> np.ndarray:
    """The one type of index array that the kernel is compiled for."""
    return np.array(values, np.int64, ndmin=1)


def raw_scores(
    ours: EncodedMelodies,
    queries: np.ndarray,
    theirs: EncodedMelodies,
    targets: np.ndarray,
    scoring: Scoring,
    tries: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's best score in its `tries` likeliest shifts, and that shift. With no tries it is 0."""
    order = np.argsort(-theirs.lengths[targets], kind="stable")
    pairs = ours.notes, ours.starts, indexes(queries), theirs.notes, theirs.starts, indexes(targets[order])
    scores, shifts = kernel.score(*pairs, scoring.for_kernel(), likeliest_shifts(*pairs, tries))
    back = np.argsort(order)
    return scores[:, back], shifts[:, back]


def as_share(scores: np.ndarray, ours: np.ndarray, theirs: np.ndarray, shorter: float) -> np.ndarray:
    """Raw scores over a weighted geometric mean of the own scores of their row and their column."""
    low = np.minimum.outer(ours**shorter, theirs**shorter)
    return scores / (low * np.maximum.outer(ours ** (1 - shorter), theirs ** (1 - shorter)))


def align_scores(
    ours: EncodedMelodies,
    queries: np.ndarray,
    theirs: EncodedMelodies,
    targets: np.ndarray,
    *,
    tries: int = 1,
) -> np.ndarray:
    """A row for each query and a column for each target, from 0 to 1.

    Each pair is aligned in its `tries` likeliest transpositions or, with none, as it is written.
    """
    scoring = fitted_scoring()
    scores, _ = raw_scores(ours, queries, theirs, targets, scoring, tries)
    own = scoring.own_scores(ours, queries), scoring.own_scores(theirs, targets)
    return np.minimum(as_share(scores, *own, scoring.shorter), 1).astype(np.float32)
