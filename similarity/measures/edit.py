"""Edit similarity within a collection of sequences, as they are or in the best transposition."""

from collections.abc import Callable
from functools import partial

import numpy as np

from similarity.measures.kernels.edit import WORD, distances
from similarity.measures.kernels.transposed_edit import near_distances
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
    lengths = np.diff(starts)
    shifted = _in_given_shifts(np.unique(symbols).searchsorted(symbols), starts, owner)

    def measure(queries: Indexes, targets: Indexes) -> Indexes:
        # A path pays two gaps for each step that it strays, and no distance is more than the longer length.
        strays = np.minimum(lengths[queries], lengths[targets]) // 2
        return shifted(queries, targets, np.zeros_like(queries), strays)

    return measure


def _in_any_key(symbols: Indexes, starts: Indexes, owner: Indexes) -> Distances:
    size, lengths = len(starts) - 1, np.diff(starts)
    centres = np.rint(np.bincount(owner, symbols, size) / lengths.clip(min=1)).astype(np.int64)
    symbols = symbols - centres[owner]
    symbols -= symbols.min(initial=0)
    counts = np.zeros((size, symbols.max(initial=0) + 1), np.int32)
    np.add.at(counts, (owner, symbols), np.int32(1))
    shifted = _in_given_shifts(symbols, starts, owner)

    def measure(queries: Indexes, targets: Indexes) -> Indexes:
        least, hopeful = near_distances(symbols, starts, counts, queries, targets)
        pairs, shifts, strays = hopeful.reshape(-1, 3).T.copy()
        np.minimum.at(least, pairs, shifted(queries[pairs], targets[pairs], shifts, strays))
        return least

    return measure


def _in_given_shifts(symbols: Indexes, starts: Indexes, owner: Indexes) -> Callable[..., Indexes]:
    """`distances` among these sequences, whose symbols count from 0."""
    word_starts = np.append(0, (-(-np.diff(starts) // WORD)).cumsum())
    word, bit = np.divmod(np.arange(len(symbols)) - starts[owner], WORD)
    masks = np.zeros((word_starts[-1], symbols.max(initial=0) + 1), np.uint64)
    np.add.at(masks, (word_starts[owner] + word, symbols), 1 << bit.astype(np.uint64))
    return partial(distances, symbols, starts, masks, word_starts)
