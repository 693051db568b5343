"""Fitting a hybrid measure to a closed round's ratings, and saving it."""

from typing import NamedTuple
from unicodedata import normalize

import numpy as np
from django.contrib.auth.models import User

from annotations.measures.scores import Scoring, made_of_scores
from annotations.results import sizes
from annotations.scale import ZERO_TO_TWO
from annotations.statistics.regression import Fit, FitError, fit_hybrid
from annotations.statistics.scored import ITEM_COLUMNS, RATER_PREFIX
from groundwork.effects import Effects
from groundwork.errors import Refused, refusing
from similarity.measures import MEASURES
from similarity.measures.hybrid import Hybrid
from similarity.measures.simile import OPTIP
from similarity.site_measures.hybrids import save_hybrid, saved_hybrids

PREDICTORS = [name for name, measure in MEASURES.items() if not measure.contextual]


class Recipe(NamedTuple):
    dimensions: tuple[str, ...]
    measures: tuple[str, ...]
    products: bool = False


@made_of_scores("what hybrids can use", title="Fitting the hybrid", slow_from=sizes.SLOW)
def ingredients(scoring: Scoring) -> tuple[list[str], list[str]]:
    """The rated scopes, and optiP's components. Melodies with no rhythm have no score by some of those."""
    scored = scoring.scored
    return scored.scopes, [name for name in OPTIP.components if not np.isnan(scored.scores[name]).all()]


@made_of_scores("fitted hybrid", title="Fitting the hybrid", slow_from=sizes.SLOW)
def fit_round(scoring: Scoring, recipe: Recipe) -> Fit:
    with refusing(FitError):
        return fit_hybrid(scoring.scored, recipe.dimensions, recipe.measures, products=recipe.products)


def save_fit(scoring: Scoring, recipe: Recipe, name: str, *, by: User) -> Effects:
    if name.lower() in ITEM_COLUMNS or name.lower().startswith(RATER_PREFIX):
        raise Refused(f"The export of rated items keeps the name {name} for its own columns. Choose another.")
    fit, round_ = fit_round(scoring, recipe), scoring.round
    scale = "" if round_.scale == ZERO_TO_TWO else f", on the scale {round_.scale}"
    opti_p = f", and optiP's is {fit.held_out['optiP']:.3f}" if "optiP" in fit.held_out else ""
    description = (
        f"Fitted to the ratings of {', '.join(recipe.dimensions)} in {round_.name}{scale}. Its error on "
        f"{fit.left_out} left out is {fit.held_out['hybrid']:.3f}{opti_p}."
    )
    hybrid = Hybrid(normalize("NFC", name), fit.formula, description)
    if hybrid in saved_hybrids():
        return Effects(f"{hybrid.name} was already saved with these weights.")
    save_hybrid(hybrid, by=by)
    return Effects(f"{hybrid.name} is saved, and now stands beside the other measures.")
