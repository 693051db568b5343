"""Browsing motifs in notation, and their import and export."""

from functools import partial
from itertools import groupby
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from annotations.motifs.exporting import motifs_table
from annotations.motifs.importing import KIND
from annotations.motifs.occurrences import count_by_norm, excerpts_of, occurrences_in
from annotations.results.pages.filters import frame
from annotations.results.selection import closed_source
from corpus.history.pages.meanwhile import explains_what_is_gone
from corpus.importing.upload_reports import uploads_of
from corpus.melodies.incipits import norm_incipits
from corpus.melodies.search import search_norms
from corpus.models import MelodyVersion, Norm
from groundwork.pages import requested_download, requested_page, route
from groundwork.pages.downloads import Costly
from groundwork.roles import CURATOR, RESEARCHER, SignedInRequest
from groundwork.tables.table import Table
from groundwork.text import query_words

MOTIFS_SHOWN = 5
OCCURRENCES_SHOWN = 12
NORMS_SHOWN = 50
IMPORTS_SHOWN = 10


@route("results/motifs/", "motifs", RESEARCHER, CURATOR)
def overview(request: SignedInRequest) -> HttpResponse:
    imported, linked = count_by_norm()
    norms = search_norms(Norm.objects.filter(pk__in={*imported, *linked} - {None}), request.GET.get("q", ""))
    rows = [(name, imported[pk], linked[pk], pk) for pk, name in norms.values_list("pk", "name")]

    def counts(shown: Any) -> Table:
        return Table(("norm", "imported", "linked by raters"), [row[:3] for row in shown], "Motifs per norm")

    everything = Costly(motifs_table, lambda: sum(imported.values()) + 2 * sum(linked.values()), 500)
    if download := requested_download(request, {"motifs": everything, "motif-counts": partial(counts, rows)}):
        return download
    page = requested_page(request, rows, NORMS_SHOWN)
    context = frame(request, closed_source(), "motifs") | {
        "uploads": uploads_of(KIND.name)[:IMPORTS_SHOWN],
        "has_motifs": bool(imported or linked),
        "unclassified": imported[None] + linked[None],
        "page": page,
        "counts": counts(page),
        "incipits": norm_incipits(row[0] for row in page),
        "links": {(index, "norm"): reverse("norm-motifs", args=[row[3]]) for index, row in enumerate(page)},
    }
    return render(request, "annotations/motifs/overview.html", context)


@route("norms/<int:pk>/motifs/", "norm-motifs", RESEARCHER, CURATOR)
@explains_what_is_gone
def of_norm(request: SignedInRequest, pk: int) -> HttpResponse:
    norm, query = get_object_or_404(Norm, pk=pk), request.GET
    if download := requested_download(request, {"motifs": partial(motifs_table, norm)}, prefix=norm.name):
        return download
    words = query_words(query.get("q", "").casefold())
    texts = ((one, "\n".join([*one[:4], one.description]).casefold()) for one in occurrences_in(norm))
    found = sorted(
        (one for one, text in texts if all(word in text for word in words)),
        key=lambda one: (one[:3], one.melody != norm.reference_id, one),
    )
    motifs = [list(same) for _, same in groupby(found, lambda one: one[:3])]
    wanted = query.get("motif"), query.get("by", ""), query.get("round", "")
    if only := next((motif for motif in motifs if motif[0][:3] == wanted), None):
        page = requested_page(request, only, OCCURRENCES_SHOWN)
        shown = [(only, list(page))]
    else:
        page = requested_page(request, sorted(motifs, key=len, reverse=True), MOTIFS_SHOWN)
        shown = [(motif, [motif[0], *motif[1:][-1:]]) for motif in page]
    examples = [one for _, some in shown for one in some]
    versions = MelodyVersion.objects.in_bulk({one.version for one in examples})
    excerpts = iter(excerpts_of([(versions[one.version], 0, one.first, one.last) for one in examples]))
    cards = [
        {
            "motif": motif[0],
            "count": len(motif),
            "melodies": len({one.melody for one in motif}),
            "examples": [(one, next(excerpts)) for one in some],
        }
        for motif, some in shown
    ]
    return render(
        request, "annotations/motifs/norm.html", {"norm": norm, "cards": cards, "page": page, "only": only}
    )
