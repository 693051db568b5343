"""Edit distance, 64 cells at a time, after Myers (1999), in a band of diagonals after Ukkonen (1985).

A column of the usual table is kept as two bit sets: the rows where the distance rises by one, and those
where it falls. The rows are a target's symbols, in *words* of 64, and the columns are the query's. The
targets of one query lie side by side in *lanes*, so vector instructions advance several at once.
"""

from typing import Any

import numpy as np
from numba import njit, uint64
from numpy.typing import NDArray

from similarity.compiling import compiled
from similarity.measures.scorer import Indexes
from similarity.vectors import UINT64_LANES as LANES
from similarity.vectors import allocate, and_not, load, spread, store

Words = NDArray[np.uint64]

WORD = 64
_STRIP = 128  # columns that all words cross before the next, so that the carries stay in the nearest cache


@njit(inline="always")
def _count(bits: Any) -> int:
    count = 0
    while bits:  # LLVM makes this loop one instruction
        bits &= bits - uint64(1)
        count += 1
    return count


@compiled()
def distances(
    symbols: Indexes, starts: Indexes, masks: Words, word_starts: Indexes,
    queries: Indexes, targets: Indexes, shifts: Indexes, strays: Indexes,
) -> Indexes:  # fmt: skip
    """`masks` has a row for each word of each sequence, and a column with the bits of each symbol.

    A pair's shift is added to its target. Paths that stray further than its `strays` from the diagonals
    between the table's corners may be missed, which can only overstate a distance.
    """
    alphabet, room = masks.shape[1], LANES
    for target in targets:
        room = max(room, (word_starts[target + 1] - word_starts[target]) * LANES)
    equals, state = allocate(alphabet * room, np.uint64), allocate(2 * room, np.uint64)
    carries = allocate(2 * _STRIP * LANES, np.uint64)
    used, used_by = np.empty(alphabet, np.int64), np.full(alphabet, -1)
    found, first, kinds = np.empty(len(queries), np.int64), 0, 0
    while first < len(queries):
        query, stop, words, above, below = queries[first], first, 0, 0, 0
        own = symbols[starts[query] : starts[query + 1]]
        if first == 0 or queries[first - 1] != query:
            kinds = 0
            for symbol in own:
                if used_by[symbol] != first:
                    used[kinds], used_by[symbol], kinds = symbol, first, kinds + 1
        while stop < min(first + LANES, len(queries)) and queries[stop] == query:
            target, shift, lane = targets[stop], shifts[stop], stop - first
            excess, row = len(own) - (starts[target + 1] - starts[target]), word_starts[target]
            count = word_starts[target + 1] - row
            above, below = (
                max(above, strays[stop] + max(excess, 0)),
                max(below, strays[stop] + max(-excess, 0)),
            )
            for word in range(count):
                for kind in range(uint64(kinds)):
                    theirs = uint64(used[kind] - shift)
                    bits = masks[uint64(row + word), theirs] if theirs < uint64(alphabet) else uint64(0)
                    equals[uint64((word * alphabet + used[kind]) * LANES + lane)] = bits
            stop, words = stop + 1, max(words, count)

        _last_column(own, equals, alphabet, words, above, below, carries, state)

        for lane, target in enumerate(targets[first:stop]):
            distance, left, at = len(own), starts[target + 1] - starts[target], lane
            while left > 0:
                rows = ~uint64(0) >> uint64(max(WORD - left, 0))
                distance += _count(state[uint64(at)] & rows) - _count(state[uint64(at + LANES)] & rows)
                at, left = at + 2 * LANES, left - WORD
            found[uint64(first + lane)] = distance
        first = stop
    return found


@njit(inline="always")
def _last_column(
    own: Indexes,
    equals: Words,
    alphabet: int,
    words: int,
    above: int,
    below: int,
    carries: Words,
    state: Words,
) -> None:
    """Leaves in `state`, for each word, where the last column rises and where it falls.

    `equals` has, for each word and each symbol, the rows at which each lane has that symbol. `carries` tells
    how the row above a word goes on from the left: if it is `level` or lower, and if it goes `down`.
    Words more than `above` or `below` the diagonal stay as they are.
    """
    none, top = spread(uint64(0)), WORD - 1
    for word in range(words):
        store(state, 2 * word, spread(~uint64(0)))
        store(state, 2 * word + 1, none)
    for strip in range(0, len(own), _STRIP):
        width = min(_STRIP, len(own) - strip)
        for carry in range(2 * width):
            store(carries, carry, none)
        for word in range(words):
            rises, falls, diagonal = load(state, 2 * word), load(state, 2 * word + 1), word * WORD - strip
            for column in range(max(diagonal - below, 0), min(diagonal + WORD + above, width)):
                equal = load(equals, word * alphabet + own[uint64(strip + column)])
                level_above, down_above = load(carries, 2 * column), load(carries, 2 * column + 1)
                vertical, equal = equal | falls, equal | down_above
                total = (equal & rises) + rises
                level, down = and_not(total | rises | equal, falls), (equal & rises) | and_not(rises, total)
                store(carries, 2 * column, level >> top)
                store(carries, 2 * column + 1, down >> top)
                level, down = (level << 1) | level_above, (down << 1) | down_above
                rises, falls = down | and_not(level, vertical), and_not(vertical, level)
            store(state, 2 * word, rises)
            store(state, 2 * word + 1, falls)
