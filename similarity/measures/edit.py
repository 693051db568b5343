"""Edit distances within a collection of sequences, as they are or in the best transposition."""

import numpy as np

from similarity.measures.kernels.edit import BATCH, WORD, distances, overlaps
from similarity.measures.scorer import Indexes, Scores

_PAIRS_AT_ONCE = 2048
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
        self.word_starts, self.room = np.append(0, words.cumsum()), int(words.max(initial=BATCH))
        word, bit = np.divmod(np.arange(len(symbols)) - starts[owner], WORD)
        self.masks = np.zeros((words.sum(), alphabet + 1), np.uint64)
        np.add.at(self.masks, (self.word_starts[owner] + word, self.symbols), 1 << bit.astype(np.uint64))

    def similarities(self, queries: Indexes, targets: Indexes) -> Scores:
        longer = np.maximum(self.lengths[queries], self.lengths[targets])
        found = np.zeros(len(queries), np.int64)
        if self.transpose:
            for start in range(0, len(queries), _PAIRS_AT_ONCE):
                part = slice(start, start + _PAIRS_AT_ONCE)
                found[part] = self._least(queries[part], targets[part], longer[part])
        else:
            found = self._at(queries, targets, found)
        return 1 - found / longer.clip(min=1)

    def _at(self, queries: Indexes, targets: Indexes, shifts: Indexes) -> Indexes:
        return distances(
            self.symbols, self.starts, self.masks, self.word_starts, self.room, queries, targets, shifts
        )

    def _least(self, queries: Indexes, targets: Indexes, longer: Indexes) -> Indexes:
        """No more symbols can match than two histograms have in common, so most shifts need no trying."""
        spans = self.spans[targets]
        width = int((self.spans[queries] + spans).max() // _VECTOR + 1) * _VECTOR
        common = overlaps(self.counts, self.spans, width, queries, targets)
        likeliest = common.argmax(axis=1)
        least = self._at(queries, targets, likeliest - spans)
        common[np.arange(len(common)), likeliest] = 0
        pair, column = np.divmod(np.flatnonzero(common > (longer - least).astype(np.int32)[:, None]), width)
        np.minimum.at(least, pair, self._at(queries[pair], targets[pair], column - spans[pair]))
        return least
