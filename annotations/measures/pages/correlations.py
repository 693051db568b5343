"""Which measure follows which dimension?"""

from urllib.parse import urlencode

import numpy as np
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from annotations.measures.pages.rounds import closed_round
from annotations.measures.scores import Scoring, correlations_in, made_of_scores, scoring_of
from annotations.results import sizes
from annotations.scheme import OVERALL
from annotations.statistics.correlations import Correlation, best_first, ranking_table
from annotations.statistics.pooling import pooling_notes
from annotations.statistics.ratings import Compared, scope_label
from annotations.statistics.scored import Scored
from groundwork.charts.heat import heat_map
from groundwork.charts.points import Estimate, dots_and_intervals, scatter
from groundwork.pages import route
from groundwork.pages.downloads import Offer, requested_download
from groundwork.roles import CURATOR, RESEARCHER

MOST_POINTS = 500
CEILING = "the raters’ ceiling"


@route("measures/rounds/<int:pk>/", "measures-round", RESEARCHER, CURATOR, method="GET")
def correlation_page(request: HttpRequest, pk: int) -> HttpResponse:
    round_ = closed_round(pk)
    scoring = scoring_of(round_)
    context: dict[str, object] = {"round": round_}
    if found := correlations_in(scoring)[0]:
        usual = next(scope for scope in (OVERALL, "contour_line", *found) if scope in found)
        dimension = request.GET.get("dimension", usual)
        measure = request.GET.get("measure", "optiP" if found[usual]["optiP"].items else "align")
        if measure not in found.get(dimension, ()):
            raise Http404("This round has no such dimension or measure.")
        offers = _figures(scoring, dimension, measure)
        if download := requested_download(request, offers, prefix=round_.name):
            return download
        context |= offers | {
            "dimensions": {scope: scope_label(scope) for scope in found},
            "measures": list(found[dimension]),
            "dimension": dimension,
            "measure": measure,
            "chosen": found[dimension][measure],
            "most_points": MOST_POINTS,
        }
    return render(request, "annotations/measures/correlations.html", context)


@made_of_scores("charts of correlations", title="Drawing the charts", slow_from=sizes.SLOW, keep=16)
def _figures(scoring: Scoring, dimension: str, measure: str) -> dict[str, Offer]:
    (found, table), scored = correlations_in(scoring), scoring.scored
    names = list(scored.scores)
    links = {
        (row, column): f"?{urlencode({'dimension': scope, 'measure': name})}#detail"
        for row, name in enumerate(names)
        for column, scope in enumerate(found)
    }
    columns = [scope_label(scope) for scope in found]
    values = [[found[scope][name].rho for scope in found] for name in names]
    values.append([_ceiling(by_measure) for by_measure in found.values()])
    label, ranked = scope_label(dimension), best_first(found[dimension])
    return {
        "correlations": table,
        "ranking": ranking_table(
            found[dimension], f"The measures against {label}", pooling_notes(scored.ratings)
        ),
        "overview": heat_map(
            "Spearman's ρ by measure and dimension",
            [*names, CEILING],
            columns,
            values,
            links=links,
            signed=True,
        ),
        "intervals": dots_and_intervals(
            f"The measures against {label}",
            [
                Estimate(CEILING, _ceiling(found[dimension])),
                *(Estimate(name, *one[:3]) for name, one in ranked),
            ],
            "ρ, with its 95% interval",
        ),
        "scatter": _scatter(scored, dimension, measure),
    }


def _ceiling(by_measure: dict[str, Correlation]) -> float | None:
    """Over all of a dimension's items, which some measures do not score."""
    return max(by_measure.values(), key=lambda one: one.items).ceiling


def _pair_label(compared: Compared) -> str:
    """In a norm, the variant is enough to tell the pair."""
    return compared.variant if compared.norm else f"{compared.reference} and {compared.variant}"


def _scatter(scored: Scored, dimension: str, measure: str) -> str:
    items = scored.ratings.items
    chosen = np.flatnonzero((items.scope == scored.ratings.scopes.index(dimension)) & (items.numeric > 0))
    chosen = np.random.default_rng(0).permutation(chosen)[:MOST_POINTS]
    labels = [
        _pair_label(scored.ratings.comparisons[comparison]) + (f", line {line}" if line else "")
        for comparison, line in zip(items.comparison[chosen], items.variant_line[chosen], strict=True)
    ]
    scores, means = (
        scored.at(scored.item_passages[chosen], measure).tolist(),
        scored.item_means[chosen].tolist(),
    )
    return scatter(
        f"{measure} against {scope_label(dimension)}", scores, means, measure, "Mean rating", labels
    )
