"""The least edit distance in sixteen transpositions: a target in each lane, and a transposition in each bit.

A cell of the usual table differs from its neighbours by at most 1. So two bits tell how it differs from the
cell above and two how it differs from the one on its left, and eight logical operations fill a cell for all
lanes and bits at once. The rows are the query's symbols, and the columns are the target's.

Each sequence is centred on the same symbol, and these *near* shifts are −8 to 7. No more symbols can match
than two histograms have in common. That leaves few other shifts a hope, and those only in a narrow band of
diagonals (Ukkonen 1985).
"""

from typing import Any

import numpy as np
from numba import njit, uint64
from numpy.typing import NDArray

from similarity.compiling import compiled
from similarity.measures.scorer import Indexes
from similarity.vectors import (
    LANES,
    allocate,
    and_not,
    any_less,
    converted,
    if_equal,
    larger,
    load,
    smaller,
    spread,
    store,
)

Shorts = NDArray[np.int16]
Counts = NDArray[np.int32]

_SIDE = 8  # the near shifts on either side
_COLUMNS = 4  # filled together, which spares three in four trips to memory
_NEVER = 2**31 - 1
_ENDED = 2**14  # the symbol after a target's last

_inner = njit(nogil=True, error_model="numpy")


@compiled(error_model="numpy")
def near_distances(
    symbols: Indexes, starts: Indexes, counts: Counts, queries: Indexes, targets: Indexes
) -> tuple[Indexes, Indexes]:
    """Each pair's least distance in the near shifts, and the shifts that may still give less.

    `counts` has each sequence's histogram. The second result has three numbers for each such shift: its
    pair, the shift, and how far a better path can stray.
    """
    least, alphabet, longest = np.empty(len(queries), np.int64), counts.shape[1], 0
    theirs = np.empty(len(queries), np.int64)  # each target's length
    for pair, target in enumerate(targets):
        theirs[pair] = starts[target + 1] - starts[target]
        longest = max(longest, theirs[pair], starts[queries[pair] + 1] - starts[queries[pair]])
    room = (longest + _COLUMNS) * LANES
    block, state = allocate(room, np.int16), allocate(2 * room, np.int16)
    equals, digits = allocate(alphabet * _COLUMNS * LANES, np.int16), allocate(32 * LANES, np.int16)
    shares, common = allocate(alphabet * LANES, np.int32), allocate(2 * alphabet * LANES, np.int32)
    found = np.empty(LANES, np.int32)
    needed = np.empty(2 * LANES, np.int32)  # the matches that a far shift has to beat, and then a near one
    # The share of its shorter length that a pair will save on its longer. A wrong guess costs only time.
    first, guess = 0, 0.0
    hopeful = []
    while first < len(queries):
        query, stop = queries[first], first
        while stop < min(first + LANES, len(queries)) and queries[stop] == query:
            stop += 1
        own, lengths = symbols[starts[query] : starts[query + 1]], theirs[first:stop]
        lowest, highest = _span(counts[query])
        shifts = _overlaps(counts, query, lowest, highest, targets[first:stop], shares, common)
        near = spread(np.int32(0))
        for shift in range(max(shifts[0], -_SIDE), min(shifts[1], _SIDE)):
            near = larger(near, load(common, alphabet + shift))
        store(found, 0, near)
        above, below = _band(len(own), lengths, found, guess)
        columns = _pack(symbols, starts, targets[first:stop], block)
        count = _fill(own, lowest, highest, block, columns, above, below, equals, state, digits)
        store(found, 0, _greatest(digits, count, found))

        # A far shift is worth a try if more symbols can match than were saved, and a near one if it could do
        # better outside the band. The query's next targets are guessed to save as much as the worst of these.
        guess, needed[:] = 1.0 if stop < len(queries) and queries[stop] == query else 0.0, _NEVER
        for lane, length in enumerate(lengths):
            shorter, excess = min(len(own), length), len(own) - length
            saved, tried = max(found[lane] - shorter, 0), min(above - max(-excess, 0), below - max(excess, 0))
            least[first + lane], needed[lane] = max(len(own), length) - saved, saved
            if _stray(shorter, shorter, saved) > tried:
                needed[LANES + lane] = saved + tried
            guess = min(guess, saved / max(shorter, 1))
        for shift in range(shifts[0], shifts[1]):
            is_near = int(-_SIDE <= shift < _SIDE)
            if any_less(load(needed, is_near), load(common, alphabet + shift)):
                for lane, length in enumerate(lengths):
                    matches = common[(alphabet + shift) * LANES + lane]
                    if matches > needed[is_near * LANES + lane]:
                        hopeful.append(first + lane)
                        hopeful.append(shift)
                        hopeful.append(_stray(min(len(own), length), matches, needed[lane]))
        first = stop
    return least, np.array(hopeful)


@_inner
def _pack(symbols: Indexes, starts: Indexes, group: Indexes, block: Shorts) -> int:
    """Writes the targets side by side, and returns the greatest length."""
    longest = 0
    for target in group:
        longest = max(longest, starts[target + 1] - starts[target])
    for j in range(longest + _COLUMNS):
        store(block, j, spread(np.int16(_ENDED)))
    for lane, target in enumerate(group):
        for j in range(uint64(starts[target + 1] - starts[target])):
            block[j * uint64(LANES) + uint64(lane)] = symbols[uint64(starts[target]) + j]
    return longest


@_inner
def _band(own: int, lengths: Indexes, matches: Counts, guess: float) -> tuple[int, int]:
    """The diagonals above and below the main one that hold every path which saves as much as the guess."""
    above = below = 0
    for lane, length in enumerate(lengths):
        stray = max(_stray(min(own, length), matches[lane], int(guess * min(own, length))), 0)
        above, below = max(above, stray + max(length - own, 0)), max(below, stray + max(own - length, 0))
    return above, below


@_inner
def _stray(shorter: int, matches: int, saved: int) -> int:
    """How far a path can stray from the diagonals between the table's corners, and save so much or more.

    Each step out costs two gaps. That is at least one more than the histograms' `matches` allow for.
    """
    return min(matches - saved, (shorter - saved) // 2)


@_inner
def _span(counts: Counts) -> tuple[int, int]:
    """The lowest and the highest symbol in a histogram."""
    lowest, highest = 0, len(counts) - 1
    while lowest < highest and not counts[uint64(lowest)]:
        lowest += 1
    while lowest < highest and not counts[uint64(highest)]:
        highest -= 1
    return lowest, highest


@_inner
def _overlaps(
    counts: Counts, query: int, lowest: int, highest: int, group: Indexes, theirs: Counts, common: Counts
) -> tuple[int, int]:
    """Writes the overlap of the histograms for a range of shifts, which it returns. Elsewhere it is 0."""
    alphabet, none = counts.shape[1], spread(np.int32(0))
    for symbol in range(alphabet):
        store(theirs, symbol, none)
    for lane, target in enumerate(group):
        for symbol in range(alphabet):
            theirs[uint64(symbol * LANES + lane)] = counts[uint64(target), symbol]
    low, high = 0, alphabet - 1
    while low < high and not any_less(none, load(theirs, low)):
        low += 1
    while low < high and not any_less(none, load(theirs, high)):
        high -= 1
    for shift in range(lowest - high, highest - low + 1):
        overlap = none
        for symbol in range(max(lowest, low + shift), min(highest, high + shift) + 1):
            overlap += smaller(load(theirs, symbol - shift), counts[uint64(query), uint64(symbol)])
        store(common, alphabet + shift, overlap)
    return lowest - high, highest - low + 1


@_inner
def _fill(
    own: Indexes, lowest: int, highest: int, block: Shorts, longest: int, above: int, below: int,
    equals: Shorts, state: Shorts, digits: Shorts,
) -> int:  # fmt: skip
    """Counts what each lane and bit saves on a distance of both lengths, and returns the number of `digits`.

    Cells more than `above` or `below` the diagonal stay as they are, which can only overstate a distance.
    """
    none, ones, count = spread(np.int16(0)), spread(np.int16(-1)), 3
    while 2 * min(len(own), longest) >> count:
        count += 1
    for digit in range(count):
        store(digits, digit, none)
    for i in range(len(own)):
        store(state, 2 * i, ones)
        store(state, 2 * i + 1, none)
    for j in range(0, longest, _COLUMNS):
        _mark_equal(block, j, lowest, highest, equals)
        a = b = c = d = none, none
        for i in range(max(j - above, 0), min(j + _COLUMNS + below, len(own))):
            at = own[uint64(i)] * _COLUMNS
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
def _mark_equal(block: Shorts, j: int, lowest: int, highest: int, equals: Shorts) -> None:
    """For each of the query's symbols and each column, a bit for the shift at which they are equal."""
    for column in range(_COLUMNS):
        place = spread(np.int16(lowest + _SIDE)) - load(block, j + column)
        bit = if_equal(place & -2 * _SIDE, 0, spread(np.int16(1)) << (place & 2 * _SIDE - 1), 0)
        for symbol in range(lowest, highest + 1):
            store(equals, symbol * _COLUMNS + column, bit)
            place += 1
            bit = bit + bit - if_equal(place, 0, -1, 0)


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
    kept = equal | down | falls  # the distance is that of the cell diagonally before
    return (and_not(kept | rises, falls), kept & rises), (down | and_not(level, kept), and_not(kept, level))


@_inner
def _greatest(digits: Shorts, count: int, like: Counts) -> Any:
    """The greatest of each lane's sixteen numbers, whose binary digits are in `digits`, lowest first."""
    leading, greatest = spread(np.int16(-1)), spread(np.int32(0))
    for digit in range(count - 1, -1, -1):
        ahead = leading & load(digits, digit)
        has_one = if_equal(ahead, 0, 0, 1)
        leading, greatest = if_equal(ahead, 0, leading, ahead), greatest * 2 + converted(has_one, like)
    return greatest
