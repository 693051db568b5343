"""Scoring many queries against a whole collection, on several threads and in bounded memory."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from similarity.measures.scorer import Indexes, Scorer, Scores

PAIRS_IN_A_BLOCK = 2**17
MOST_QUERIES_IN_A_BLOCK = 16  # so that a small collection, too, is shared between threads


def score_rows(
    scorer: Scorer, queries: Indexes, *, threads: int = 1, upper: bool = False
) -> Iterator[tuple[Indexes, Scores]]:
    """Blocks of queries in their order, with a row of scores for each.

    With `upper`, a block's rows begin at the column of its first query.
    """
    height = min(MOST_QUERIES_IN_A_BLOCK, PAIRS_IN_A_BLOCK // max(scorer.size, 1) + 1)

    def score(block: Indexes) -> tuple[Indexes, Scores]:
        return block, scorer.block(block, int(block[0]) if upper else 0)

    with ThreadPoolExecutor(threads) as pool:
        waiting: deque[Future[tuple[Indexes, Scores]]] = deque()
        for start in range(0, len(queries), height):
            waiting.append(pool.submit(score, queries[start : start + height]))
            if len(waiting) > 2 * threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def score_matrix(
    scorer: Scorer,
    *,
    symmetric: bool = False,
    threads: int = 1,
    advance: Callable[[int], object] = lambda rows: None,
) -> Scores:
    """All pairs in memory, a row for each query. If the measure is `symmetric`, each is scored once."""
    matrix = np.empty((scorer.size, scorer.size), np.float32)
    everyone = np.arange(scorer.size, dtype=np.int64)
    for queries, block in score_rows(scorer, everyone, threads=threads, upper=symmetric):
        first, stop = queries[0], queries[-1] + 1
        if symmetric:
            matrix[first:, first:stop] = block.T
        matrix[first:stop, scorer.size - block.shape[1] :] = block
        advance(len(queries))
    return matrix
