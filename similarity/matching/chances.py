"""The chance that two notes correspond, over all alignments of their melodies.

`python -m fitting matches` makes `weights.json` from the Meertens Tune Collections
(Meertens Institute, www.liederenbank.nl/mtc, CC BY-NC-SA 3.0).
"""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from similarity.matching import kernels
from similarity.matching.traits import MODELS, Traits, weight_numbers

WEIGHTS = Path(__file__).with_name("weights.json")
LEAST = 0.01  # smaller chances are dropped
_CELLS = 1500**2  # a larger pair is compared in stretches, so that memory does not grow with the square
_STRETCH, _MARGIN = 500, 750


class Model(NamedTuple):
    traits: int
    odds: np.ndarray
    steps: np.ndarray

    @classmethod
    def of(cls, name: str, weights: np.ndarray) -> "Model":
        """`weights` are logarithms of odds: those of the traits, then those of the steps."""
        odds = np.exp(weights)
        return cls(
            MODELS[name], odds[weight_numbers()[0].clip(max=len(odds) - 1)], odds[-kernels.SHORT - 1 :]
        )

    def cells(self, ours: Traits, theirs: Traits) -> np.ndarray:
        return kernels.match_odds(ours.ours, theirs.theirs, self.traits, self.odds)


Models = Mapping[str, Model]


class LikelyMatches(NamedTuple):
    """Pairs of notes that may correspond, in the order of ours."""

    ours: np.ndarray
    theirs: np.ndarray
    chances: np.ndarray

    def chain(self, count: int) -> np.ndarray:
        """For each of our `count` notes one of theirs, or -1: the rising chain with the most chances."""
        starts, width = np.searchsorted(self.ours, np.arange(count + 1)), int(self.theirs.max(initial=0)) + 1
        return kernels.best_chain(starts, self.theirs, self.chances, np.arange(width), width)


@cache
def fitted_models() -> Models:
    return {
        name: Model.of(name, np.array(own)) for name, own in json.loads(WEIGHTS.read_text("utf-8")).items()
    }


def model_for(ours: Traits, theirs: Traits, models: Models) -> Model:
    return models[min(ours.model, theirs.model, key=MODELS.__getitem__)]


def is_long(ours: Traits, theirs: Traits) -> bool:
    return ours.ours.shape[1] * theirs.ours.shape[1] > _CELLS


def likely_matches(ours: Traits, theirs: Traits, models: Models) -> LikelyMatches:
    model = model_for(ours, theirs, models)
    if not is_long(ours, theirs):
        return LikelyMatches(*kernels.likely_matches(model.cells(ours, theirs), model.steps, LEAST))
    count, pace, parts = ours.ours.shape[1], theirs.ours.shape[1] / ours.ours.shape[1], []
    for start in range(0, count, _STRETCH):
        # Each stretch meets the notes at about the same place in the other melody.
        low, high = max(int(start * pace) - _MARGIN, 0), int((start + _STRETCH) * pace) + _MARGIN
        stretch = ours._replace(ours=ours.ours[:, start : start + _STRETCH].copy())
        cells = model.cells(stretch, theirs._replace(theirs=theirs.theirs[:, low:high].copy()))
        own, other, chances = kernels.likely_matches(cells, model.steps, LEAST)
        parts.append((own + start, other + low, chances))
    return LikelyMatches(*map(np.concatenate, zip(*parts, strict=True)))
