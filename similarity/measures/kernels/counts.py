"""What two bags of n-grams have in common, and the inner product of two curves."""

import numpy as np
from numba import uint64
from numpy.typing import NDArray

from similarity.compiling import compiled
from similarity.measures.scorer import Indexes


@compiled()
def shared_grams(
    grams: Indexes, counts: Indexes, starts: Indexes, vocabulary: int, queries: Indexes, targets: Indexes
) -> Indexes:
    """Three rows, over the n-grams in both bags: their number, both counts summed, and the lesser summed."""
    result = np.empty((3, len(queries)), np.int64)
    in_query = np.zeros(vocabulary, np.int64)
    for pair in range(len(queries)):
        query, target, before = queries[pair], targets[pair], queries[max(pair - 1, 0)]
        if pair == 0 or query != before:
            for at in range(starts[before], starts[before + 1]):
                in_query[grams[at]] = 0
            for at in range(starts[query], starts[query + 1]):
                in_query[grams[at]] = counts[at]
        distinct = both = lesser = 0
        for place in range(uint64(starts[target]), uint64(starts[target + 1])):
            count = in_query[uint64(grams[place])]
            distinct += count > 0
            both += (count > 0) * (count + counts[place])
            lesser += min(count, counts[place])
        result[0, pair], result[1, pair], result[2, pair] = distinct, both, lesser
    return result


@compiled(fastmath={"reassoc"})
def inner_products(
    values: NDArray[np.float64], starts: Indexes, queries: Indexes, targets: Indexes
) -> NDArray[np.float64]:
    """The sum of products of each pair of curves, as far as the shorter goes."""
    result = np.empty(len(queries), np.float64)
    for pair in range(len(queries)):
        query, target = queries[pair], targets[pair]
        first, second = uint64(starts[query]), uint64(starts[target])
        total = 0.0
        for point in range(
            uint64(min(starts[query + 1] - starts[query], starts[target + 1] - starts[target]))
        ):
            total += values[first + point] * values[second + point]
        result[pair] = total
    return result
