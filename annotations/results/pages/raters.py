"""Checking a closed round's raters, and leaving some out of its results."""

from dataclasses import replace
from math import inf

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotations.models import Round
from annotations.results import exclusions
from annotations.results.block import Row, records
from annotations.results.blocks import checks_shown
from annotations.results.computed import result_table
from annotations.results.selection import Selection, closed_source
from annotations.rounds.closed_rounds import may_change
from annotations.statistics.screening import trial_table
from groundwork.pages import requested_download, requested_page, route, shown_as_message, tell
from groundwork.roles import CURATOR, RESEARCHER, SignedInRequest
from groundwork.tables.cells import display, heading

# By its name in the address: what comes first, and how to sort for it.
ORDERS = {
    "catch": ("Most catch trials failed", lambda row: row["catch_passed"] - row["catch_trials"]),
    "correlation": ("Lowest correlation", lambda row: row["correlation"]),
    "repeats": ("Largest difference on repeats", lambda row: -(row["repeat_difference"] or 0)),
    "speed": ("Fastest", lambda row: row["median_seconds"]),
    "out": ("Left out", lambda row: row["left_out"] == "no"),
    "name": ("By name", lambda row: row["rater"].casefold()),
}


@route("results/closed/<int:pk>/raters/", "closed-round-raters", RESEARCHER, CURATOR)
def checks(request: SignedInRequest, pk: int) -> HttpResponse:
    round_, source = get_object_or_404(Round.objects.ended(), pk=pk), closed_source().only([pk])
    table, rater = result_table(Selection(source), "rater-checks"), request.GET.get("rater", "")
    offers = {"rater-checks": table}
    if rater:
        trials = trial_table(Selection(source, raters=(rater,)).ratings)
        offers["trials"] = replace(trials, title=f"What {rater} submitted")
    if download := requested_download(request, offers, prefix=round_.name):
        return download
    everyone, text = records(table), request.GET.get("q", "").strip().casefold()
    columns = [name for name in checks_shown(everyone) if name not in ("round", "rater", "left_out")]
    order = request.GET["order"] if request.GET.get("order") in ORDERS else "catch"
    rows = [row for row in everyone if text in row["rater"].casefold() and rater in ("", row["rater"])]
    page = requested_page(request, sorted(rows, key=lambda row: _place(row, order)), 100)
    history = round_.exclusions.select_related("rater", "by", "taken_back_by")
    context = {
        **{"round": round_, "rater": rater, "trials": offers.get("trials"), "page": page, "order": order},
        "may_change": may_change(request.user, round_) and not round_.withdrawn,
        "anyone_counts": any(row["left_out"] == "no" for row in page),
        "orders": [(name, label) for name, (label, _) in ORDERS.items()],
        "headings": list(map(heading, columns)),
        "rows": [(row, [display(row[name], table.decimals) for name in columns]) for row in page],
        "notes": table.notes,
        "exclusions": history.filter(rater__username=rater) if rater else history,
    }
    return render(request, "annotations/results/raters.html", context)


def _place(row: Row, order: str) -> list[float | str]:
    keys = (ORDERS[name][1](row) for name in (order, "correlation"))
    return [inf if key is None else key for key in keys]


@route(
    "results/closed/<int:pk>/raters/change/", "closed-round-raters-change", RESEARCHER, CURATOR, method="POST"
)
def change(request: SignedInRequest, pk: int) -> HttpResponse:
    round_, sent, by = get_object_or_404(Round.objects.ended(), pk=pk), request.POST, request.user
    with shown_as_message(request):
        if names := sent.getlist("bring_back"):
            effects = exclusions.bring_raters_back(round_, names, by=by)
        else:
            effects = exclusions.leave_raters_out(
                round_, sent.getlist("rater"), sent.get("reason", ""), by=by
            )
        tell(request, effects)
    back = redirect("closed-round-raters", pk)
    back["Location"] += f"?{request.GET.urlencode()}".rstrip("?")
    return back
