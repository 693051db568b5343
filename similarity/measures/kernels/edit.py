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

# Compiled against vectors.py and recurrence.py with the checksum cca5f59b.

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
def lower_distances(
    symbols: Indexes,
    starts: Indexes,
    counts: NDArray[np.int32],
    masks: Words,
    word_starts: Indexes,
    room: int,
    queries: Indexes,
    targets: Indexes,
    shifts: Indexes,
    bounds: NDArray[np.int32],
    least: Indexes,
) -> None:
    """Lower `least[pair]` to the edit distance with the target's symbols raised by `shifts[pair] + k`.

    Each `k` is tried whose `bounds[pair, k]` is lower. A bound is at most the number of symbols in the longer
    sequence that must stay unmatched.

    `masks` has a row for each word of each sequence, and a column with the bits at which each symbol occurs.
    Its last column is empty, and stands for all symbols that are shifted out of range.
    `counts` has each sequence's histogram, and none has more words than `room`.
    """
    alphabet, owners, raised = masks.shape[1], np.empty(LANES, np.int64), np.empty(LANES, np.int64)
    equals, present = allocate(alphabet * room * LANES, np.uint64), np.empty(alphabet, np.int64)
    rising, falling = allocate(room * LANES, np.uint64), allocate(room * LANES, np.uint64)
    pair = k = 0
    while pair < len(queries):
        query, lanes = queries[pair], 0
        while lanes < LANES and pair < len(queries) and queries[uint64(pair)] == query:
            while lanes < LANES and k < bounds.shape[1]:
                owners[uint64(lanes)], raised[uint64(lanes)] = pair, shifts[uint64(pair)] + k
                lanes += bounds[uint64(pair), uint64(k)] < least[uint64(pair)]
                k += 1
            if k == bounds.shape[1]:
                pair, k = pair + 1, 0

        kinds = 0
        for symbol in range(alphabet - 1):
            present[kinds] = symbol
            kinds += counts[query, symbol] > 0

        length, words, above, below = starts[query + 1] - starts[query], 0, 0, 0
        for lane in range(lanes):
            owner, shift = owners[lane], raised[lane]
            target = targets[owner]
            words = max(words, word_starts[target + 1] - word_starts[target])
            # A path that strays from the diagonals between the table's corners pays two gaps for each
            # step out, which is at least one more than the bound allows for.
            excess = starts[target + 1] - starts[target] - length
            stray = min(
                least[owner] - bounds[owner, shift - shifts[owner]], (least[owner] - abs(excess)) // 2
            )
            above, below = max(above, stray + max(-excess, 0)), max(below, stray + max(excess, 0))
            for word in range(word_starts[target + 1] - word_starts[target]):
                row, at = uint64(word_starts[target] + word), word * alphabet * LANES + lane
                for kind in range(uint64(kinds)):
                    symbol = present[kind]
                    own = min(uint64(symbol - shift), uint64(alphabet - 1))
                    equals[uint64(symbol * LANES + at)] = masks[row, own]

        _last_column(symbols, starts[query], length, equals, alphabet, words, above, below, rising, falling)

        for lane in range(lanes):
            owner = owners[lane]
            distance, left = length, starts[targets[owner] + 1] - starts[targets[owner]]
            at = lane
            while left > 0:
                rows = ~uint64(0) >> uint64(max(WORD - left, 0))
                distance += _count(rising[uint64(at)] & rows) - _count(falling[uint64(at)] & rows)
                at, left = at + LANES, left - WORD
            least[owner] = min(least[owner], distance)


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


@njit(cache=True, nogil=True)
def overlaps(
    counts: NDArray[np.int32], spans: Indexes, width: int, queries: Indexes, targets: Indexes
) -> NDArray[np.int32]:
    """How many symbols each pair's histograms have in common, at each of `width` shifts.

    In the first column the target's highest symbol, `spans[target]`, meets the query's lowest, 0.
    """
    result, alphabet = np.zeros((len(queries), width), np.int32), counts.shape[1]
    padded = np.zeros(2 * alphabet + width, np.int32)
    for pair in range(len(queries)):
        query, target = queries[pair], targets[pair]
        if pair == 0 or query != queries[pair - 1]:
            for symbol in range(alphabet):
                padded[alphabet + symbol] = counts[query, symbol]
        for symbol in range(spans[target] + 1):
            count, first = counts[target, symbol], uint64(alphabet - spans[target] + symbol)
            if count:
                for shift in range(uint64(width)):
                    result[uint64(pair), shift] += min(count, padded[first + shift])
    return result
