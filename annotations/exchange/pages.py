"""Raw ratings out of the site and into it."""

from functools import partial
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpResponse
from django.shortcuts import render

from annotations.exchange.designs import AS_USUAL, WITH_QUESTIONS
from annotations.exchange.exporting import EXPORTS, selected_table
from annotations.exchange.importing import KIND
from annotations.models import Assignment, Description, Exclusion, Round
from annotations.results.computed import contents_of
from annotations.results.pages.filters import frame, selection_from
from annotations.results.selection import Selection, closed_source
from corpus.importing.upload_reports import uploads_of
from groundwork.pages import requested_download, route
from groundwork.pages.downloads import Costly
from groundwork.roles import CURATOR, RESEARCHER, SignedInRequest

IMPORTS_SHOWN = 10


def _extras(round_ids: list[int]) -> set[str]:
    """Those of the exports that only some rounds have."""
    rounds = Round.objects.filter(pk__in=round_ids)
    having = {
        "design": ~AS_USUAL,
        "times": Exists(Assignment.objects.filter(comparison__round=OuterRef("pk")).exclude(seconds=None)),
        "left-out": Exists(Exclusion.objects.in_force().filter(round=OuterRef("pk"))),
        "questionnaire": WITH_QUESTIONS,
    }
    return {name for name, condition in having.items() if rounds.filter(condition).exists()}


def _rows(name: str, selection: Selection) -> int:
    """How many have to be read. Only ratings are filtered before that."""
    if name == "ratings":
        return contents_of(selection).size
    rounds = [round_.pk for round_ in selection.source.rounds]
    work = Assignment.objects.filter(comparison__round__in=rounds)
    read: dict[str, QuerySet[Any]] = {
        "forms-and-modes": Description.objects.filter(round__in=rounds),
        "comments": work.exclude(comment=""),
        "times": work.exclude(seconds=None),
    }
    return read[name].count() if name in read else 0


@route("results/exchange/", "results-exchange", RESEARCHER, CURATOR)
def overview(request: SignedInRequest) -> HttpResponse:
    closed = closed_source()
    selection = selection_from(request, closed)
    offers = {
        name: Costly(partial(selected_table, name, selection), partial(_rows, name, selection), 1000)
        for name in EXPORTS
    }
    if download := requested_download(request, offers):
        return download
    context = frame(request, closed, "results-exchange") | {"uploads": uploads_of(KIND.name)[:IMPORTS_SHOWN]}
    context["extras"] = _extras([round_.pk for round_ in selection.source.rounds])
    return render(request, "annotations/exchange/exchange.html", context)
