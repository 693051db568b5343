"""The closed rounds, for researchers and curators: rename, set aside, withdraw and restore."""

from functools import partial

from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotations.exchange.exporting import EXPORTS
from annotations.models import Round
from annotations.results.pages.filters import frame
from annotations.results.selection import closed_source
from annotations.results.sizes import SLOW, count_ratings
from annotations.rounds import closed_rounds
from annotations.rounds.api.rounds import NameQuery
from groundwork.errors import Refused
from groundwork.pages import (
    requested_download,
    requested_filters,
    requested_page,
    route,
    shown_as_message,
    tell,
)
from groundwork.pages.downloads import Costly
from groundwork.roles import CURATOR, RESEARCHER, SignedInRequest


@route("results/closed/", "closed-rounds", RESEARCHER, CURATOR)
def listing(request: SignedInRequest) -> HttpResponse:
    rounds = Round.objects.ended().filter(**requested_filters(request, NameQuery))
    page = requested_page(
        request, rounds.annotate(size=Count("comparisons")).order_by("withdrawn", "-pk"), 25
    )
    context = frame(request, closed_source(), "closed-rounds") | {"page": page}
    return render(request, "annotations/rounds/closed/list.html", context)


@route("results/closed/<int:pk>/", "closed-round", RESEARCHER, CURATOR)
def detail(request: SignedInRequest, pk: int) -> HttpResponse:
    round_ = get_object_or_404(Round.objects.ended(), pk=pk)
    size = partial(count_ratings, pk, SLOW + 1)
    offers = {name: Costly(partial(export, [round_]), size, SLOW) for name, export in EXPORTS.items()}
    if download := requested_download(request, offers, prefix=round_.name):
        return download
    context = {
        "round": round_,
        "may_change": closed_rounds.may_change(request.user, round_),
        "replacement": closed_rounds.replacement_of(round_),
        "versions": closed_rounds.versions_of(round_).exclude(pk=pk),
        "raters": round_.raters.order_by("username"),
        "changes": round_.changes.select_related("by"),
    }
    return render(request, "annotations/rounds/closed/round.html", context)


@route("results/closed/<int:pk>/change/", "closed-round-change", RESEARCHER, CURATOR, method="POST")
def change(request: SignedInRequest, pk: int) -> HttpResponse:
    round_, sent, by = get_object_or_404(Round.objects.ended(), pk=pk), request.POST, request.user
    with shown_as_message(request):
        match sent.get("action"):
            case "rename":
                effects = closed_rounds.rename_round(
                    round_, sent.get("name", ""), seen=sent.get("seen"), by=by
                )
            case "set-aside" | "bring-back" as action:
                effects = closed_rounds.set_round_aside(round_, action == "set-aside", by=by)
            case "withdraw":
                effects = closed_rounds.withdraw_round(round_, by=by)
            case "restore":
                effects = closed_rounds.restore_round(round_, by=by)
            case _:
                raise Refused("Choose what to do with the round.")
        tell(request, effects)
    return redirect("closed-round", pk)
