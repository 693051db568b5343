"""The edit distance of Mongeau and Sankoff (1990), "Comparison of musical sequences".

Replacing one note by another costs the dissonance between them plus their difference in length, and adding
or dropping a note costs its length. One note may also stand for several (fragmentation), and several for
one (consolidation), at the dissonance with each plus the difference in total length.
"""

import numpy as np
from numba import njit, uint64
from numpy.typing import NDArray

from similarity.measures.scorer import Indexes

Reals = NDArray[np.float64]

# By the semitones between two pitch classes: fourths and fifths cost least, then thirds and sixths.
DISSONANCE = np.array([0, 0.9, 0.9, 0.35, 0.35, 0.3, 0.9, 0.3, 0.35, 0.35, 0.9, 0.9] * 3)


@njit(cache=True, nogil=True)
def distances(
    classes: Indexes, lengths: Reals, starts: Indexes, shares: Reals, queries: Indexes, targets: Indexes
) -> Reals:
    """The distance of each pair, in the transposition where their pitch classes overlap most.

    `shares` has a row for each melody, with the share of its time on each pitch class. Of transpositions
    that overlap equally, the one with the least distance counts.
    """
    result = np.empty(len(queries), np.float64)
    overlaps = np.empty(12, np.float64)
    for pair in range(len(queries)):
        query, target = queries[pair], targets[pair]
        rows, columns = slice(starts[query], starts[query + 1]), slice(starts[target], starts[target + 1])
        most = 0.0
        for shift in range(12):
            overlaps[shift] = 0
            for pitch in range(12):
                overlaps[shift] += min(shares[query, (pitch + shift) % 12], shares[target, pitch])
            most = max(most, overlaps[shift])
        result[pair] = np.inf
        for shift in range(12):
            if overlaps[shift] > most - 1e-9:
                distance = _distance(classes[rows], lengths[rows], classes[columns], lengths[columns], shift)
                result[pair] = min(result[pair], distance)
    return result


@njit(inline="always")
def _distance(pitches: Indexes, lengths: Reals, others: Indexes, other_lengths: Reals, shift: int) -> float:
    # The table's rows go round a ring, which holds as many as a consolidation can reach back.
    width, ring, reach = len(others) + 1, 2, min(len(pitches), max(other_lengths) / min(lengths) + 1)
    while ring <= reach:
        ring *= 2
    table, last = np.empty(ring * width, np.float64), ring - 1
    table[0] = 0
    for column in range(len(others)):
        table[column + 1] = table[column] + other_lengths[column]
    for row in range(len(pitches)):
        above, below, length = (row & last) * width, (row + 1 & last) * width, lengths[row]
        best = table[below] = table[above] + length
        for column in range(len(others)):
            other, other_length = others[uint64(column)] + shift + 12, other_lengths[uint64(column)]
            cost = DISSONANCE[uint64(other - pitches[uint64(row)])]
            here = min(
                table[uint64(above + column + 1)] + length,
                table[uint64(above + column)] + cost + abs(length - other_length),
            )
            # Once a group is as long as the single note, adding to it is no cheaper than adding a note.
            first, total, summed = column, other_length, cost
            while first and total < length:
                first -= 1
                total += other_lengths[uint64(first)]
                summed += DISSONANCE[uint64(others[uint64(first)] + shift + 12 - pitches[uint64(row)])]
                here = min(here, table[uint64(above + first)] + summed + abs(length - total))
            first, total, summed = row, length, cost
            while first and total < other_length:
                first -= 1
                total += lengths[uint64(first)]
                summed += DISSONANCE[uint64(other - pitches[uint64(first)])]
                here = min(
                    here, table[uint64((first & last) * width + column)] + summed + abs(other_length - total)
                )
            best = table[uint64(below + column + 1)] = min(here, best + other_length)
    return table[(len(pitches) & last) * width + len(others)]
