"""Groups of melodies and the links between them. At first each melody is a group of its own."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from similarity.alignment.neighbours import ABSENT, Neighbours

LINKED = 32  # a melody is linked to this many of its neighbours, and to those that link to it
_WALKED = 12  # a walk goes on to one of this many neighbours
_STAYING = 0.003  # or, with this weight, ends: so it seldom leaves a melody that resembles none
_MOST_USUAL = 0.3  # a melody whose last neighbour scores more has only relatives in its list

# What is summed over the links between two groups, or within one: their number, the `align` score, its excess
# over what the two melodies usually score, the square of that, nearness by rank, and the strength of the
# paths through a third melody.
COUNT, SCORE, EXCESS, SQUARE, RANK, PATHS = range(6)
# What is summed over the melodies of a group: their number, usual score, best score and the log of length.
SIZE, USUAL, BEST, LENGTH = range(4)


@dataclass(frozen=True, eq=False)
class Graph:
    group_of: np.ndarray  # for each melody
    members: np.ndarray  # a row of sums for each group
    within: np.ndarray  # a row of sums for each group, over the links inside it
    first: np.ndarray  # for each pair of linked groups: the lower
    second: np.ndarray  # the higher
    between: np.ndarray  # a row of sums over their links
    peak: np.ndarray  # and their highest score

    def __len__(self) -> int:
        return len(self.members)

    def merged(self, into: np.ndarray) -> "Graph":
        """`into` gives each group's new number. The new numbers run from 0 with no gaps."""
        size = int(into.max(initial=-1)) + 1
        first, second = into[self.first], into[self.second]
        inside = first == second
        within = summed(into, self.within, size) + summed(first[inside], self.between[inside], size)
        outside = np.flatnonzero(~inside)
        order, starts, first, second = _by_pair(first[outside], second[outside], size)
        between = np.add.reduceat(self.between[outside[order]], starts)
        peak = np.maximum.reduceat(self.peak[outside[order]], starts)
        members = summed(into, self.members, size)
        return Graph(into[self.group_of], members, within, first, second, between, peak)

    def only(self, pairs: np.ndarray) -> "Graph":
        """With these of its pairs alone."""
        kept = {name: getattr(self, name)[pairs] for name in ("first", "second", "between", "peak")}
        return replace(self, **kept)


def link_graph(neighbours: Neighbours, lengths: np.ndarray) -> Graph:
    """`lengths` are the melodies' numbers of notes."""
    size, listed = len(lengths), neighbours.melodies != ABSENT
    last = listed.shape[1] - 1 - listed[:, ::-1].argmax(1)
    usual = neighbours.scores[np.arange(size), last].clip(max=_MOST_USUAL)
    ours, places = np.nonzero(listed[:, :LINKED])
    order, starts, first, second = _by_pair(ours, neighbours.melodies[ours, places], size)
    scores = np.maximum.reduceat(neighbours.scores[ours, places][order], starts)
    # Where only one of the two lists the other, the second rank is taken to be twice the last.
    ranks = np.multiply.reduceat((places[order] + np.float32(1)) / (2 * LINKED), starts) * (2 * LINKED) ** 2
    excess = (scores - (usual[first] + usual[second]) / 2).clip(0)
    paths = _paths(neighbours, usual, first, second)
    between = np.column_stack([np.ones_like(scores), scores, excess, excess**2, ranks**-0.75, paths])
    members = np.column_stack([np.ones(size), usual, neighbours.scores[:, 0], np.log(lengths.clip(1))])
    within = np.zeros((size, between.shape[1]), np.float32)
    between, members = between.astype(np.float32), members.astype(np.float32)
    return Graph(np.arange(size), members, within, first, second, between, scores)


def _paths(neighbours: Neighbours, usual: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For these pairs, the chance that two steps of a random walk lead from one to the other, or back."""
    if not len(first):
        return np.zeros(0)
    ours, places = np.nonzero(neighbours.melodies[:, :_WALKED] != ABSENT)
    theirs = neighbours.melodies[ours, places]
    weights = (neighbours.scores[ours, places] - (usual[ours] + usual[theirs]) / 2).clip(0) ** 3
    weights = weights / (np.bincount(ours, weights)[ours] + _STAYING)
    steps = csr_array((weights, (ours, theirs)), (len(usual),) * 2)
    walks = steps @ steps
    return (walks + walks.T)[first, second]


def summed(groups: np.ndarray, rows: np.ndarray, size: int) -> np.ndarray:
    """For each of `size` groups, the sum of its rows."""
    return np.array([np.bincount(groups, column, size) for column in rows.T], np.float32).T


def _by_pair(ours: np.ndarray, theirs: np.ndarray, size: int) -> tuple[np.ndarray, ...]:
    """An order that brings equal pairs together, where each pair starts in it, and its lower and higher."""
    keys = np.minimum(ours, theirs).astype(np.int64) * size + np.maximum(ours, theirs)
    order = np.argsort(keys)
    keys = keys[order]
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    return order, starts, *np.divmod(keys[starts], size)
