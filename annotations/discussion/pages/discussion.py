"""The discussion of a closed round: disputed items in notation, with everyone's values and comments.

All the cards of a page are one form. Each of its buttons records all that was changed, and names the passage
to show next.
"""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotations.discussion.consensus import consensus_table, open_to_discussion, record_consensus
from annotations.discussion.pages.cards import FormRow, cards_of
from annotations.discussion.passages import Passages
from annotations.models import Comparison, Consensus, Motif, Round
from annotations.models.consensus import PAIRING
from annotations.motifs.occurrences import Excerpt, excerpts_of
from annotations.results.selection import Selection, closed_source
from annotations.scale import ZERO_TO_TWO
from annotations.statistics.disputes import least_distance
from annotations.statistics.ratings import scope_label, scopes_in
from annotations.statistics.values import text_of
from groundwork.effects import Effects
from groundwork.errors import Refused
from groundwork.pages import requested_download, requested_page, route, tell
from groundwork.roles import ROLES, SignedInRequest


@route("discussion/<int:pk>/", "discussion", *ROLES)
def disputed(request: SignedInRequest, pk: int) -> HttpResponse:
    round_ = open_to_discussion(request.user).filter(pk=pk).first()
    if round_ is None:
        return _unavailable(request)
    if download := requested_download(
        request, {"consensus": lambda: consensus_table([round_])}, prefix=round_.name
    ):
        return download
    refused, also = _record(request, round_)
    passages = Passages.disputed(Selection(closed_source().only([pk]), text=request.GET.get("q", "").strip()))
    if scope := request.GET.get("dimension"):
        passages = passages.in_scope(scope)
    recorded = Consensus.objects.filter(comparison__round=pk).defer("note")
    unsettled = passages.unsettled(recorded)
    scopes = {name: scope_label(name) for name in scopes_in(round_.scheme)}
    context = {
        "round": round_,
        "pairings": int(passages.about_pairing.sum()),
        "disputed": int((~passages.about_pairing).sum()),
        "unsettled": len(unsettled.item),
        "recorded": bool(recorded),
        "least_distance": text_of(distance) if (distance := least_distance(round_.scale)) else None,
        "scopes": ({PAIRING: "pairing of lines"} if round_.per_line else {}) | scopes,
    }
    # A refused row stays in view, though someone else may have settled it.
    wanted = unsettled if "unsettled" in request.GET and not refused else passages
    return _show(request, wanted, 6, refused, also, context)


@route("discussion/comparisons/<int:pk>/", "discussion-comparison", *ROLES)
def one_comparison(request: SignedInRequest, pk: int) -> HttpResponse:
    visible = Comparison.objects.filter(round__in=open_to_discussion(request.user), pk=pk)
    comparison = visible.select_related("round", "reference", "variant").first()
    if comparison is None:
        return _unavailable(request)
    refused, also = _record(request, comparison.round)
    ratings = Selection(closed_source().only([comparison.round_id]), norm=comparison.norm_name).ratings
    context = {"round": comparison.round, "only": comparison, "motifs": _motifs(comparison)}
    return _show(request, Passages.of_comparison(ratings, pk), 12, refused, also, context)


def _unavailable(request: SignedInRequest) -> HttpResponse:
    return render(request, "annotations/discussion/unavailable.html", status=404)


def _motifs(comparison: Comparison) -> list[tuple[Motif, list[Excerpt]]]:
    motifs = (
        Motif.objects.disclosed()
        .filter(assignment__comparison=comparison)
        .select_related("assignment__rater")
    )
    motifs = motifs.order_by("variant_first", "assignment__rater__username", "key")
    excerpts = excerpts_of(
        [
            run
            for motif in motifs
            for run in (
                (comparison.reference, 0, motif.reference_first, motif.reference_last),
                (comparison.variant, comparison.transposition, motif.variant_first, motif.variant_last),
            )
        ]
    )
    return [(motif, excerpts[2 * n : 2 * n + 2]) for n, motif in enumerate(motifs)]


def _record(request: SignedInRequest, round_: Round) -> tuple[list[FormRow], bool]:
    """Record each row that was changed. Returns those that were refused, and whether more was changed."""
    entries = (FormRow.posted(request.POST, name) for name in request.POST.getlist("row"))
    changed = [entry for entry in entries if entry.is_changed]
    comparisons = round_.comparisons.select_related("reference", "variant").in_bulk(
        [e.comparison for e in changed]
    )
    refused, done, also = [], [], list[str]()
    for entry in changed:
        try:
            if entry.comparison not in comparisons:
                raise Refused("The round has no such comparison.")
            effects = record_consensus(
                comparisons[entry.comparison],
                entry.item,
                entry.value,
                entry.note,
                seen=entry.seen,
                by=request.user,
            )
        except Refused as refusal:
            messages.error(request, str(refusal))
            refused.append(entry)
        else:
            done.append(effects.done)
            also += effects.also
    if done:
        said = (
            " ".join(done)
            if len(done) <= 3
            else f"The consensus on {len(done)} items is now as you entered it."
        )
        tell(request, Effects(said, also))
    return refused, bool(also)


def _show(
    request: SignedInRequest,
    passages: Passages,
    per_page: int,
    refused: list[FormRow],
    must_read: bool,
    context: dict[str, Any],
) -> HttpResponse:
    if request.method == "POST" and not refused:
        return _go_on(request, passages, per_page, must_read)
    if refused:
        shown = passages.at(_places(request, "shown"))[:per_page]
    else:
        page = requested_page(request, passages, per_page)
        shown = list(page)
        context |= {
            "page": page,
            "previous": passages.places[page.start_index() - 1 - per_page] if page.has_previous() else None,
            "next": passages.places[page.end_index()] if page.has_next() else None,
        }
    scale = context["round"].scale
    context |= {"cards": cards_of(shown, refused, scale), "is_usual_scale": scale == ZERO_TO_TWO}
    return render(request, "annotations/discussion/discussion.html", context)


def _go_on(request: SignedInRequest, passages: Passages, per_page: int, must_read: bool) -> HttpResponse:
    """To the page that now has the passage asked for, or the one after it: settled ones may have left."""
    place = max(_places(request, "go"), default=0)
    page, position = divmod(
        min(int(passages.places.searchsorted(place)), max(len(passages) - 1, 0)), per_page
    )
    query = request.GET.copy()
    query["page"] = str(page + 1)
    scroll = position and place in passages.places and not must_read
    return redirect(f"{request.path}?{query.urlencode()}" + (f"#passage-{place}" if scroll else "#content"))


def _places(request: SignedInRequest, name: str) -> list[int]:
    return [int(text) for text in request.POST.getlist(name) if text.isdecimal() and len(text) < 10]
