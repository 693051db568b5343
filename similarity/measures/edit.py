"""Edit similarity within a collection of sequences, as they are or in the best transposition."""

from collections.abc import Callable
from functools import partial

import numpy as np

from similarity.measures.kernels.edit import WORD, distances
from similarity.measures.kernels.transposed_edit import least_distances
from similarity.measures.scorer import Indexes, Scores

Distances = Callable[[Indexes, Indexes], Indexes]


def edit_similarities(
    symbols: Indexes, starts: Indexes, *, transpose: bool
) -> Callable[[Indexes, Indexes], Scores]:
    lengths = np.diff(starts)
    owner = np.repeat(np.arange(len(lengths)), lengths)
    measure = (_in_any_key if transpose else _as_they_are)(symbols, starts, owner)
    # Targets that share a vector take as long as the longest of them, so like lengths go together.
    effort = lengths if transpose else lengths.clip(min=WORD)

    def similarities(queries: Indexes, targets: Indexes) -> Scores:
        order = np.argsort((queries << 32) - effort[targets], kind="stable")
        found = np.empty(len(order), np.int64)
        found[order] = measure(queries[order], targets[order])
        return 1 - found / np.maximum(lengths[queries], lengths[targets]).clip(min=1)

    return similarities


def _as_they_are(symbols: Indexes, starts: Indexes, owner: Indexes) -> Distances:
    alphabet, symbols = np.unique(symbols, return_inverse=True)
    words = -(-np.diff(starts) // WORD)
    word_starts = np.append(0, words.cumsum())
    word, bit = np.divmod(np.arange(len(symbols)) - starts[owner], WORD)
    masks = np.zeros((word_starts[-1], len(alphabet)), np.uint64)
    np.add.at(masks, (word_starts[owner] + word, symbols), 1 << bit.astype(np.uint64))
    return partial(distances, symbols, starts, masks, word_starts, words.max(initial=0))


def _in_any_key(symbols: Indexes, starts: Indexes, owner: Indexes) -> Distances:
    size, lengths = len(starts) - 1, np.diff(starts)
    centres = np.rint(np.bincount(owner, symbols, size) / lengths.clip(min=1)).astype(np.int64)
    symbols = symbols - centres[owner]
    reach = abs(symbols).max(initial=0)
    counts = np.zeros((size, 2 * reach + 1), np.int32)
    np.add.at(counts, (owner, symbols + reach), np.int32(1))
    return partial(least_distances, symbols.astype(np.int16), starts, lengths, counts)
