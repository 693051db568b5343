"""Edit distance, 64 cells at a time, after Myers (1999), in a band of diagonals after Ukkonen (1985).

A column of the usual table is kept as two bit sets: the rows where the distance rises by one, and those
where it falls. The rows are a target's symbols, in *words* of 64, and the columns are the query's. The
targets of one query lie side by side in *lanes*, so vector instructions advance several at once.
"""

from typing import Any

import numpy as np
from numba import njit, uint64
from numpy.typing import NDArray

from similarity.measures.scorer import Indexes
from similarity.vectors import UINT64_LANES as LANES
from similarity.vectors import allocate, load, spread, store

# Compiled against vectors.py and recurrence.py with the checksum 72ca5897.

Words = NDArray[np.uint64]

WORD = 64


@njit(inline="always")
def _count(bits: Any) -> int:
    count = 0
    while bits:  # LLVM makes this loop one instruction
        bits &= bits - uint64(1)
        count += 1
    return count


@njit(cache=True, nogil=True)
def distances(
    symbols: Indexes,
    starts: Indexes,
    masks: Words,
    word_starts: Indexes,
    most_words: int,
    queries: Indexes,
    targets: Indexes,
) -> Indexes:
    """`masks` has a row for each word of each sequence, and a column with the bits of each symbol."""
    alphabet, room = masks.shape[1], most_words * LANES
    equals, rising, falling = (
        allocate(alphabet * room, np.uint64),
        allocate(room, np.uint64),
        allocate(room, np.uint64),
    )
    found, first = np.empty(len(queries), np.int64), 0
    while first < len(queries):
        query, lanes, words, above, below = queries[first], 0, 0, 0, 0
        length = starts[query + 1] - starts[query]
        while lanes < LANES and first + lanes < len(queries) and queries[uint64(first + lanes)] == query:
            target = targets[uint64(first + lanes)]
            theirs, row = starts[target + 1] - starts[target], word_starts[target]
            words = max(words, word_starts[target + 1] - row)
            # A path that strays from the diagonals between the table's corners pays two gaps for each
            # step out, and no distance is more than the longer length.
            stray = min(length, theirs) // 2
            above, below = (
                max(above, stray + max(length - theirs, 0)),
                max(below, stray + max(theirs - length, 0)),
            )
            for word in range(word_starts[target + 1] - row):
                for symbol in range(alphabet):
                    equals[uint64((word * alphabet + symbol) * LANES + lanes)] = masks[
                        uint64(row + word), symbol
                    ]
            lanes += 1

        _last_column(symbols, starts[query], length, equals, alphabet, words, above, below, rising, falling)

        for lane, target in enumerate(targets[first : first + lanes]):
            distance, left, at = length, starts[target + 1] - starts[target], lane
            while left > 0:
                rows = ~uint64(0) >> uint64(max(WORD - left, 0))
                distance += _count(rising[uint64(at)] & rows) - _count(falling[uint64(at)] & rows)
                at, left = at + LANES, left - WORD
            found[uint64(first + lane)] = distance
        first += lanes
    return found


@njit(inline="always")
def _last_column(
    symbols: Indexes,
    start: int,
    length: int,
    equals: Words,
    alphabet: int,
    words: int,
    above: int,
    below: int,
    rising: Words,
    falling: Words,
) -> None:
    """`equals` has, for each word and each symbol, the rows at which each lane has that symbol.

    Words more than `above` or `below` the diagonal stay as they are, which can only overstate a distance.
    """
    none, ones, top = spread(uint64(0)), spread(~uint64(0)), WORD - 1
    for word in range(words):
        store(rising, word, ones)
        store(falling, word, none)
    for column in range(length):
        symbol, up, down = symbols[uint64(start + column)], ones, none
        for word in range(max(column - above, 0) // WORD, min((column + below) // WORD + 1, words)):
            rises, falls = load(rising, word), load(falling, word)
            equal, carried_up, carried_down = load(equals, word * alphabet + symbol), up >> top, down >> top
            vertical, equal = equal | falls, equal | carried_down
            horizontal = (((equal & rises) + rises) ^ rises) | equal
            up, down = falls | ((horizontal | rises) ^ ones), horizontal & rises
            moved_up, moved_down = (up << 1) | carried_up, (down << 1) | carried_down
            store(rising, word, moved_down | ((vertical | moved_up) ^ ones))
            store(falling, word, vertical & moved_up)
