"""The results of closed rounds, for researchers and curators."""

from functools import partial
from typing import Any

import numpy as np
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import resolve
from django.utils.safestring import SafeString

from annotations.models import Comparison
from annotations.results.block import Block
from annotations.results.blocks import PAGES
from annotations.results.computed import (
    RATER_KINDS,
    blocks_of,
    contents_of,
    items_of,
    ratings_behind,
    result_table,
)
from annotations.results.pages.filters import frame, selection_from
from annotations.results.selection import RoundSelection, Selection, closed_source
from annotations.scale import ZERO_TO_TWO, Scale, ScaleError
from annotations.statistics import categories, items
from annotations.statistics.categories import PAIRS, REASONS, TRIPLES, WIDER_PAIRS
from annotations.statistics.groups import figures
from annotations.statistics.pooling import pooling_notes
from annotations.statistics.ratings import scope_label
from annotations.statistics.tables import TABLES
from annotations.statistics.values import tone_of
from corpus.melodies.incipits import incipits_by_key
from groundwork.derived import derived
from groundwork.pages import requested_download, requested_page, route
from groundwork.pages.downloads import Costly
from groundwork.roles import CURATOR, RESEARCHER

ROWS_SHOWN = 150  # a multiple of three, which keeps the coefficients of one group together
INCIPITS_SHOWN = 50
RATERS_NAMED = 8  # the values of an item with more are folded away
# Each column of an agreement table is the kind of the items behind it.
KINDS = {
    "all": "All items",
    "disputed": "Disputed: the values or the pairings differ",
    "items": "Counted in the agreement table",
    "A": "A: three values equal",
    "PA1": "PA1: two equal, the third 1 away",
    "PA2": "PA2: two equal, the third 2 away",
    "D": "D: three different values",
    "pair_items": "With two or more values",
    "equal": "Two values equal",
    "one_apart": "Two values 1 apart",
    "two_apart": "Two values 2 apart",
    "further_apart": "Two values more than 1 apart",
    "lines": "Of lines that two or more raters paired",
    "same_pairing": "Of lines that all raters paired alike",
    "other_pairing": "Of lines that the raters paired differently",
    "left_out": "Left out",
    **{reason: f"Left out: {words}" for reason, words in REASONS.items()},
    "rated": "With a submitted number",
    "unrated": "With no submitted number",
    "averaged": "Counted in the table of melodies",
    "not_averaged": "Left out of the table of melodies",
}


def tables(request: HttpRequest) -> HttpResponse:
    name = resolve(request.path_info).view_name
    closed = closed_source()
    selection = selection_from(request, closed, name)
    offers: dict[str, Any] = {key: partial(result_table, selection, key) for key in TABLES}
    wanted, _, extension = request.GET.get("download", "").rpartition(".")
    try:
        blocks = [] if wanted in TABLES and extension != "tex" else blocks_of(selection, name)
        for block in blocks:
            chart = Costly(partial(block.draw, block.rows), partial(len, block.rows), 400)
            offers |= {block.name: block.table, block.chart_name: chart}
        if download := requested_download(request, offers, _file_prefix(selection)):
            return download
    except ScaleError as error:
        return _not_pooled(request, closed, name, error)
    scale, scopes, *_ = contents_of(selection)
    context = {
        "name": name,
        "scale": scale,
        "is_zero_to_two": scale == ZERO_TO_TWO,
        "labels": scale.labels != ZERO_TO_TWO.labels and scale.labels_in_order,
        "has_scopes": any(scope != scope_label(scope) for scope in scopes),
        "blocks": [_shown(request, block, selection) for block in blocks],
        "one_rater": len(set(selection.raters)) == 1,
    }
    return render(request, "annotations/results/tables.html", frame(request, closed, name) | context)


@route("results/items/", "results-items", RESEARCHER, CURATOR)
def item_list(request: HttpRequest) -> HttpResponse:
    closed = closed_source()
    selection = selection_from(request, closed, "results-items")
    kind, rater = request.GET.get("kind", "disputed"), request.GET.get("of", "")
    if kind not in KINDS and not (rater and kind in RATER_KINDS):
        raise Http404("There is no such kind of item.")
    try:
        scale = selection.ratings.scale
    except ScaleError as error:
        return _not_pooled(request, closed, "results-items", error)
    kinds = _kinds_on(scale) | {key: label.format(rater) for key, label in RATER_KINDS.items() if rater}
    if kind not in kinds:  # the choice stayed on from a round on another scale
        messages.info(request, f"The scale {scale} has no items of the kind “{KINDS[kind]}”. These are all.")
        kind = "all"
    chosen, ratings = items_of(selection, kind, rater), ratings_behind(selection, kind)
    offers = {"items": Costly(partial(items.item_table, ratings, chosen), partial(len, chosen), 1000)}
    if download := requested_download(request, offers, _file_prefix(selection)):
        return download
    page = requested_page(request, range(len(chosen)), 50)
    listed = list(items.describe(ratings, chosen[list(page)]))
    context = {
        "page": page,
        "items": [
            (item, [(name, value, tone_of(value, scale)) for name, value in item.values.items()], mean)
            for item, mean in zip(listed, figures(ratings.items.mean[chosen[list(page)]]), strict=True)
        ],
        "raters_named": RATERS_NAMED,
        "has_norms": ratings.has_norms,
        "notes": pooling_notes(selection.ratings, ["round"]),
        "kinds": kinds.items(),
        "kind": kind,
        "lines": kind in items.LINE_KINDS and len(np.unique(categories.pairings(ratings).line[chosen])),
    }
    return render(
        request, "annotations/results/items.html", frame(request, closed, "results-items") | context
    )


def _kinds_on(scale: Scale) -> dict[str, str]:
    own = {0: (), 3: (*TRIPLES, *PAIRS)}.get(len(scale.points), WIDER_PAIRS)
    others = {*TRIPLES, *PAIRS, *WIDER_PAIRS} - {*own}
    kinds = {kind: label for kind, label in KINDS.items() if kind not in others}
    return kinds if "A" in kinds else kinds | {"disputed": "Disputed"}


def _not_pooled(request: HttpRequest, closed: RoundSelection, tab: str, error: ScaleError) -> HttpResponse:
    context = frame(request, closed, tab) | {"not_pooled": str(error)}
    return render(request, "annotations/results/base.html", context)


def _file_prefix(selection: Selection) -> str:
    rounds = selection.source.rounds
    return rounds[0].name[:40] if len(rounds) == 1 else ""


def _shown(request: HttpRequest, block: Block, selection: Selection) -> dict[str, Any]:
    """Each table of a page is paged by itself, and its chart has the same rows."""
    key = f"page-{block.name}"
    has_music = block.name == "melodies"
    size = min(ROWS_SHOWN, INCIPITS_SHOWN) if has_music else ROWS_SHOWN
    page = Paginator(range(len(block.rows)), size).get_page(request.GET.get(key))
    start, stop = (page.number - 1) * size, page.number * size
    melodies = tuple(row["melody"] for row in block.rows[start:stop]) if has_music else ()

    def address(number: int) -> str:
        query = request.GET.copy()
        query[key] = str(number)
        return f"?{query.urlencode()}#table-{block.name}"

    return {
        "block": block,
        "part": block.part(start, stop),
        "incipits": _rated_incipits(selection.source, melodies) if melodies else None,
        "page": page,
        "previous": page.has_previous() and address(page.number - 1),
        "next": page.has_next() and address(page.number + 1),
    }


@derived(keep=16)
def _rated_incipits(source: RoundSelection, melodies: tuple[str, ...]) -> dict[str, SafeString]:
    """As they were rated, in the latest of these rounds, whatever has been corrected since."""
    rated = Comparison.objects.filter(
        round__in=[one.pk for one in source.rounds], variant__record__in=melodies
    )
    return incipits_by_key(rated.order_by("round").values_list("variant__record", "variant").distinct())


for _name in PAGES:
    route(f"{_name.replace('-', '/')}/", _name, RESEARCHER, CURATOR)(tables)
