"""A norm's Aligned tab, and its downloads."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.safestring import SafeString
from rest_framework import serializers

from corpus.history.pages.meanwhile import explains_what_is_gone
from corpus.models import Field, Norm
from groundwork.derived import Waiting
from groundwork.pages import requested_download, requested_filters, requested_page, route, shown_as_message
from groundwork.pages.large_downloads import left_to_a_job
from groundwork.pages.responses import file_response
from groundwork.roles import CURATOR, RESEARCHER
from similarity.aligned.api import LabelledQuery
from similarity.aligned.correcting import latest_correction
from similarity.aligned.files import CONSENSUS, FILES, MOST_NOTES_DRAWN, alignment_file
from similarity.aligned.marking import marks_for
from similarity.aligned.selection import NothingAligned, Selection, select_variants
from similarity.aligned.strip import draw_strip
from similarity.synopsis.staves import glyphs
from similarity.synopsis.tables import notes_table, positions_table, replacements_table
from similarity.synopsis.tree import CAUTION
from similarity.synopsis.tree_figure import draw_tree

VARIANTS_ON_A_PAGE = 15
MOST_IN_THE_TREE = 60
MOST_DRAWN_AT_ONCE, MOST_WRITTEN_AT_ONCE = 10, 100  # variants in a file, without a job


class AlignedPageQuery(LabelledQuery):
    column = serializers.IntegerField(min_value=0, default=0)
    # The rows to show in place of a page's. They keep their order while they are being corrected.
    row = serializers.ListField(child=serializers.IntegerField(), default=list, max_length=VARIANTS_ON_A_PAGE)


@route("norms/<int:pk>/aligned/", "norm-aligned", CURATOR, RESEARCHER, method="GET")
@explains_what_is_gone
def norm_aligned(request: HttpRequest, pk: int) -> HttpResponseBase:
    norm, filters = get_object_or_404(Norm, pk=pk), requested_filters(request, AlignedPageQuery)
    sort, label = filters.pop("sort"), filters.pop("label", ())
    column, rows = filters.pop("column"), filters.pop("row")
    context: dict[str, Any] = {"norm": norm, "filters": filters}
    try:
        selection = select_variants(norm, sort, label, **filters)
    except NothingAligned as nothing:
        status = 404 if "download" in request.GET else 200
        return render(request, "similarity/aligned/nothing.html", context | {"why": nothing}, status=status)
    synopsis, page = selection.synopsis, requested_page(request, selection.order, VARIANTS_ON_A_PAGE)
    numbers = {name: row for row, name in enumerate(synopsis.ids)}
    shown = [synopsis.ids[row] for row in dict.fromkeys(rows) if 0 <= row < len(numbers)] or list(page)
    too_many = len(synopsis.notes) > MOST_NOTES_DRAWN
    if download := _download(request, selection, shown if too_many else []):
        return download
    context |= {
        "page": page,
        "strip": draw_strip(selection, shown, column, marks_for(request, norm)),
        "rows": ",".join(str(numbers[name]) for name in shown),
        "glyphs": SafeString(glyphs()),
        "alignment": selection.alignment,
        "correction": latest_correction(norm),
        "replacements": replacements_table(synopsis),
        "too_many": too_many,
        "consensus_files": {name: writer.label for name, writer in CONSENSUS.items()},
        "fields": list(Field.objects.values_list("name", flat=True)),
        "sort": str(sort),
        "labels": [*map(str, label), "", ""][: max(len(label), 2)],
    }
    return render(request, "similarity/aligned/aligned.html", context | _tree(selection, shown))


def _download(request: HttpRequest, selection: Selection, drawn: list[str]) -> HttpResponseBase | None:
    if (name := request.GET.get("download", "")) in FILES:
        is_slow = _is_slow(name, drawn or selection.order, selection)
        if later := left_to_a_job(request, f"{name} of “{selection.norm}”", is_large=is_slow):
            return later
        with shown_as_message(request):
            return file_response(*alignment_file(selection, name, drawn, marks_for(request, selection.norm)))
        query = request.GET.copy()
        del query["download"]
        return redirect(f"{request.path}?{query.urlencode()}")
    offers = {
        "notes": lambda: notes_table(selection.synopsis),
        "positions": lambda: positions_table(selection.synopsis),
        "replacements": lambda: replacements_table(selection.synopsis),
    }
    return requested_download(request, offers, prefix=selection.norm.name, about=selection.order)


def _is_slow(name: str, drawn: Sequence[str], selection: Selection) -> bool:
    if name.endswith(".pdf"):
        return True  # the typesetter takes long to start
    if name == "alignment.svg":
        return len(drawn) > MOST_DRAWN_AT_ONCE
    return len(selection.order) > MOST_WRITTEN_AT_ONCE


def _tree(selection: Selection, shown: list[str]) -> dict[str, Any]:
    try:
        tree = selection.tree
    except Waiting as waiting:
        return {"job": waiting.job}
    if is_cut := len(tree.ids) > MOST_IN_THE_TREE:
        tree = tree.only(shown)
    drawing = draw_tree(tree, selection.labels(tree.ids), branches=110, fonts="system-ui, sans-serif")
    return {"tree": SafeString(drawing), "tree_is_cut": is_cut, "caution": CAUTION}
