"""The edit distance of Mongeau and Sankoff (1990), "Comparison of musical sequences".

Replacing one note by another costs the dissonance between them plus their difference in length, and adding
or dropping a note costs its length. One note may also stand for several (fragmentation), and several for
one (consolidation), at the dissonance with each plus the difference in total length.
"""

import numpy as np
from numba import uint64
from numpy.typing import NDArray

from similarity.compiling import compiled
from similarity.measures.scorer import Indexes
from similarity.vectors import FLOAT64_LANES as LANES
from similarity.vectors import allocate, any_less, if_greater, load, magnitude, smaller, spread, store

Reals = NDArray[np.float64]

# By the semitones between two pitch classes: fourths and fifths cost least, then thirds and sixths.
DISSONANCE = np.array([0, 0.9, 0.9, 0.35, 0.35, 0.3, 0.9, 0.3, 0.35, 0.35, 0.9, 0.9] * 3)


@compiled()
def distances(
    classes: Indexes, lengths: Reals, starts: Indexes, queries: Indexes, targets: Indexes, shifts: Indexes
) -> Reals:
    """The distance of each query to its target, with the target raised by the shift, from 0 to 11."""
    result = np.empty(len(queries), np.float64)
    stop = 0
    while stop < len(queries):
        start, query, columns = stop, queries[stop], 0
        while stop < min(len(queries), start + LANES) and queries[stop] == query:
            columns = max(columns, starts[targets[stop] + 1] - starts[targets[stop]])
            stop += 1

        # Spare lanes repeat the last target, and a short target starts again.
        others, costs = allocate(columns * LANES, np.float64), allocate(12 * columns * LANES, np.float64)
        shortest = np.inf
        for lane in range(LANES):
            pair = min(start + lane, stop - 1)
            note = starts[targets[pair]]
            for column in range(columns):
                others[column * LANES + lane], shortest = lengths[note], min(shortest, lengths[note])
                raised = classes[note] + shifts[pair] + 12
                for pitch in range(12):
                    costs[uint64((column * 12 + pitch) * LANES + lane)] = DISSONANCE[uint64(raised - pitch)]
                note = note + 1 if note + 1 < starts[targets[pair] + 1] else starts[targets[pair]]

        # The table's columns go round a ring, which holds as many as a fragmentation can reach back.
        top, rows, ring = starts[query], starts[query + 1] - starts[query], 2
        for row in range(rows):
            while ring <= min(columns, lengths[top + row] / shortest + 1):
                ring *= 2
        table, last, right = allocate(ring * (rows + 1) * LANES, np.float64), ring - 1, 0
        store(table, 0, spread(0.0))
        for row in range(rows):
            store(table, row + 1, load(table, row) + lengths[top + row])

        for column in range(columns):
            left, right = right, (column + 1 & last) * (rows + 1)
            other = load(others, column)
            best = load(table, left) + other
            store(table, right, best)
            for row in range(rows):
                length, pitch = spread(lengths[uint64(top + row)]), classes[uint64(top + row)]
                cost = load(costs, column * 12 + pitch)
                here = smaller(
                    load(table, left + row + 1) + other,
                    load(table, left + row) + cost + magnitude(length - other),
                )
                # Once a group is as long as the single note, adding to it is no cheaper than adding a note.
                # Such a lane is barred, so that not even its rounding depends on the other lanes.
                first, total, summed = column, other, cost
                while first and any_less(total, length):
                    first -= 1
                    summed += load(costs, first * 12 + pitch)
                    summed += if_greater(length, total, 0, np.inf)
                    total += load(others, first)
                    here = smaller(
                        here,
                        load(table, (first & last) * (rows + 1) + row) + summed + magnitude(length - total),
                    )
                first, total, summed = row, length, cost
                while first and any_less(total, other):
                    first -= 1
                    back = uint64(top + first)
                    summed += load(costs, column * 12 + classes[back])
                    summed += if_greater(other, total, 0, np.inf)
                    total += lengths[back]
                    here = smaller(here, load(table, left + first) + summed + magnitude(other - total))
                best = smaller(here, best + length)
                store(table, right + row + 1, best)
            for pair in range(start, stop):
                if starts[targets[pair]] + column + 1 == starts[targets[pair] + 1]:
                    result[pair] = table[(right + rows) * LANES + pair - start]
    return result


@compiled()
def overlaps(shares: Reals, queries: Indexes, targets: Indexes) -> Reals:
    """A row for each shift, with how far each pair overlaps in its shares of time on each pitch class."""
    result = np.empty((12, len(queries)), np.float64)
    for pair in range(len(queries)):
        query, target = queries[pair], targets[pair]
        for shift in range(12):
            total = 0.0
            for pitch in range(12):
                total += min(shares[query, (pitch + shift) % 12], shares[target, pitch])
            result[shift, pair] = total
    return result
