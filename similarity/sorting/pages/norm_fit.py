"""How well a norm's melodies fit it."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from corpus.history.pages.meanwhile import explains_what_is_gone
from corpus.melodies.incipits import melody_incipits
from corpus.melodies.search import search_melodies
from corpus.models import MelodyRecord, Norm
from groundwork.derived import Waiting
from groundwork.pages import requested_download, requested_page, route
from groundwork.roles import CURATOR, RESEARCHER
from groundwork.tables.table import Table
from similarity.search.index import index_status
from similarity.sorting.decisions import rejected_for
from similarity.sorting.norm_fit import FITS, MOST_ON_THE_MAP, fit_of, likeness_table, members_of

MEMBERS_ON_A_PAGE = 30
MOST_SINGLED_OUT = 20


@route("norms/<int:pk>/fit/", "norm-fit", CURATOR, RESEARCHER, method="GET")
@explains_what_is_gone
def norm_fit(request: HttpRequest, pk: int) -> HttpResponse:
    norm, index = get_object_or_404(Norm, pk=pk), index_status()
    context: dict[str, Any] = {"norm": norm, "index": index}
    try:
        members, outsiders, drawn = fit_of(norm)
    except Waiting as waiting:
        waiting.context |= context
        raise
    if not members:
        return render(request, "similarity/sorting/fit.html", context)
    for melody in rejected_for(norm, outsiders):
        del outsiders[melody]
    named = MelodyRecord.objects.filter(pk__in=[*outsiders, *(member.melody for member in members)])
    titles = dict(named.values_list("pk", "title"))
    rivals = Norm.objects.in_bulk({member.rival for member in members})
    found = set(search_melodies(named, request.GET.get("q", "")).values_list("pk", flat=True))
    columns = ["melody", "title", "typicality", "confidence", "likeliest_other_norm", "its_confidence"]
    rows = [
        (melody, titles[melody], typicality, confidence, rival and str(rivals.get(rival, "")), its_confidence)
        for melody, typicality, confidence, rival, its_confidence in members
        if melody in found
    ]
    offers: dict[str, Any] = {
        "members": Table(columns, rows),
        "outsiders": Table(
            ["melody", "title", "confidence"], [(m, titles[m], c) for m, c in outsiders.items()]
        ),
        "likeness": lambda: likeness_table(members_of(pk)),
        "map": drawn,
    }
    if download := requested_download(request, offers, prefix=norm.name):
        return download
    misfits = sorted((m for m in members if m.confidence < FITS and members[1:]), key=lambda m: m.confidence)
    newcomers = list(outsiders)[:MOST_SINGLED_OUT]
    records = named.select_related("norm").in_bulk(
        [members[0].melody, *newcomers, *(m.melody for m in misfits[:MOST_SINGLED_OUT])]
    )
    page = requested_page(request, rows, MEMBERS_ON_A_PAGE)
    context |= {
        "count": len(members),
        "typical": records[members[0].melody],
        "typicality": members[0].typicality,
        "reference_rank": next((n for n, m in enumerate(members, 1) if m.melody == norm.reference_id), None),
        "anchor": norm.reference_id or members[0].melody,
        "misfits": [(records[m.melody], m, rivals.get(m.rival)) for m in misfits[:MOST_SINGLED_OUT]],
        "misfit_count": len(misfits),
        "outsiders": [(records[melody], outsiders[melody]) for melody in newcomers],
        "outsider_count": len(outsiders),
        "incipits": melody_incipits([*records, *(row[0] for row in page)]),
        "map": drawn,
        "on_the_map": min(len(members), MOST_ON_THE_MAP),
        "page": page,
        "table": Table(columns, list(page), decimals=2),
        "links": {(n, "melody"): reverse("melody-relatives", args=[row[0]]) for n, row in enumerate(page)},
    }
    return render(request, "similarity/sorting/fit.html", context)
