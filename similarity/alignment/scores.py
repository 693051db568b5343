"""The `align` similarity: an alignment's score as a share of what the two melodies score with themselves."""

from collections.abc import Callable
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
    few_notes: float = 0  # the doubt of a likeness, times the full score in units of one well-matched note
    no_rhythm: float = 0  # the further doubt where neither melody has a rhythm

    def for_kernel(self) -> np.ndarray:
        bias, skip = np.rint(kernel.UNIT * np.array([self.bias, self.skip])) * kernel.UNIT
        return np.array([bias, skip, self.near, self.fade], np.float32)

    def own_scores(self, encoded: EncodedMelodies, melodies: np.ndarray) -> np.ndarray:
        own = kernel.own_scores(encoded.notes, encoded.starts, indexes(melodies), self.for_kernel())
        return np.maximum(own, 1).astype(np.float32)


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


def as_share(
    scores: np.ndarray, ours: np.ndarray, theirs: np.ndarray, even: np.ndarray, scoring: Scoring
) -> np.ndarray:
    """Raw scores over a weighted geometric mean of the two own scores, which broadcast against them.

    Short melodies, and two that are both `even`, are more often alike by chance. So the odds of their share
    are divided by 1 + a doubt, which leaves 0 and 1 where they are.
    """
    full = np.minimum(ours, theirs) * np.exp((1 - scoring.shorter) * abs(np.log(ours) - np.log(theirs)))
    share = np.minimum(scores / full, 1)
    doubt = scoring.few_notes * kernel.UNIT**2 / full + scoring.no_rhythm * even.astype(np.float32)
    return share / (1 + doubt * (1 - share))


def align_scores(
    ours: EncodedMelodies,
    queries: np.ndarray,
    theirs: EncodedMelodies,
    targets: np.ndarray,
    *,
    tries: int = 1,
    scoring: Scoring | None = None,
    own_scores: np.ndarray | None = None,
) -> np.ndarray:
    """A row for each query and a column for each target, from 0 to 1.

    Each pair is aligned in its `tries` likeliest transpositions. The same intervals in the same rhythm score
    1, however they are barred and divided into lines. With no tries, passages that are known to belong
    together are aligned as they are written, and no likeness is put down to chance. `own_scores` are those
    of all `theirs`, if they are known.
    """
    scoring = scoring or fitted_scoring()
    scores, _ = raw_scores(ours, queries, theirs, targets, scoring, tries)
    their_own = scoring.own_scores(theirs, targets) if own_scores is None else own_scores[targets]
    own = scoring.own_scores(ours, queries)[:, None], their_own
    even = ours.even[queries, None] & theirs.even[targets]
    if not tries:
        return as_share(scores, *own, even, scoring._replace(few_notes=0, no_rhythm=0))
    same = ours.fingerprints[queries, None] == theirs.fingerprints[targets]
    return np.where(same, np.float32(1), as_share(scores, *own, even, scoring))


def scores_within(encoded: EncodedMelodies, tries: int = 1) -> Callable[[np.ndarray, np.ndarray], np.ndarray]:
    """`align_scores` of queries and targets in one collection, whose own scores are worked out only once."""
    own = fitted_scoring().own_scores(encoded, np.arange(len(encoded)))
    return lambda ours, theirs: align_scores(encoded, ours, encoded, theirs, tries=tries, own_scores=own)
