"""The closed rounds, and a round's comparisons."""

from functools import partial

from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from annotations.measures.api import ItemsQuery
from annotations.measures.scores import scored_round
from annotations.models import Round
from annotations.rounds.api.rounds import NameQuery
from annotations.statistics.ratings import RATED, Integers
from annotations.statistics.scored import (
    Scored,
    rated_comparisons,
    rated_items,
    scored_comparison_table,
    scored_item_table,
)
from groundwork.pages import route
from groundwork.pages.downloads import Costly, requested_download
from groundwork.pages.filters import requested_filters
from groundwork.pages.paging import requested_page
from groundwork.roles import CURATOR, RESEARCHER


def closed_round(pk: int) -> Round:
    """Also one that is set aside or withdrawn, since it is asked for by name. Its pages say so."""
    return get_object_or_404(Round.objects.ended(), pk=pk)


def comparison_links(scored: Scored, chosen: Integers) -> dict[tuple[int, str], str]:
    pks = scored.comparison_pks[chosen].tolist()
    return {(row, "variant"): reverse("measures-comparison", args=[pk]) for row, pk in enumerate(pks)}


@route("measures/", "measures", RESEARCHER, CURATOR, method="GET")
def round_list(request: HttpRequest) -> HttpResponse:
    rounds = Round.objects.counted().filter(**requested_filters(request, NameQuery))
    listed = rounds.annotate(size=Count("comparisons", filter=Q(comparisons__purpose=RATED))).order_by("-pk")
    page = requested_page(request, listed, 50)
    return render(
        request,
        "annotations/measures/rounds.html",
        {"page": page, "set_aside": Round.objects.closed().filter(set_aside=True)},
    )


@route("measures/rounds/<int:pk>/comparisons/", "measures-comparisons", RESEARCHER, CURATOR, method="GET")
def comparison_list(request: HttpRequest, pk: int) -> HttpResponse:
    round_ = closed_round(pk)
    scored = scored_round(round_)
    text = requested_filters(request, ItemsQuery)["q"]
    found = rated_comparisons(scored, text)
    offers = {
        "comparisons": Costly(partial(scored_comparison_table, scored, found), partial(len, found), 2000),
        "items": Costly(
            lambda: scored_item_table(scored, rated_items(scored, text)),
            lambda: len(rated_items(scored, text)),
            500,
        ),
    }
    if download := requested_download(request, offers, prefix=round_.name):
        return download
    page = requested_page(request, range(len(found)), 40)
    shown = found[list(page)]
    context = {
        "round": round_,
        "page": page,
        "table": scored_comparison_table(scored, shown),
        "links": comparison_links(scored, shown),
    }
    return render(request, "annotations/measures/comparisons.html", context)
