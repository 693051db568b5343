"""Edit distance, 64 cells at a time, after Myers (1999) and Hyyrö (2003).

A column of the usual table is kept as two bit sets: the rows where the distance rises by one, and those
where it falls. Transpositions lie side by side in *lanes*, so vector instructions try several at once.
"""

from typing import Any

import numpy as np
from numba import njit, uint64
from numpy.typing import NDArray

from similarity.measures.scorer import Indexes

WORD = 64
LANE_GROUP = 16  # lanes come in whole groups, which leaves the vector loop no remainder
Bits = NDArray[np.uint64]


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


@njit(inline="always")
def _mark(masks: Bits, query: Indexes, width: int, offset: int) -> None:
    for row in range(len(query)):
        masks[row // WORD * width + query[row] + offset] |= uint64(1) << uint64(row % WORD)


@njit(inline="always")
def _rows_in(word: int, length: int) -> Any:
    return ~uint64(0) >> uint64(max(0, (word + 1) * WORD - length))


@njit(cache=True, nogil=True)
def distances(
    symbols: Indexes, starts: Indexes, width: int, longest: int, queries: Indexes, targets: Indexes
) -> Indexes:
    """The edit distance of each pair. Symbols run from 0 to below `width`."""
    result = np.empty(len(queries), np.int64)
    masks = np.empty((longest // WORD + 1) * width, np.uint64)
    carries = np.empty(longest, np.uint64)
    for pair in range(len(queries)):
        query, target = queries[pair], targets[pair]
        length, first = starts[query + 1] - starts[query], uint64(starts[target])
        columns, words = starts[target + 1] - starts[target], (length + WORD - 1) // WORD
        if pair == 0 or query != queries[pair - 1]:
            masks[: words * width] = 0
            _mark(masks, symbols[starts[query] : starts[query + 1]], width, 0)
        distance = columns
        for word in range(words):
            rises, falls = ~uint64(0), uint64(0)
            for column in range(uint64(columns)):
                equal = masks[uint64(word * width + symbols[first + column])]
                if words == 1:
                    rises, falls, _ = _advance(equal, rises, falls, uint64(1))
                else:
                    carry = carries[column] if word else uint64(1)
                    rises, falls, carries[column] = _advance(equal, rises, falls, carry)
            distance += _count(rises & _rows_in(word, length)) - _count(falls & _rows_in(word, length))
        result[pair] = distance
    return result


@njit(cache=True, nogil=True)
def transposed_distances(
    pitches: Indexes,
    starts: Indexes,
    spans: Indexes,
    span: int,
    longest: int,
    queries: Indexes,
    targets: Indexes,
) -> Indexes:
    """The least edit distance of each pair over all transpositions.

    Each sequence's pitches run from 0 to its value in `spans`, of which `span` is the greatest.
    """
    result = np.empty(len(queries), np.int64)
    width = 3 * span + LANE_GROUP + 1
    masks = np.empty((longest // WORD + 1) * width, np.uint64)
    rises, falls = np.empty(width, np.uint64), np.empty(width, np.uint64)
    carries, distance = np.empty(longest * width, np.uint64), np.empty(width, np.int64)
    for pair in range(len(queries)):
        query, target = queries[pair], targets[pair]
        length, first = starts[query + 1] - starts[query], uint64(starts[target])
        columns, words = starts[target + 1] - starts[target], (length + WORD - 1) // WORD
        if pair == 0 or query != queries[pair - 1]:
            masks[: words * width] = 0
            _mark(masks, pitches[starts[query] : starts[query + 1]], width, span)
        # In lane 0 the target's highest pitch meets the query's lowest; each further lane is a semitone up.
        lanes = uint64(((spans[query] + spans[target]) // LANE_GROUP + 1) * LANE_GROUP)
        for lane in range(lanes):
            distance[lane] = columns
        for word in range(words):
            for lane in range(lanes):
                rises[lane], falls[lane] = ~uint64(0), uint64(0)
            for column in range(uint64(columns)):
                at = uint64(word * width + span - spans[target] + pitches[first + column])
                edge = column * lanes
                if words == 1:
                    for lane in range(lanes):
                        rises[lane], falls[lane], _ = _advance(
                            masks[at + lane], rises[lane], falls[lane], uint64(1)
                        )
                else:
                    for lane in range(lanes):
                        carry = carries[edge + lane] if word else uint64(1)
                        rises[lane], falls[lane], carries[edge + lane] = _advance(
                            masks[at + lane], rises[lane], falls[lane], carry
                        )
            rows = _rows_in(word, length)
            for lane in range(lanes):
                distance[lane] += _count(rises[lane] & rows) - _count(falls[lane] & rows)
        best = distance[0]
        for lane in range(lanes):
            best = min(best, distance[lane])
        result[pair] = best
    return result
