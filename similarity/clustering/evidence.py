"""What the two networks of the clustering are told.

The unnamed factors and offsets only bring a column near a mean of 0 and a spread of 1. The networks were
fitted on exactly these columns, so after any change they must be fitted again.
"""

import numpy as np

from similarity.clustering.graph import (
    BEST,
    COUNT,
    EXCESS,
    LENGTH,
    PATHS,
    RANK,
    SCORE,
    SIZE,
    SQUARE,
    USUAL,
    Graph,
    summed,
)

_CANDIDATES = 3


def describe_pairs(graph: Graph, also: np.ndarray | bool = False) -> tuple[np.ndarray, np.ndarray]:
    """The pairs in which one group is among the other's closest, or that are in `also`, and their rows."""
    sizes = graph.members[:, SIZE]
    # Between the mean over all pairs of melodies and the sum, since a large group is never linked throughout.
    closeness = graph.between[:, SQUARE] / (sizes[graph.first] * sizes[graph.second]) ** 0.75
    closest = _largest(graph, closeness, _CANDIDATES)
    least = np.minimum(closest[-1][graph.first], closest[-1][graph.second])
    pairs = np.flatnonzero(also | ((closeness >= least) & (closeness > 0)))
    first, second, sums, closeness = (a[pairs] for a in (graph.first, graph.second, graph.between, closeness))
    totals = 2 * graph.within[:, RANK]
    for ends in (graph.first, graph.second):
        totals = totals + np.bincount(ends, graph.between[:, RANK], len(graph))

    mean = graph.members / sizes[:, None]
    columns = [
        *_of_links(sums, sizes[first] * sizes[second]),
        _log_score(graph.peak[pairs]),
        _log_excess(np.sqrt(closeness)),
        4 * abs(mean[first, LENGTH] - mean[second, LENGTH]).clip(max=1) - 1,
        np.full(len(pairs), np.log(min(len(graph.group_of), 6000) / 200 + 0.005) / 2),
    ]
    of_group = np.array(
        [
            np.log(sizes.clip(max=200)) - 1,
            _log_score(mean[:, USUAL]),
            _log_score(mean[:, BEST]),
            2 * (mean[:, LENGTH].clip(2.5, 6) - 4.2),
            *(column * (sizes > 1) for column in _of_links(graph.within, sizes * (sizes - 1) / 2)),
            2 * graph.within[:, RANK] / (totals + 1e-6),
        ]
    )
    # The smaller group comes first or, of two of one size, the one whose melodies have the closer neighbours.
    swap = sizes[first] - mean[first, BEST] / 2 > sizes[second] - mean[second, BEST] / 2
    for side in (np.where(swap, second, first), np.where(swap, first, second)):
        rival = np.where(closeness == closest[0][side], closest[1][side], closest[0][side])
        columns += [*of_group[:, side], np.log(sums[:, RANK] / totals[side]) / 2 + 1]
        columns += [_log_excess(np.sqrt(rival)), _log_excess(np.sqrt(closest[-1][side]))]
    return pairs, np.array(columns, np.float32).T


def describe_members(alone: Graph, grouped: Graph, joining: np.ndarray, further: np.ndarray) -> np.ndarray:
    """A row for each melody, on how firmly it lies in its group.

    `joining` has the log odds of each melody's first merge, of its last, and of its weakest. `further` has
    the best log odds of each group on one more merge.
    """
    group = grouped.group_of
    sizes = grouped.members[:, SIZE]
    own = links_within(alone, group)
    mean = grouped.members / sizes[:, None]
    columns = [
        *joining.T.clip(-8, 8) / 3,
        further[group].clip(-8, 8) / 3,
        np.log(sizes[group].clip(max=200)) - 1,
        *_of_links(own, sizes[group] - 1),
        *(column[group] for column in _of_links(grouped.within, sizes * (sizes - 1) / 2)),
        *(_log_score(of[:, column]) for of in (alone.members, mean[group]) for column in (USUAL, BEST)),
        2 * (alone.members[:, LENGTH].clip(2.5, 6) - 4.2),
    ]
    return np.array(columns, np.float32).T


def links_within(alone: Graph, group_of: np.ndarray) -> np.ndarray:
    """For each melody, the sums over its links to the others of its group."""
    inside = alone.only(group_of[alone.first] == group_of[alone.second])
    return summed(inside.first, inside.between, len(alone)) + summed(
        inside.second, inside.between, len(alone)
    )


def _of_links(sums: np.ndarray, possible: np.ndarray) -> list[np.ndarray]:
    links, possible = sums[:, COUNT].clip(1), possible.clip(1)
    return [
        np.log(links / possible).clip(-5) + 0.5,
        _log_score(sums[:, SCORE] / links),
        _log_excess(sums[:, EXCESS] / links),
        _log_excess(sums[:, EXCESS] / possible),
        _log_excess(np.sqrt(sums[:, SQUARE] / possible)),
        np.log(sums[:, RANK] / np.sqrt(possible) + 1e-3) / 2 + 1,
        np.log(sums[:, PATHS] / np.sqrt(possible) + 1e-3) / 2 + 2,
    ]


def _largest(graph: Graph, values: np.ndarray, count: int) -> list[np.ndarray]:
    """For each group the largest value among its pairs, then the next, and so on. 0 if there is none."""
    found = [np.full(len(graph), np.inf, values.dtype)]
    for _ in range(count):
        largest = np.zeros(len(graph), values.dtype)
        for ends in (graph.first, graph.second):
            np.maximum.at(largest, ends, values * (values < found[-1][ends]))
        found.append(largest)
    return found[1:]


def _log_score(scores: np.ndarray) -> np.ndarray:
    return 2.5 * np.log(scores + 0.05) + 2.5


def _log_excess(excess: np.ndarray) -> np.ndarray:
    return 1.5 * np.log(excess + 0.02) + 3
