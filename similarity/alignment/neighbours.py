"""Each melody's nearest melodies by `align`: all that `family` needs to know of a collection."""

from dataclasses import dataclass

import numpy as np

NEAREST, FURTHER = 64, 32
ABSENT = -1
_STEPS = 2**15  # scores are kept in this many steps from 0 to 1
_SCORE, _ROW = 23, 39  # where these begin among the bits of a sort key
_MELODY = 2**_SCORE - 1


@dataclass(frozen=True, eq=False)
class Neighbours:
    """A row for each melody, best first. Where a row is not full, it ends in `ABSENT` with a score of 0."""

    melodies: np.ndarray
    scores: np.ndarray

    @classmethod
    def empty(cls, size: int) -> "Neighbours":
        return cls(np.full((size, NEAREST), ABSENT, np.int32), np.zeros((size, NEAREST), np.float32))

    def around(self, query: int) -> tuple[np.ndarray, "Neighbours"]:
        """The query, its neighbours and the melodies that these lead to, and the rows of them all."""
        row = self.melodies[query]
        nodes = np.concatenate([[query], row[row != ABSENT]])
        nodes = np.concatenate([nodes, self.rows(nodes).further(nodes)])
        return nodes, self.rows(nodes)

    def rows(self, places: np.ndarray) -> "Neighbours":
        return Neighbours(self.melodies[places], self.scores[places])

    def further(self, nodes: np.ndarray) -> np.ndarray:
        """From the rows of a query and its neighbours: the others that these lead to most strongly."""
        above = self.scores - self.scores[:, -1:]
        strength = (above[0, np.isin(self.melodies[0], nodes), None] * above[1:]) ** 2
        reached, place = np.unique(self.melodies[1:], return_inverse=True)
        totals = np.bincount(place.ravel(), strength.ravel())
        new = ~np.isin(reached, [ABSENT, *nodes.tolist()])
        return reached[new][np.argsort(-totals[new], kind="stable")[:FURTHER]]

    def offer(self, ours: np.ndarray, theirs: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """Enters each of `theirs` in the row of the same place in `ours`, if it is near enough.

        Returns the rows that were offered something near enough.
        """
        near = np.flatnonzero((scores >= self.scores[ours, -1] - 0.5 / _STEPS) & (ours != theirs))
        near = near[(self.melodies[ours[near]] != theirs[near, None]).all(1)]
        rows, place = np.unique(ours[near], return_inverse=True)
        # One number sorts by row, then by falling score, then by melody, so the order of offers is no matter.
        theirs = np.concatenate([theirs[near], self.melodies[rows].ravel()])
        scores = np.concatenate([scores[near], self.scores[rows].ravel()])
        place = np.concatenate([place, np.repeat(np.arange(len(rows)), NEAREST)])
        keys = (
            place << _ROW | (_STEPS - np.rint(scores * _STEPS).astype(np.int64)) << _SCORE | theirs & _MELODY
        )
        keys.sort()
        best = keys[np.searchsorted(keys, np.arange(len(rows)) << _ROW)[:, None] + np.arange(NEAREST)]
        self.melodies[rows] = np.where(best & _MELODY == _MELODY, ABSENT, best & _MELODY)
        self.scores[rows] = 1 - (best >> _SCORE & 2 * _STEPS - 1) / _STEPS
        return rows

    def offer_best(self, ours: np.ndarray, theirs: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """As `offer`, from a matrix with a row for each of `ours` and a column for each of `theirs`."""
        least = self.scores[ours, -1]
        if len(theirs) > NEAREST and (open_rows := least == 0).any():
            least[open_rows] = np.partition(scores[open_rows], -NEAREST - 1)[:, -NEAREST - 1] - 1 / _STEPS
        rows, columns = np.nonzero(scores >= least[:, None] - 1 / _STEPS)
        return self.offer(ours[rows], theirs[columns], scores[rows, columns])
