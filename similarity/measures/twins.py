"""Measures take melodies as they are played, so that one with repeat signs equals its written-out twin.

Twins still differ in what is not heard: where lines were proposed, and whether a repeat sign cuts a bar in
two. Some measures read those, so each twin is scored against the other as it is against itself.
"""

from collections import Counter
from collections.abc import Callable

import numpy as np

from corpus.notation.repeats import as_played
from corpus.notation.storage import fingerprint_as_written
from similarity.measures.scorer import Indexes, Melodies, Scorer, Scores


class _WithTwins(Scorer):
    def __init__(self, scorer: Scorer, tunes: Indexes, repeated: np.ndarray) -> None:
        self.size, self.lengths = scorer.size, scorer.lengths
        self._scorer, self._tunes, self._repeated = scorer, tunes, repeated

    def pairs(self, queries: Indexes, targets: Indexes) -> Scores:
        return self._scorer.pairs(queries, np.where(self._are_twins(queries, targets), queries, targets))

    def block(self, queries: Indexes, targets: Indexes | None = None) -> Scores:
        scores = self._scorer.block(queries, targets)
        for row in np.flatnonzero(self._tunes[queries] >= 0):
            twins = self._are_twins(queries[[row]], np.arange(self.size) if targets is None else targets)
            scores[row, twins] = self._scorer.pairs(queries[[row]], queries[[row]])
        return scores

    def _are_twins(self, queries: Indexes, targets: Indexes) -> np.ndarray:
        tunes, repeated = self._tunes[queries], self._repeated[queries] | self._repeated[targets]
        return (tunes >= 0) & (tunes == self._tunes[targets]) & repeated


def prepare_as_played(prepare: Callable[[Melodies], Scorer], melodies: Melodies) -> Scorer:
    heard = [as_played(melody) for melody in melodies]
    repeated = np.array([one is not other for one, other in zip(heard, melodies, strict=True)], bool)
    scorer = prepare(heard)
    if not repeated.any():
        return scorer
    # Only melodies that agree in this sketch are worth hashing.
    sketches = [(len(m), sum(m.notes.midi) - len(m) * m.notes.midi[0]) for m in heard]
    counts, wanted = Counter(sketches), {sketches[n] for n in np.flatnonzero(repeated)}
    hashed = [n for n, sketch in enumerate(sketches) if counts[sketch] > 1 and sketch in wanted]
    hashes = [fingerprint_as_written(heard[n]) for n in hashed]
    _, numbers, sizes = np.unique(hashes, return_inverse=True, return_counts=True)
    tunes = np.full(len(heard), -1, np.int64)
    tunes[hashed] = np.where(sizes[numbers] > 1, numbers, -1)
    return _WithTwins(scorer, tunes, repeated) if (tunes >= 0).any() else scorer
