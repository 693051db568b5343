"""The two forces of t-SNE (van der Maaten and Hinton 2008), with repulsion summed over a tree (Barnes-Hut).

Two points at a distance d have the closeness 1 / (1 + d²). Points are an array of shape (2, n).
The tree is complete and binary: the children of node k are 2k and 2k + 1, and the root is 1.
"""

import numpy as np

from similarity.compiling import compiled

_LEAF = 24  # points at most
_APART = 2.0  # a node counts as one point from this many times its own and the leaf's radius
_REST = 0.4  # a link pulls no closer than this, so that even copies can be told apart

_compiled = compiled(error_model="numpy")


def _tree_order(points: np.ndarray) -> np.ndarray:
    """An order in which each half, quarter and so on lies together."""
    size = points.shape[1]
    order, fractions = np.arange(size), (points - points.min()) / (np.ptp(points) * 1.01 + 1e-9)
    for level in range(_depth(size)):
        node = np.repeat(np.arange(2**level), np.diff(np.arange(2**level + 1) * size >> level))
        order = order[np.argsort(node + fractions[level % 2, order])]
    return order


def _depth(size: int) -> int:
    return ((size - 1) // _LEAF).bit_length()


def repulsion(points: np.ndarray) -> np.ndarray:
    """For each point, the sum of closeness² times the way from each other point, over all closeness."""
    order = _tree_order(points)
    size, depth = len(order), _depth(len(order))
    starts = np.arange(2**depth + 1) * size >> depth
    ordered = np.ascontiguousarray(points[:, order], np.float32)
    counts, nodes = np.diff(starts), np.zeros((2 ** (depth + 1), 4), np.float32)
    totals = np.add.reduceat(ordered, starts[:-1], axis=1, dtype=float)
    squares = np.add.reduceat((ordered.astype(float) ** 2).sum(0), starts[:-1])
    for level in range(depth, -1, -1):
        centres = totals / counts
        radii = np.sqrt(np.maximum(squares / counts - (centres**2).sum(0), 0))  # the root mean square
        nodes[2**level : 2 ** (level + 1)] = np.vstack([centres, counts, radii]).T
        counts, totals, squares = (sums[..., ::2] + sums[..., 1::2] for sums in (counts, totals, squares))
    sums = np.zeros((3, size), np.float32)
    _repel(ordered[0], ordered[1], starts, nodes, sums[0], sums[1], sums[2])
    forces = np.empty_like(points)
    forces[:, order] = sums[:2] / (sums[2].sum(dtype=float) - size)  # each point has met itself
    return forces


@_compiled
def _repel(
    x: np.ndarray, y: np.ndarray, starts: np.ndarray, nodes: np.ndarray,
    push_x: np.ndarray, push_y: np.ndarray, closeness: np.ndarray,
) -> None:  # fmt: skip
    """A node's row has its centre's x and y, its number of points, and its radius."""
    leaves, one = len(starts) - 1, np.float32(1)
    sources = np.empty((len(x), 3), np.float32)
    for leaf in range(leaves):
        own, node, found = leaves + leaf, 1, 0
        while node:
            gap = (nodes[node, 0] - nodes[own, 0]) ** 2 + (nodes[node, 1] - nodes[own, 1]) ** 2
            if gap > (_APART * (nodes[node, 3] + nodes[own, 3])) ** 2:
                sources[found, 0], sources[found, 1] = nodes[node, 0], nodes[node, 1]
                sources[found, 2] = nodes[node, 2]
                found += 1
            elif node < leaves:
                node *= 2
                continue
            else:
                for other in range(starts[node - leaves], starts[node - leaves + 1]):
                    sources[found, 0], sources[found, 1], sources[found, 2] = x[other], y[other], one
                    found += 1
            while node % 2:
                node //= 2
            node += node > 0
        first, last = np.uint64(starts[leaf]), np.uint64(starts[leaf + 1])  # unsigned, to be vectorised
        for source in range(found):
            from_x, from_y, count = sources[source, 0], sources[source, 1], sources[source, 2]
            for point in range(first, last):
                across, up = x[point] - from_x, y[point] - from_y
                close = one / (one + across * across + up * up)
                closeness[point] += count * close
                push_x[point] += count * close * close * across
                push_y[point] += count * close * close * up


@_compiled
def attract(
    points: np.ndarray, ours: np.ndarray, theirs: np.ndarray, weights: np.ndarray, forces: np.ndarray
) -> None:
    """Adds the pull of each link to the forces on both its ends."""
    for link in range(len(ours)):
        a, b = ours[link], theirs[link]
        across, up = points[0, b] - points[0, a], points[1, b] - points[1, a]
        square = across * across + up * up
        pull = weights[link] * (square - _REST**2) / ((square + _REST**2) * (1 + square))
        forces[0, a] += pull * across
        forces[1, a] += pull * up
        forces[0, b] -= pull * across
        forces[1, b] -= pull * up
