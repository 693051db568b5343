"""The list of melodies."""

from typing import Any

from django.db.models import Exists, F, OuterRef
from django.http import HttpResponse
from django.shortcuts import redirect, render

from corpus.melodies.api.melodies import MelodyFilters
from corpus.melodies.exporting import melodies_table
from corpus.melodies.incipits import melody_incipits
from corpus.melodies.search import select_melodies
from corpus.models import MelodyRecord, Norm
from groundwork.pages import requested_download, requested_filters, requested_page, route
from groundwork.roles import CURATOR, RESEARCHER, SignedInRequest

PAGE_SIZE = 50
MOST_FOUND = 1000  # counting all that a common word finds would take ten times as long
TABS: dict[str | None, tuple[str, dict[str, Any]]] = {
    None: ("All", {}),
    "unclassified": ("Unclassified", {"unclassified": True}),
    "proposed": ("Lines to confirm", {"lines_proposed": True}),
    "duplicates": ("Exact duplicates", {"duplicates": True}),
    "archived": ("Archived", {"archived": True}),
}


@route("melodies/", "melodies", CURATOR, RESEARCHER)
def melody_list(request: SignedInRequest) -> HttpResponse:
    if (pk := request.GET.get("norm", "")[:18]).isdecimal() and not Norm.objects.filter(pk=pk).exists():
        return redirect("norm", int(pk))  # which says what became of it
    show = request.GET.get("show") if request.GET.get("show") in TABS else None
    filters = requested_filters(request, MelodyFilters) | TABS[show][1]
    records = select_melodies(**filters)
    if download := requested_download(request, {"melodies": lambda: melodies_table(records)}):
        return download
    # Paging through ids alone spares the joins for all the rows that are skipped.
    ids = records.values_list("pk", flat=True)
    found = list(ids[: MOST_FOUND + 1]) if filters["q"] or show in ("proposed", "duplicates") else None
    page = requested_page(request, ids if found is None else found[:MOST_FOUND], PAGE_SIZE)
    context = {
        "page": page,
        "more": len(found or ()) > MOST_FOUND,
        "rows": _rows(list(page)),
        "incipits": melody_incipits(page),
        "norm": filters.get("norm"),
        "show": show or "",
        "selections": [(name, label) for name, (label, _) in TABS.items()],
    }
    return render(request, "corpus/melodies/melodies.html", context)


def _rows(ids: list[str]) -> list[dict]:
    twins = MelodyRecord.objects.filter(current__fingerprint=OuterRef("current__fingerprint"), archived=False)
    rows = MelodyRecord.objects.filter(pk__in=ids).values(
        "id",
        "title",
        "norm",
        norm_name=F("norm__name"),
        reference=F("norm__reference"),
        notes=F("current__note_count"),
        lines=F("current__line_count"),
        proposed=F("current__lines_proposed"),
        fingerprint=F("current__fingerprint"),
        duplicated=Exists(twins.exclude(pk=OuterRef("pk"))),
    )
    return sorted(map(dict, rows), key=lambda row: ids.index(row["id"]))
