"""A melody's nearest relatives, and any two melodies side by side."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from corpus.history.pages.meanwhile import explains_what_is_gone
from corpus.melodies.api.filters import MelodyFilter
from corpus.melodies.pages.melody import record_or_404
from groundwork.pages import requested_download, requested_filters, requested_page, route
from groundwork.roles import CURATOR, RESEARCHER
from similarity.search.index import index_status
from similarity.search.matches import pair_up

MOST_RELATIVES = 60
ON_A_PAGE = 5


@route("melodies/<str:melody_id>/relatives/", "melody-relatives", CURATOR, RESEARCHER, method="GET")
@explains_what_is_gone
def melody_relatives(request: HttpRequest, melody_id: str) -> HttpResponse:
    from similarity.search.tables import ranked_relatives, relatives_table

    record = record_or_404(melody_id)
    filters = requested_filters(request, MelodyFilter)
    index = index_status()
    ranked = ranked_relatives(record, MOST_RELATIVES, indexed=not index.job, **filters)
    if download := requested_download(request, {"relatives": relatives_table(ranked)}, prefix=record.pk):
        return download
    page = requested_page(request, ranked, ON_A_PAGE)
    pairs = pair_up([(record, relative.record) for _, relative in page])
    context = {
        "record": record,
        "page": page,
        "filters": filters,
        "relatives": [
            (rank, relative.score, pair) for (rank, relative), pair in zip(page, pairs, strict=True)
        ],
        "index": index,
    }
    return render(request, "similarity/search/melody.html", context)


@route("melodies/<str:left>/beside/<str:right>/", "melody-pair", CURATOR, RESEARCHER, method="GET")
def melody_pair(request: HttpRequest, left: str, right: str) -> HttpResponse:
    """A part of a page, loaded when someone asks to see it."""
    [pair] = pair_up([(record_or_404(left), record_or_404(right))])
    return render(request, "similarity/search/pair.html", {"pair": pair})
