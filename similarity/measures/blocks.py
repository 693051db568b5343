"""Scoring many queries against a whole collection, on several threads and in bounded memory."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np

from similarity.measures.scorer import Indexes, Scorer, Scores

PAIRS_IN_A_BLOCK = 2**17
MOST_QUERIES_IN_A_BLOCK = 16  # so that a small collection, too, is shared between threads
ROWS_IN_A_BAND = 256


def score_rows(
    scorer: Scorer, queries: Indexes, *, threads: int = 1, columns: Indexes | None = None
) -> Iterator[tuple[Indexes, Scores]]:
    """Blocks of queries in their order, with a row of scores for each.

    `columns` begins with the queries. A block is then scored only against those from its first query on.
    """
    height = min(MOST_QUERIES_IN_A_BLOCK, PAIRS_IN_A_BLOCK // max(scorer.size, 1) + 1)

    def score(start: int) -> tuple[Indexes, Scores]:
        block = queries[start : start + height]
        return block, scorer.block(block, None if columns is None else columns[start:])

    with ThreadPoolExecutor(threads) as pool:
        waiting: deque[Future[tuple[Indexes, Scores]]] = deque()
        for start in range(0, len(queries), height):
            waiting.append(pool.submit(score, start))
            if len(waiting) > 2 * threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def matrix_rows(
    scorer: Scorer, *, symmetric: bool = False, threads: int = 1, scratch: Path | None = None
) -> Iterator[tuple[int, Scores]]:
    """Each melody with its scores against all, as 32-bit numbers. The melodies come in any order.

    If the measure is `symmetric`, a pair is scored once. What later rows need of it waits in a temporary
    file in the folder `scratch`, so memory holds only one band of rows.
    """
    size = scorer.size
    # With the longest first, no long melody is a target that holds up the short ones in its vector.
    order = (
        np.argsort(-scorer.lengths, kind="stable")
        if symmetric and scorer.lengths is not None
        else np.arange(size)
    )
    back = np.argsort(order)
    with TemporaryFile(dir=scratch) as file:
        earlier: list[tuple[int, int]] = []  # each band's first row, and where its columns are in the file
        for top in range(0, size, ROWS_IN_A_BAND):
            band = np.empty((min(ROWS_IN_A_BAND, size - top), size), np.float32)
            rows = order[top : top + len(band)]
            for queries, block in score_rows(
                scorer, rows, threads=threads, columns=order[top:] if symmetric else None
            ):
                band[back[queries] - top, size - block.shape[1] :] = block
            if symmetric:
                square, below = band[:, top : top + len(band)], np.tril_indices(len(band), -1)
                square[below] = square.T[below]
                column = ROWS_IN_A_BAND * band.itemsize
                for first, place in earlier:
                    file.seek(place + (top - first) * column)
                    stored = np.frombuffer(file.read(len(band) * column), np.float32)
                    band[:, first : first + ROWS_IN_A_BAND] = stored.reshape(len(band), -1)
                earlier.append((top, file.seek(0, 2)))
                file.write(band[:, top:].T.tobytes())
            yield from zip(rows.tolist(), (row[back] for row in band), strict=True)


def score_matrix(scorer: Scorer, *, symmetric: bool = False, threads: int = 1) -> Scores:
    """All of `matrix_rows`, in memory."""
    matrix = np.empty((scorer.size, scorer.size), np.float32)
    for query, row in matrix_rows(scorer, symmetric=symmetric, threads=threads):
        matrix[query] = row
    return matrix
