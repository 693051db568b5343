"""Hybrid measures: weighted sums of other measures and their products, and the JSON files that hold them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from similarity.measures.comparisons import PairScorer
from similarity.measures.registry import Measure, MeasureError, find_measure
from similarity.measures.scorer import Indexes, Melodies, Scorer, Scores


class Term(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    weight: float
    factors: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]  # measures, which are multiplied


class Formula(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    intercept: float
    terms: Annotated[tuple[Term, ...], msgspec.Meta(min_length=1)]

    @property
    def components(self) -> list[str]:
        return list(dict.fromkeys(name for term in self.terms for name in term.factors))

    def combine(self, scores: Mapping[str, Scores]) -> Scores:
        """The hybrid's scores from those of its components."""
        products = (
            term.weight * np.prod([scores[name] for name in term.factors], axis=0) for term in self.terms
        )
        return sum(products, np.array(self.intercept))

    def prepare(self, melodies: Melodies) -> Scorer:
        scorers = {name: find_measure(name).prepare(melodies) for name in self.components}

        def score(queries: Indexes, targets: Indexes) -> Scores:
            return self.combine({name: scorer.pairs(queries, targets) for name, scorer in scorers.items()})

        return PairScorer(len(melodies), score, np.array(list(map(len, melodies)), np.int64))

    def __str__(self) -> str:
        parts = [f"{term.weight:+.3g} {' × '.join(term.factors)}" for term in self.terms]
        signed = [
            f"{'−' if part[0] == '-' else '+'} {part[1:]}" for part in [*parts, f"{self.intercept:+.3g}"]
        ]
        return " ".join(signed).removeprefix("+ ")


class Hybrid(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A formula with a name: what a hybrid's file holds."""

    name: str
    formula: Formula
    description: str = ""

    def as_measure(self) -> Measure:
        parts = [find_measure(name) for name in self.formula.components]
        return Measure(
            self.name,
            self.description or str(self.formula),
            self.formula.prepare,
            symmetric=all(part.symmetric for part in parts),
            contextual=any(part.contextual for part in parts),
            needs_rhythm=any(part.needs_rhythm for part in parts),
        )

    def to_json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self)) + b"\n"


def load_measure(name_or_path: str | Path) -> Measure:
    """A measure by its name, or the hybrid in a `.json` file."""
    path = Path(name_or_path)
    if path.suffix.lower() != ".json":
        return find_measure(str(name_or_path))
    try:
        return msgspec.json.decode(path.read_bytes().decode("utf-8-sig"), type=Hybrid).as_measure()
    except OSError as error:
        raise MeasureError(f"{path} cannot be read: {error.strerror}.") from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise MeasureError(f"{path} is not a hybrid measure: {error}.") from error
