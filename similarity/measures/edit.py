"""Edit distances within a collection of sequences, as they are or in the best transposition."""

import numpy as np
from numpy.typing import NDArray

from similarity.measures.kernels.edit import WORD, lower_distances, overlaps
from similarity.measures.scorer import Indexes, Scores

_PAIRS_AT_ONCE = 8192
_VECTOR = 16  # a multiple of this leaves the vector loop no remainder


class EditDistances:
    def __init__(self, symbols: Indexes, starts: Indexes, *, transpose: bool) -> None:
        self.starts, self.lengths, self.transpose = starts, np.diff(starts), transpose
        size = len(self.lengths)
        owner = np.repeat(np.arange(size), self.lengths)
        lowest, self.spans = np.full(size, symbols.max(initial=0)), np.zeros(size, np.int64)
        if transpose:
            np.minimum.at(lowest, owner, symbols)
            self.symbols = symbols - lowest[owner]
        else:
            self.symbols = np.unique(symbols, return_inverse=True)[1]
        np.maximum.at(self.spans, owner, self.symbols)
        alphabet = self.spans.max(initial=0) + 1
        counts = np.bincount(owner * alphabet + self.symbols, minlength=size * alphabet)
        self.counts = counts.reshape(size, alphabet).astype(np.int32)

        words = np.maximum(-(-self.lengths // WORD), 1)
        self.word_starts, self.room = np.append(0, words.cumsum()), int(words.max(initial=1))
        word, bit = np.divmod(np.arange(len(symbols)) - starts[owner], WORD)
        self.masks = np.zeros((words.sum(), alphabet + 1), np.uint64)
        np.add.at(self.masks, (self.word_starts[owner] + word, self.symbols), 1 << bit.astype(np.uint64))

    def similarities(self, queries: Indexes, targets: Indexes) -> Scores:
        # Targets that share a vector take as long as the longest of them, so like lengths go together.
        order = np.argsort(queries * self.room * WORD - self.lengths[targets].clip(min=WORD), kind="stable")
        found = np.empty(len(order), np.int64)
        for start in range(0, len(order), _PAIRS_AT_ONCE):
            part = order[start : start + _PAIRS_AT_ONCE]
            found[part] = self._least(queries[part], targets[part])
        return 1 - found / np.maximum(self.lengths[queries], self.lengths[targets]).clip(min=1)

    def _least(self, queries: Indexes, targets: Indexes) -> Indexes:
        longer = np.maximum(self.lengths[queries], self.lengths[targets])
        least, unknown = longer.copy(), np.zeros((len(queries), 1), np.int32)

        def lower(shifts: Indexes, bounds: NDArray[np.int32]) -> None:
            lower_distances(
                self.symbols,
                self.starts,
                self.counts,
                self.masks,
                self.word_starts,
                self.room,
                queries,
                targets,
                shifts,
                bounds,
                least,
            )

        if not self.transpose:
            lower(np.zeros_like(least), unknown)
            return least
        # No more symbols can match than two histograms have in common, so most shifts need no trying.
        spans = self.spans[targets]
        width = int((self.spans[queries] + spans).max() // _VECTOR + 1) * _VECTOR
        bounds = longer.astype(np.int32)[:, None] - overlaps(self.counts, self.spans, width, queries, targets)
        likeliest = bounds.argmin(axis=1)
        lower(likeliest - spans, unknown)
        bounds[np.arange(len(bounds)), likeliest] = longer
        lower(-spans, bounds)
        return least
