"""The least edit distance over all transpositions: a target in each lane, and a transposition in each bit.

A cell of the usual table differs from its neighbours by at most 1. So two bits tell how it differs from the
cell above and two how it differs from the one on its left, and eight logical operations fill a cell for all
lanes and bits at once. The rows are the query's symbols, and the columns are the target's.

Each sequence is centred on 0. Shifts are tried in *rings* of sixteen: −8 to 7, then the eight below and the
eight above these, and so on. No more symbols can match than two histograms have in common, so an outer ring
is tried for few pairs, and in a narrow band of diagonals (Ukkonen 1985).
"""

from typing import Any

import numpy as np
from numba import njit, uint64
from numpy.typing import NDArray

from similarity.measures.scorer import Indexes
from similarity.vectors import (
    INT8_LANES,
    LANES,
    allocate,
    converted,
    if_equal,
    larger,
    load,
    smaller,
    spread,
    store,
)

# Compiled against vectors.py and recurrence.py with the checksum 72ca5897.

Shorts = NDArray[np.int16]

_SIDE = 8  # the shifts on either side of a ring
_COLUMNS = 4  # filled together, which spares three in four trips to memory
_ENDED = 2**14  # the symbol after a target's last

_inner = njit(nogil=True, error_model="numpy")


@njit(cache=True, nogil=True, error_model="numpy")
def least_distances(
    symbols: Shorts,
    starts: Indexes,
    lengths: Indexes,
    counts: NDArray[np.int32],
    queries: Indexes,
    targets: Indexes,
) -> Indexes:
    """`counts` has each sequence's histogram, with the symbol 0 in the middle."""
    least, alphabet = np.maximum(lengths[queries], lengths[targets]), counts.shape[1]
    room = ((least.max() if len(least) else 0) + _COLUMNS) * LANES
    block, state = allocate(room, np.int16), allocate(2 * room, np.int16)
    equals, digits = allocate((alphabet + _SIDE) * _COLUMNS * LANES, np.int16), allocate(32 * LANES, np.int16)
    found, first = np.empty(LANES, np.int32), 0
    while first < len(queries):
        query, stop = queries[first], first
        while stop < len(queries) and queries[stop] == query:
            stop += 1
        own, used = symbols[starts[query] : starts[query + 1]], np.flatnonzero(counts[query])
        run, best, first = targets[first:stop], least[first:stop], stop
        for ring, common in enumerate(_most_in_common(counts, query, used, run)):
            slack = best - np.maximum(len(own), lengths[run]) + common[: len(run)]
            hopeful = np.flatnonzero(slack > 0)
            for start in range(0, len(hopeful), LANES):
                group, longest, above, below = hopeful[start : start + LANES], 0, 0, 0
                for pair in group:
                    # A path that strays from the diagonals between the table's corners pays two gaps for
                    # each step out, which is at least one more than the histograms allow for.
                    excess, longest = len(own) - lengths[run[pair]], max(longest, lengths[run[pair]])
                    stray = min(slack[pair], (best[pair] - abs(excess)) // 2)
                    above, below = max(above, stray + max(-excess, 0)), max(below, stray + max(excess, 0))
                block[: (longest + _COLUMNS) * LANES] = _ENDED
                for lane, pair in enumerate(group):
                    at = uint64(starts[run[pair]])
                    for j in range(uint64(lengths[run[pair]])):
                        block[j * uint64(LANES) + uint64(lane)] = symbols[at + j]
                count = _fill(own, block, longest, ring, above, below, equals, state, digits)
                store(found, 0, _greatest(digits, count, found))
                for lane, pair in enumerate(group):
                    best[pair] = min(best[pair], len(own) + lengths[run[pair]] - found[lane])
    return least


@_inner
def _most_in_common(
    counts: NDArray[np.int32], query: int, used: Indexes, targets: Indexes
) -> NDArray[np.int32]:
    """For each ring and target, the greatest overlap of the two histograms at any of the ring's shifts."""
    alphabet, own, groups = counts.shape[1], counts[query], -(-len(targets) // LANES)
    most = np.zeros((alphabet // _SIDE + 1, groups * LANES), np.int32)
    theirs = np.zeros(alphabet * LANES, np.int32)
    for group in range(groups):
        for lane, target in enumerate(targets[group * LANES : (group + 1) * LANES]):
            for symbol in range(alphabet):
                theirs[uint64(symbol * LANES + lane)] = counts[uint64(target), symbol]
        for shift in range(1 - alphabet, alphabet):
            common, place = spread(np.int32(0)), max(shift, -1 - shift) // _SIDE * groups + group
            for symbol in used:
                if uint64(symbol - shift) < uint64(alphabet):
                    common += smaller(load(theirs, symbol - shift), own[uint64(symbol)])
            store(most, place, larger(load(most, place), common))
    return most


@_inner
def _fill(
    own: Shorts, block: Shorts, longest: int, ring: int, above: int, below: int,
    equals: Shorts, state: Shorts, digits: Shorts,
) -> int:  # fmt: skip
    """Counts what each lane and bit saves on a distance of both lengths, and returns the number of `digits`.

    Cells more than `above` or `below` the diagonal stay as they are, which can only overstate a distance.
    """
    none, ones, count = spread(np.int16(0)), spread(np.int16(-1)), 3
    while 2 * min(len(own), longest) >> count:
        count += 1
    lowest, highest, sides = own.min(), own.max(), equals.view(np.int8)
    for digit in range(count):
        store(digits, digit, none)
    for i in range(len(own)):
        store(state, 2 * i, ones)
        store(state, 2 * i + 1, none)
    for j in range(0, longest, _COLUMNS):
        _mark_equal(block, j, lowest, highest, ring, equals, sides)
        a = b = c = d = none, none
        for i in range(max(j - above, 0), min(j + _COLUMNS + below, len(own))):
            at = (own[uint64(i)] - lowest + _SIDE) * _COLUMNS
            vertical = load(state, 2 * i), load(state, 2 * i + 1)
            a, vertical = _cell(a, vertical, load(equals, at))
            b, vertical = _cell(b, vertical, load(equals, at + 1))
            c, vertical = _cell(c, vertical, load(equals, at + 2))
            d, vertical = _cell(d, vertical, load(equals, at + 3))
            store(state, 2 * i, vertical[0])
            store(state, 2 * i + 1, vertical[1])
        # A column saves 0, 1 or 2, so four of them carry at most once from the lowest three digits.
        passed = none
        for column, (level, down) in enumerate((a, b, c, d)):
            going = if_equal(load(block, j + column), _ENDED, 0, ones)
            passed = passed | _add(digits, 1, 3, _add(digits, 0, 1, (level ^ down) & going) | (down & going))
        _add(digits, 3, count, passed)
    return count


@njit(inline="always")
def _mark_equal(
    block: Shorts, j: int, lowest: int, highest: int, ring: int, equals: Shorts, sides: np.ndarray
) -> None:
    """For each of the query's symbols and each column, the shifts at which they are equal.

    A lane has a byte for each side of the ring, and `sides` is `equals` as bytes. From one symbol to the
    next, the bit moves one place up.
    """
    for column in range(_COLUMNS):
        theirs = load(block, j + column)
        store(equals, column, ((theirs - (ring + 1) * _SIDE) & 255) | ((theirs + ring * _SIDE) << 8))
    parts = 2 * _COLUMNS * LANES // INT8_LANES
    for part in range(0, parts, 4):
        firsts = load(sides, part), load(sides, part + 1), load(sides, part + 2), load(sides, part + 3)
        a = b = c = d = spread(np.int8(0))
        symbol = a + (lowest - _SIDE)
        for at in range(parts + part, (highest - lowest + _SIDE + 1) * parts, parts):
            symbol += 1
            a, b = a + a - if_equal(firsts[0], symbol, -1, 0), b + b - if_equal(firsts[1], symbol, -1, 0)
            c, d = c + c - if_equal(firsts[2], symbol, -1, 0), d + d - if_equal(firsts[3], symbol, -1, 0)
            for offset, bits in enumerate((a, b, c, d)):
                store(sides, at + offset, bits)


@njit(inline="always")
def _add(digits: Shorts, first: int, stop: int, carry: Any) -> Any:
    """Adds a bit to these binary digits, and returns what is carried beyond them."""
    for digit in range(first, stop):
        before = load(digits, digit)
        store(digits, digit, before ^ carry)
        carry = before & carry
    return carry


@njit(inline="always")
def _cell(horizontal: Any, vertical: Any, equal: Any) -> tuple[Any, Any]:
    """A cell's two differences, from those of the cell above and of the cell on its left.

    From left to right the distance is `level` or lower, or even goes `down`. Downwards it `rises` or `falls`.
    """
    (level, down), (rises, falls) = horizontal, vertical
    kept = equal | falls | down  # the distance is that of the cell diagonally before
    return ((kept | rises) & (falls ^ -1), kept & rises), (down | (level & (kept ^ -1)), kept & (level ^ -1))


@_inner
def _greatest(digits: Shorts, count: int, like: NDArray[np.int32]) -> Any:
    """The greatest of each lane's sixteen numbers, whose binary digits are in `digits`, lowest first."""
    leading, greatest = spread(np.int16(-1)), spread(np.int32(0))
    for digit in range(count - 1, -1, -1):
        ahead = leading & load(digits, digit)
        has_one = if_equal(ahead, 0, 0, 1)
        leading, greatest = if_equal(ahead, 0, leading, ahead), greatest * 2 + converted(has_one, like)
    return greatest
