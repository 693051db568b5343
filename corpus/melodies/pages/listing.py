"""The list of melodies."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from corpus.melodies.api.melodies import MelodyFilters, MelodyQuery
from corpus.melodies.filter_wording import filter_query
from corpus.melodies.incipits import version_incipits
from corpus.melodies.listing import (
    ListedMelody,
    count_melodies,
    ids_between,
    melodies_table,
    melody_rows,
    ordered_ids,
)
from corpus.melodies.pages.columns import field_cells, list_columns
from corpus.melodies.search import select_melodies
from corpus.models import Field, MelodyRecord, Norm
from groundwork.pages import id_in, requested_download, requested_filters, requested_page, route
from groundwork.pages.downloads import Costly
from groundwork.roles import CURATOR, RESEARCHER, SignedInRequest

PAGE_SIZE = 50
MOST_FOUND = 1000  # counting all that a common word finds would take ten times as long
TABS: dict[str | None, tuple[str, dict[str, Any]]] = {
    None: ("All", {}),
    "unclassified": ("Unclassified", {"unclassified": True}),
    "proposed": ("Lines to confirm", {"lines_proposed": True}),
    "guessed": ("Barring to confirm", {"barring_guessed": True}),
    "duplicates": ("Exact duplicates", {"duplicates": True}),
    "archived": ("Archived", {"archived": True}),
}


def listed_melodies(request: HttpRequest) -> QuerySet[MelodyRecord]:
    """All that the list shows at an address with this query, on all of its pages."""
    return select_melodies(**requested_filters(request, MelodyFilters) | TABS[_tab(request)][1])


def _tab(request: HttpRequest) -> str | None:
    return request.GET.get("show") if request.GET.get("show") in TABS else None


@route("melodies/", "melodies", CURATOR, RESEARCHER)
def melody_list(request: SignedInRequest) -> HttpResponse:
    if (pk := id_in(request.GET.get("norm", ""))) is not None and not Norm.objects.filter(pk=pk).exists():
        return redirect("norm", pk)  # which says what became of it
    show, asked = _tab(request), requested_filters(request, MelodyQuery)
    sort, filters = asked.pop("sort", None), asked | TABS[show][1]
    table = Costly(
        lambda: melodies_table(ordered_ids(sort, **filters)), lambda: count_melodies(**filters), 500
    )
    if download := requested_download(request, {"melodies": table}):
        return download
    is_cut = filters["q"] or show in ("proposed", "guessed", "duplicates")
    found = ids_between(0, MOST_FOUND + 1, sort, **filters) if is_cut else None
    count = count_melodies(**filters) if found is None else len(found)
    page = requested_page(request, range(count if found is None else min(count, MOST_FOUND)), PAGE_SIZE)
    start, stop = (page.number - 1) * PAGE_SIZE, page.end_index()
    ids = ids_between(start, stop, sort, **filters) if found is None else found[start:stop]
    columns = list_columns(request, filters, sort)
    fields = [one.shows for one in columns.shown if isinstance(one.shows, Field)]
    rows = melody_rows(ids, fields)
    context = {
        "page": page,
        "more": count > page.paginator.count,
        "rows": _described(rows, fields),
        "columns": columns,
        "has": {column.shows: True for column in columns.shown},
        "filters": asked,
        "group": filter_query(filters) if show in (None, "unclassified") else "",
        "norm": filters.get("norm"),
        "show": show or "",
        "selections": [(name, label) for name, (label, _) in TABS.items()],
    }
    return render(request, "corpus/melodies/melodies.html", context)


def _described(rows: Sequence[ListedMelody], fields: Sequence[Field]) -> list[dict[str, Any]]:
    alike = MelodyRecord.objects.filter(
        current__fingerprint__in={r.fingerprint for r in rows}, archived=False
    )
    counts = dict(alike.values_list("current__fingerprint").annotate(count=Count("*")))
    incipits = version_incipits(row.version_id for row in rows)
    return [
        row._asdict()
        | {
            "is_reference": row.is_reference,
            "duplicated": counts.get(row.fingerprint, 0) > (not row.archived),
            "incipit": incipits[row.version_id],
            "cells": field_cells(row, fields),
        }
        for row in rows
    ]
