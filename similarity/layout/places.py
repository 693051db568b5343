"""Where each melody lies on the map: t-SNE on the lists of neighbours. It reads no labels.

The same lists give the same places. Only nearness means something: the axes and the unit do not.
The constants were chosen on the `fit` split of MTC-FS-INST.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from similarity.alignment.neighbours import ABSENT, Neighbours
from similarity.layout.forces import attract, repulsion

_LINKS = 16  # for each melody
_USUAL_FROM = 16  # the rank from which a melody's scores count as what it usually scores
_SOFTNESS = 0.09  # a link that scores this much less weighs 1/e as much
_STAGES = ((100, 8.0), (100, 2.0), (200, 1.0))  # the steps of each, and how much the pull is exaggerated
_MOMENTUM, _LONGEST_STEP = 0.8, 3.0


def link_weights(neighbours: Neighbours) -> sparse.csr_array:
    """Each row adds up to 1. A melody that resembles everything is nobody's close neighbour."""
    size, listed = len(neighbours.melodies), neighbours.melodies != ABSENT
    remoter = listed[:, _USUAL_FROM:]
    usual = (neighbours.scores[:, _USUAL_FROM:] * remoter).sum(1) / np.maximum(remoter.sum(1), 1)
    above = np.where(listed, neighbours.scores - usual[neighbours.melodies] / 2, -np.inf)
    ranks = np.argsort(-above, axis=1, kind="stable")[:, :_LINKS]
    rows, columns = np.nonzero(np.take_along_axis(listed, ranks, 1))
    best, ranks = ranks[rows, 0], ranks[rows, columns]
    weights = np.exp((above[rows, ranks] - above[rows, best]) / _SOFTNESS)
    weights = weights / np.bincount(rows, weights, size)[rows]
    return sparse.csr_array((weights, (rows, neighbours.melodies[rows, ranks])), (size, size))


def lay_out(
    neighbours: Neighbours,
    fixed: np.ndarray | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> np.ndarray:
    """A row of x and y for each melody. One that has a row in `fixed`, and not NaN, stays exactly there."""
    size = len(neighbours.melodies)
    fixed = np.full((size, 2), np.nan) if fixed is None else fixed
    free = np.isnan(fixed[:, 0])
    if size < 2 or not free.any():
        return np.nan_to_num(fixed)
    weights = link_weights(neighbours)
    points = np.ascontiguousarray(_start(weights, fixed, free).T)
    links = sparse.triu(weights + weights.T, format="coo") / (2 * size)
    moving = free[links.row] | free[links.col]
    ours, theirs = links.row[moving].astype(np.uint32), links.col[moving].astype(np.uint32)
    done, total = 0, sum(steps for steps, _ in _STAGES)
    for steps, exaggeration in _STAGES:
        pulls, rate = exaggeration * links.data[moving], free * size / exaggeration
        velocity, gains = np.zeros_like(points), np.ones_like(points)
        for step in range(steps):
            progress(done + step, total)
            forces = repulsion(points)
            attract(points, ours, theirs, pulls, forces)
            # A point that keeps its direction speeds up, and one that turns slows down.
            gains = np.where(forces * velocity > 0, gains + 0.2, np.maximum(gains * 0.8, 0.01))
            velocity = (_MOMENTUM * velocity + rate * gains * forces).clip(-_LONGEST_STEP, _LONGEST_STEP)
            points += velocity
        done += steps
    return points.T


def _start(weights: sparse.csr_array, fixed: np.ndarray, free: np.ndarray) -> np.ndarray:
    """A newcomer starts beside the closest of its neighbours that has a place, or else in the middle."""
    start = np.nan_to_num(fixed)
    if not free.all():
        placed = weights[np.flatnonzero(free)][:, np.flatnonzero(~free)]
        start[free] = fixed[~free][placed.argmax(axis=1)] * (placed.sum(axis=1) > 0)[:, None]
    start[free] += np.random.default_rng(0).normal(scale=0.1, size=(free.sum(), 2))
    return start
