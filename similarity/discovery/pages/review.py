"""The page on which proposals are reviewed, and the list of rejections. Answers go through the API."""

import json

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render

from corpus.melodies.api.filters import MelodyTableQuery
from corpus.melodies.incipits import melody_incipits
from groundwork.pages import redirect_back, requested_download, requested_filters, requested_page, route, tell
from groundwork.pages.downloads import Costly
from groundwork.roles import CURATOR, SignedInRequest
from groundwork.tables.table import Table
from similarity.discovery import listing
from similarity.discovery.api import ProposalQuery
from similarity.discovery.job import awaited_job, bring_up_to_date
from similarity.discovery.reviewing import reconsider_proposal, rejections
from similarity.models import Kind, Review

IN_A_SITTING = 500
UNDONE_AFTER_A_RELOAD = 50
REJECTIONS_ON_A_PAGE = 50


@route("queue/proposals/", "proposals", CURATOR, method="GET")
def proposals(request: SignedInRequest) -> HttpResponseBase:
    filters = requested_filters(request, ProposalQuery)

    def table() -> Table:
        bring_up_to_date()
        return listing.proposals_table(listing.waiting_ids(**filters))

    if download := requested_download(
        request, {"proposals": Costly(table, lambda: sum(listing.waiting_counts().values()), 1000)}
    ):
        return download
    job, counts = awaited_job(), listing.waiting_counts()
    kind = filters.pop("kind", None) or next((one for one in Kind.values if one in counts), Kind.NEW)
    ids = listing.waiting_ids(kind, **filters)
    reviews = Review.objects.filter(made_by=request.user).order_by("-pk")[:UNDONE_AFTER_A_RELOAD]
    done: dict[int, list[int]] = {}  # for each entry: its proposal, and those that were joined to it
    for entry, proposal in list(reviews.values_list("entry", "proposal"))[::-1]:
        done.setdefault(entry, []).append(proposal)
    state = {
        "proposals": ids[:IN_A_SITTING],
        "count": len(ids),
        "done": [
            {"entry": entry, "proposal": own, "joined": joined} for entry, (own, *joined) in done.items()
        ],
    }
    context = {
        "state": json.dumps(state),
        "job": job,
        "kind": kind,
        "kinds": _kinds(counts),
        "filters": filters,
    }
    return render(request, "similarity/discovery/review.html", context)


@route("queue/proposals/rejected/", "proposals-rejected", CURATOR, method="GET")
def rejected(request: SignedInRequest) -> HttpResponseBase:
    filters = requested_filters(request, MelodyTableQuery)
    ids = listing.with_a_melody(rejections(), **filters)
    if download := requested_download(request, {"rejected-proposals": lambda: listing.rejections_table(ids)}):
        return download
    page = requested_page(request, ids, REJECTIONS_ON_A_PAGE)
    rows = listing.rejection_rows(list(page))
    incipits = melody_incipits(row.melodies[0] for row in rows)
    context = {
        "page": page,
        "rows": [(row, incipits.get(row.melodies[0], "")) for row in rows],
        "kinds": _kinds(listing.waiting_counts()),
        "filters": filters,
    }
    return render(request, "similarity/discovery/rejected.html", context)


@route("queue/proposals/<int:pk>/reconsider/", "proposal-reconsider", CURATOR, method="POST")
def reconsider(request: SignedInRequest, pk: int) -> HttpResponse:
    tell(request, reconsider_proposal(pk, by=request.user))
    return redirect_back(request, "proposals-rejected")


def _kinds(counts: dict[str, int]) -> list[tuple[str, str, int]]:
    return [(kind, str(label), counts.get(kind, 0)) for kind, label in Kind.choices]
