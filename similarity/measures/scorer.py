"""`Scorer`: a measure that has been prepared for one collection of melodies.

Melodies are named by their place in the collection. A higher score is closer, and NaN is undefined.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from corpus.notation.melody import Melody

Melodies = Sequence[Melody]
Indexes = NDArray[np.int64]
Scores = NDArray[np.floating]


class Scorer(ABC):
    """Several threads may score at once, so a scorer does not change once it is made."""

    size: int  # of the collection
    lengths: Indexes | None = None  # of the melodies, if it is quicker to score those of like length together

    @abstractmethod
    def pairs(self, queries: Indexes, targets: Indexes) -> Scores:
        """The score of each query against the target at the same place.

        It is quickest where pairs with the same query follow one another.
        """

    def block(self, queries: Indexes, targets: Indexes | None = None) -> Scores:
        """A row for each query, with its scores against the targets or else against every melody."""
        targets = np.arange(self.size, dtype=np.int64) if targets is None else targets
        scores = self.pairs(np.repeat(queries, len(targets)), np.tile(targets, len(queries)))
        return scores.reshape(len(queries), len(targets))
