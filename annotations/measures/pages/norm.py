"""A norm's rating distributions, beside its optiP scores and its most telling features."""

from contextlib import suppress
from typing import Any

import numpy as np
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from annotations.measures.pages.rounds import comparison_links
from annotations.measures.scores import scored_round
from annotations.models import Comparison, Round
from annotations.results.block import records
from annotations.results.charts import values_chart
from annotations.statistics.distributions import distribution_table
from annotations.statistics.ratings import RATED, scope_label
from annotations.statistics.scored import Scored, passage_key, scored_comparison_table
from corpus.history.pages.meanwhile import explains_what_is_gone
from corpus.models import Norm
from groundwork.charts.points import Estimate, dots_and_intervals
from groundwork.derived import Waiting
from groundwork.pages import route
from groundwork.pages.downloads import Offer, requested_download
from groundwork.roles import CURATOR, RESEARCHER
from similarity.site_features.norms import telling_features


@route("measures/norms/<int:pk>/", "measures-norm", RESEARCHER, CURATOR, method="GET")
@explains_what_is_gone
def norm_page(request: HttpRequest, pk: int) -> HttpResponse:
    norm = get_object_or_404(Norm, pk=pk)
    # A round keeps the name that the norm had then, so a renamed norm is found by its melodies.
    closed = Comparison.objects.filter(round__in=Round.objects.closed(), purpose=RATED).order_by()
    by_name = closed.filter(norm_name=norm.name).values_list("pk", "round")
    members = Q(reference__record__norm=norm, variant__record__norm=norm)
    round_of = dict(by_name.union(closed.filter(members).values_list("pk", "round")))
    rounds = {
        str(round_.pk): round_
        for round_ in Round.objects.filter(pk__in=round_of.values()).order_by("-closed_at", "-pk")
        if not round_.set_aside or str(round_.pk) == request.GET.get("round")
    }
    round_ = rounds.get(request.GET.get("round", next(iter(rounds), "")))
    if round_ is None and "round" in request.GET:
        raise Http404("This norm was in no such closed round.")

    telling = None
    with suppress(Waiting):  # the rest of the page can do without it
        telling = telling_features(norm)
    offers: dict[str, Offer] = {"features": telling.table} if telling else {}
    context: dict[str, Any] = {"norm": norm, "rounds": rounds.values(), "round": round_, "telling": telling}
    if round_:
        scored = scored_round(round_)
        chosen = np.flatnonzero(np.isin(scored.comparison_pks, list(round_of)))
        offers |= _figures(scored, chosen)
        context["links"] = comparison_links(scored, chosen)
    if download := requested_download(request, offers, prefix=norm.name):
        return download
    return render(request, "annotations/measures/norm.html", context | offers)


def _figures(scored: Scored, chosen: np.ndarray) -> dict[str, Offer]:
    distribution = distribution_table(
        scored.ratings.take(np.isin(scored.ratings.comparison, chosen)), ["dimension"]
    )
    scores = scored.at(passage_key(scored.comparison_pks[chosen]), "optiP")
    variants = [scored.ratings.comparisons[index].variant for index in chosen]
    estimates = [
        Estimate(variants[place], scores[place])
        for place in np.lexsort((np.array(variants), np.nan_to_num(scores, nan=-np.inf)))[::-1]
    ]
    return {
        "distribution": distribution,
        "shares": values_chart(
            "Values per dimension",
            scored.ratings.scale,
            lambda row: scope_label(row["dimension"]),
            records(distribution),
        ),
        "comparisons": scored_comparison_table(scored, chosen),
        "optip": dots_and_intervals("optiP against the reference", estimates, "optiP", include=(0, 0.9)),
    }
