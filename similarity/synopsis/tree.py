"""A tree of aligned melodies. It is a picture of likeness, and no proof of descent.

The distance of two melodies is 1 - 2s / (m + n), where they have m and n notes, and s times the same pitch in
the same column. The tree joins them by average linkage (UPGMA). A group's support is the share of trees that
have it, among those made from columns drawn at random with replacement: Felsenstein's bootstrap.
"""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from similarity.synopsis.synopsis import Synopsis

RESAMPLINGS = 100
CAUTION = "This is a picture of likeness, not proof of descent."


class Group(NamedTuple):
    children: list[int]  # a leaf's place in `Tree.ids`, or len(ids) + a place in `Tree.groups`
    distance: float  # the mean between the melodies of different children
    support: int | None  # per cent; None for the group of all


class Tree(NamedTuple):
    """Each group comes after those it contains, so nothing here needs recursion, however deep the tree."""

    ids: list[str]
    groups: list[Group]

    def leaves(self) -> list[list[int]]:
        """For each leaf and then each group, its leaves in the order in which they are drawn."""
        leaves = [[leaf] for leaf in range(len(self.ids))]
        for group in self.groups:
            leaves.append([leaf for child in group.children for leaf in leaves[child]])
        return leaves

    def distances(self) -> list[float]:
        """For each leaf and then each group."""
        return [0.0] * len(self.ids) + [group.distance for group in self.groups]

    def only(self, ids: Collection[str]) -> "Tree":
        """With the other leaves cut off. A group keeps the support that it had with all its melodies."""
        wanted = set(ids)
        kept = [name for name in self.ids if name in wanted]
        number = {name: place for place, name in enumerate(kept)}
        becomes, groups = [number.get(name) for name in self.ids], []
        for group in self.groups:
            children = [new for child in group.children if (new := becomes[child]) is not None]
            if len(children) > 1:
                groups.append(group._replace(children=children))
                children = [len(kept) + len(groups) - 1]
            becomes.append(children[0] if children else None)
        return Tree(kept, [*groups[:-1], *(root._replace(support=None) for root in groups[-1:])])


def tree_of(
    synopsis: Synopsis, resamplings: int = RESAMPLINGS, progress: Callable[[int], None] = lambda done: None
) -> Tree:
    """The same alignment always gives the same tree. Melodies that are equally far apart join at once."""
    count, width = synopsis.cells.filled.shape
    if count < 2:
        return Tree(synopsis.ids, [])
    distances, random = _Distances(synopsis), np.random.default_rng(0)
    groups = _join(distances.weighted(np.ones(width)), range(count))
    found = dict.fromkeys(groups, 0)
    columns = np.flatnonzero(synopsis.coverage)
    for done in range(resamplings):
        progress(done)
        weights = np.bincount(random.choice(columns, len(columns)), minlength=width)
        # In a new order each time, or ties would always fall the same way and seem well supported.
        order = random.permutation(count)
        for members in _join(distances.weighted(weights, order), order.tolist()).keys() & found.keys():
            found[members] += 1
    number = {members: place for place, members in enumerate([*(1 << n for n in range(count)), *groups])}
    return Tree(
        synopsis.ids,
        [
            Group(
                [number[child] for child in sorted(children, key=lambda child: child & -child)],
                round(distance, 6),
                round(100 * found[members] / resamplings) if members.bit_count() < count else None,
            )
            for members, (children, distance) in groups.items()
        ],
    )


class _Distances:
    def __init__(self, synopsis: Synopsis) -> None:
        filled = synopsis.cells.filled
        _, first, kind, sizes = np.unique(synopsis.symbols, True, True, True)
        shared = sizes > 1
        rows, is_shared = np.nonzero(filled)[0], shared[kind]
        self.filled = filled.astype(np.float32)
        # Which melodies have each pitch in each column, for those that more than one has.
        self.has = np.zeros((len(filled), shared.sum()), np.float32)
        self.has[rows[is_shared], (shared.cumsum() - 1)[kind[is_shared]]] = 1
        self.column = synopsis.notes["column"][first[shared]]

    def weighted(self, weights: np.ndarray, order: np.ndarray | slice = slice(None)) -> np.ndarray:
        """With each column counted so many times. The sums are whole numbers, and so exact."""
        from scipy.spatial.distance import squareform  # large, and only jobs need it

        weights = weights.astype(np.float32)
        drawn = weights[self.column] > 0
        has, lengths = self.has[:, drawn][order], (self.filled @ weights)[order].astype(float)
        same = (has * weights[self.column[drawn]]) @ has.T
        return squareform(1 - 2 * same / np.maximum(lengths[:, None] + lengths, 1), checks=False)


def _join(distances: np.ndarray, rows: Sequence[int]) -> dict[int, tuple[list[int], float]]:
    """Each group's children and distance. A group is a number with a bit for each of its rows."""
    from scipy.cluster.hierarchy import linkage

    nodes, groups = [1 << row for row in rows], dict[int, tuple[list[int], float]]()
    for first, second, distance, _ in linkage(distances, "average").tolist():
        pair, children = (nodes[int(first)], nodes[int(second)]), []
        for child in pair:
            is_level = child in groups and distance - groups[child][1] < 1e-9
            children += groups.pop(child)[0] if is_level else [child]
        nodes.append(pair[0] | pair[1])
        groups[nodes[-1]] = children, distance
    return groups
