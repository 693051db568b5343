"""The results of closed rounds, for researchers and curators. The filters are in the address."""

from functools import cache, lru_cache, partial
from typing import Any
from urllib.parse import urlencode

import numpy as np
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path, reverse

from annotations.domain.results import Selection, Source, closed_source
from annotations.statistics import items
from annotations.statistics.blocks import PAGES, ROWS_SHOWN, Block
from annotations.statistics.ratings import SCOPE_LABELS, SCOPES, Integers
from annotations.statistics.tables import TABLES
from corpus.downloads import requested_download
from corpus.paging import requested_page
from corpus.roles import CURATOR, RESEARCHER, role_required

TABS = {name: label for name, (label, _) in PAGES.items()} | {
    "results-items": "Items",
    "motifs": "Motifs",
    "results-exchange": "Export and import",
    "publication": "Publication",
}
_APART = {"lower": -1, "higher": 1}


def selection_from(request: HttpRequest, closed: Source) -> Selection:
    query, known = request.GET, {str(round_.pk) for round_ in closed.rounds}
    if not known.issuperset(rounds := query.getlist("round")):
        raise Http404("There is no such closed round. Results appear when a round is closed.")
    return Selection(
        closed.only(map(int, rounds)) if rounds else closed,
        query.get("norm", ""),
        query.get("q", "").strip(),
        tuple(query.getlist("dimension")),
        tuple(query.getlist("rater")),
    )


def frame(request: HttpRequest, closed: Source, current: str) -> dict[str, Any]:
    """The tabs and the filter form."""
    query = request.GET
    kept = urlencode(
        [
            (key, value)
            for key in ("round", "norm", "q", "dimension", "rater")
            for value in query.getlist(key)
            if value
        ]
    )
    dimensions, raters = _choices(closed)
    choices = {
        "round": [(str(pk), name) for pk, name, _ in closed.rounds],
        "dimension": dimensions,
        "rater": raters,
    }
    return {
        "title": TABS[current],
        "tabs": [
            (f"{reverse(name)}?{kept}".rstrip("?"), label, name == current) for name, label in TABS.items()
        ],
        "has_rounds": bool(closed.rounds),
        "is_filtered": bool(kept),
        "filters": [
            {
                "name": key,
                "options": options,
                "chosen": [label for value, label in options if value in chosen],
                "values": chosen,
            }
            for key, options in choices.items()
            for chosen in [query.getlist(key)]
        ],
    }


@role_required(RESEARCHER, CURATOR)
def tables(request: HttpRequest, name: str) -> HttpResponse:
    closed = closed_source()
    selection = selection_from(request, closed)
    offers: dict[str, Any] = {key: partial(_table, key, selection) for key in TABLES}
    if request.GET.get("download", "").rpartition(".")[0] not in offers:
        blocks = _blocks(name, selection, "round" in request.GET)
        offers |= {block.name: block.table for block in blocks} | {
            block.chart_name: block.chart for block in blocks
        }
    if download := requested_download(request, offers):
        return download
    context = frame(request, closed, name) | {"name": name, "blocks": blocks, "limit": ROWS_SHOWN}
    return render(request, "annotations/results/tables.html", context)


@role_required(RESEARCHER, CURATOR)
def item_list(request: HttpRequest) -> HttpResponse:
    closed = closed_source()
    selection, kind, rater = (
        selection_from(request, closed),
        request.GET.get("kind", "disputed"),
        request.GET.get("of", ""),
    )
    kinds = items.KINDS | (
        {side: f"Rated {side} by {rater} than by the others" for side in _APART} if rater else {}
    )
    if kind not in kinds:
        raise Http404("There is no such kind of item.")
    ratings, chosen = selection.ratings, _chosen(selection, kind, rater)
    if download := requested_download(request, {"items": partial(items.item_table, ratings, chosen)}):
        return download
    page = requested_page(request, range(len(chosen)), 50)
    listed = list(items.describe(ratings, chosen[list(page)]))
    context = {
        "page": page,
        "items": [(item, item.values.items()) for item in listed],
        "kinds": kinds.items(),
        "kind": kind,
        "several_rounds": len(selection.source.rounds) > 1,
    }
    return render(
        request, "annotations/results/items.html", frame(request, closed, "results-items") | context
    )


def _table(name: str, selection: Selection) -> Any:
    return TABLES[name](selection.ratings)


@lru_cache(maxsize=4)
def _choices(closed: Source) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    ratings = Selection(closed).ratings
    scopes = [SCOPES[scope] for scope in np.unique(ratings.items.scope)]
    return [(scope, SCOPE_LABELS[scope]) for scope in scopes], [(name, name) for name in ratings.raters]


@lru_cache(maxsize=16)
def _chosen(selection: Selection, kind: str, rater: str) -> Integers:
    ratings = selection.ratings
    which = (
        items.items_where_apart(ratings, rater, _APART[kind])
        if kind in _APART
        else items.items_of_kind(ratings, kind)
    )
    return items.worst_first(ratings, which)


@lru_cache(maxsize=32)
def _blocks(name: str, selection: Selection, names_rounds: bool) -> list[Block]:
    round_ids, page_address = {name: pk for pk, name, _ in selection.source.rounds}, cache(reverse)
    present = {
        "round": list(round_ids.values()) if names_rounds else [],
        "norm": selection.norm,
        "q": selection.text,
        "dimension": selection.dimensions,
        "rater": selection.raters,
    }

    def address(page: str, **more: Any) -> str:
        if "round" in more:
            more["round"] = round_ids[more["round"]]
        return (
            f"{page_address(page)}?{urlencode({k: v for k, v in (present | more).items() if v}, doseq=True)}"
        )

    return PAGES[name][1](selection.ratings, address) if len(selection.ratings) else []


urlpatterns = [
    *(path(f"{name.replace('-', '/')}/", tables, {"name": name}, name) for name in PAGES),
    path("results/items/", item_list, name="results-items"),
]
