"""`Measure`, and the decorator that makes one known to commands, pages, exports and the reference."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import cleandoc

import numpy as np

from corpus.notation.melody import Melody
from similarity.measures.scorer import Melodies, Scorer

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

    def __call__(self, reference: Melody, variant: Melody) -> float:
        """The score of one pair, in a collection of just these two."""
        first, second = np.arange(2, dtype=np.int64).reshape(2, 1)
        return float(self.prepare([reference, variant]).pairs(first, second)[0])


MEASURES: dict[str, Measure] = {}


def measure(name: str, *, symmetric: bool = True, contextual: bool = False) -> Callable[[Prepare], Measure]:
    """Register a function from melodies to a `Scorer`. Its docstring is the measure's description."""

    def register(prepare: Prepare) -> Measure:
        if name in MEASURES or not prepare.__doc__:
            raise MeasureError(f"The measure {name} needs a name of its own and a docstring.")
        MEASURES[name] = Measure(name, cleandoc(prepare.__doc__), prepare, symmetric, contextual)
        return MEASURES[name]

    return register


def find_measure(name: str) -> Measure:
    """The measure of this name, in any letter case."""
    for candidate in MEASURES.values():
        if candidate.name.casefold() == name.casefold():
            return candidate
    raise MeasureError(f"There is no measure named {name!r}. Choose from {', '.join(MEASURES)}.")
