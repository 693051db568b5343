"""`Measure`, and the decorator that makes one known to commands, pages, exports and the reference."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from inspect import cleandoc

import numpy as np

from corpus.notation.melody import Melody
from similarity.measures.comparisons import PairScorer
from similarity.measures.scorer import Indexes, Melodies, Scorer, Scores
from similarity.measures.twins import prepare_as_played

Prepare = Callable[[Melodies], Scorer]


class MeasureError(ValueError):
    """A measure that cannot be found or made. The message gives the cause, in words for the user."""


@dataclass(frozen=True)
class Measure:
    name: str
    description: str
    prepare: Prepare
    symmetric: bool = True
    contextual: bool = False  # a pair's score depends on the other melodies of the collection
    needs_rhythm: bool = False  # and so is undefined for a melody that has none

    def __call__(self, reference: Melody, variant: Melody) -> float:
        """The score of one pair, in a collection of just these two."""
        first, second = np.arange(2, dtype=np.int64).reshape(2, 1)
        return float(self.prepare([reference, variant]).pairs(first, second)[0])


MEASURES: dict[str, Measure] = {}


def measure(
    name: str, *, symmetric: bool = True, contextual: bool = False, needs_rhythm: bool = False
) -> Callable[[Prepare], Measure]:
    """Register a function from melodies to a `Scorer`. Its docstring is the measure's description.

    It is given the melodies as they are played, unless it is `contextual`.
    """

    def register(prepare: Prepare) -> Measure:
        if name in MEASURES or not prepare.__doc__:
            raise MeasureError(f"The measure {name} needs a name of its own and a docstring.")
        played = prepare if contextual else partial(prepare_as_played, prepare)
        checked = partial(_prepare_with_rhythm, played) if needs_rhythm else played
        description = cleandoc(prepare.__doc__)
        MEASURES[name] = Measure(name, description, checked, symmetric, contextual, needs_rhythm)
        return MEASURES[name]

    return register


def _prepare_with_rhythm(prepare: Prepare, melodies: Melodies) -> Scorer:
    scorer, has_rhythm = prepare(melodies), np.array([melody.has_rhythm for melody in melodies], bool)

    def score(queries: Indexes, targets: Indexes) -> Scores:
        return np.where(has_rhythm[queries] & has_rhythm[targets], scorer.pairs(queries, targets), np.nan)

    return scorer if has_rhythm.all() else PairScorer(scorer.size, score)


def find_measure(name: str) -> Measure:
    """The measure of this name, in any letter case."""
    for candidate in MEASURES.values():
        if candidate.name.casefold() == name.casefold():
            return candidate
    raise MeasureError(f"There is no measure named {name!r}. Choose from {', '.join(MEASURES)}.")
