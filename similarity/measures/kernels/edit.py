"""Edit distance, 64 cells at a time, after Myers (1999) and Hyyrö (2003).

A column of the usual table is kept as two bit sets: the rows where the distance rises by one, and those
where it falls. The rows are a target's symbols, in *words* of 64, and the columns are the query's. The
targets of one query lie side by side in *lanes*, so vector instructions advance several at once.
"""

from typing import Any

import numpy as np
from numba import njit, uint64
from numpy.typing import NDArray

from similarity.measures.scorer import Indexes

WORD = 64
BATCH = 256  # words advanced together, which fit in the fastest cache


@njit(inline="always")
def _advance(equal: Any, rises: Any, falls: Any, carry: Any) -> tuple[Any, Any, Any]:
    """The next column of one word. A carry is 1 for a rise along the word's edge and 2 for a fall."""
    one = uint64(1)
    equal |= carry >> one
    level = (((equal & rises) + rises) ^ rises) | equal | falls
    up, down = falls | ~(level | rises), level & rises
    carried = (up >> uint64(63)) | (down >> uint64(63) << one)
    up, down = (up << one) | (carry & one), (down << one) | (carry >> one)
    return down | ~(level | up), level & up, carried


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
    masks: NDArray[np.uint64],
    word_starts: Indexes,
    room: int,
    queries: Indexes,
    targets: Indexes,
    shifts: Indexes,
) -> Indexes:
    """The edit distance of each query to its target, with the target's symbols raised by the shift.

    `masks` has a row for each word of each sequence, and a column with the bits at which each symbol occurs.
    Its last column is empty, and stands for all symbols that are shifted out of range.
    A batch has `room` for as many words, which is at least `BATCH` and enough for the longest sequence.
    """
    result, alphabet = np.empty(len(queries), np.int64), masks.shape[1]
    equal = np.empty(alphabet * room, np.uint64)
    rises, falls, carries = np.empty(room, np.uint64), np.empty(room, np.uint64), np.empty(room, np.uint64)
    owner, row, edges = np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room + 1, np.int64)
    words, shift, filled_for = (
        np.empty(room, np.int64),
        np.empty(room, np.int64),
        np.zeros(alphabet, np.int64),
    )
    stop = 0
    while stop < len(queries):
        start, query, slots, most = stop, queries[stop], 0, 0
        while stop < len(queries) and queries[stop] == query:
            needed = word_starts[targets[stop] + 1] - word_starts[targets[stop]]
            if slots + needed > room:
                break
            words[stop - start], result[stop] = needed, starts[query + 1] - starts[query]
            stop, slots, most = stop + 1, slots + needed, max(most, needed)

        # The first words of all lanes come first, then the second words. With the longest targets in
        # front, a lane has the same place among each.
        lanes = 0
        for needed in range(most, 0, -1):
            for pair in range(start, stop):
                if words[pair - start] == needed:
                    owner[lanes] = pair
                    lanes += 1
        edges[0] = slot = 0
        for word in range(most):
            for lane in range(lanes):
                pair = owner[lane]
                if words[pair - start] <= word:
                    break
                owner[slot], row[slot], shift[slot] = pair, word_starts[targets[pair]] + word, shifts[pair]
                rises[slot], falls[slot] = ~uint64(0), uint64(0)
                slot += 1
            edges[word + 1] = slot

        for column in range(starts[query], starts[query + 1]):
            symbol = symbols[column]
            line = uint64(symbol * room)
            if filled_for[symbol] != stop:
                filled_for[symbol] = stop
                for at in range(uint64(slots)):
                    own = uint64(symbol - shift[at])
                    equal[line + at] = masks[uint64(row[at]), min(own, uint64(alphabet - 1))]
            for word in range(most):
                first = uint64(edges[word])
                for place in range(uint64(edges[word + 1] - edges[word])):
                    at, carry = first + place, carries[place] if word else uint64(1)
                    rises[at], falls[at], carries[place] = _advance(
                        equal[line + at], rises[at], falls[at], carry
                    )

        for word in range(most):
            for slot in range(edges[word], edges[word + 1]):
                target = targets[owner[slot]]
                length = min(starts[target + 1] - starts[target] - word * WORD, WORD)
                rows = ~uint64(0) >> uint64(WORD - length) if length else uint64(0)
                result[owner[slot]] += _count(rises[slot] & rows) - _count(falls[slot] & rows)
    return result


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
