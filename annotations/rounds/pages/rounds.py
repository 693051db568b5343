"""A curator's pages for opening, following and closing rounds. They show counts, and never an answer."""

from collections import Counter
from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db.models import Case, Exists, OuterRef, QuerySet, When
from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotations.models import Assignment, Comparison, Round
from annotations.participants.progress import summary
from annotations.rounds import assignments, draft_state, drafts, stages
from annotations.rounds.api.comparisons import ComparisonFilters, matching
from annotations.rounds.api.rounds import RoundQuery
from annotations.rounds.handover import shortage
from annotations.rounds.pages.forms import RatersForm
from annotations.rounds.pages.gone import with_round
from annotations.rounds.pages.pairs import choices_context, downloads_of
from annotations.rounds.wanted import Wanted
from corpus.melodies.incipits import version_incipits
from groundwork.errors import Refused
from groundwork.pages import (
    requested_download,
    requested_filters,
    requested_page,
    route,
    shown_as_message,
    tell,
)
from groundwork.roles import CURATOR, SignedInRequest
from groundwork.wording import some_of


@route("rounds/", "rounds", CURATOR)
def listing(request: SignedInRequest) -> HttpResponse:
    matching = Round.objects.filter(**requested_filters(request, RoundQuery)).order_by("-pk")
    page = requested_page(request, matching, 25)
    work = Assignment.objects.filter(comparison__round__in=list(page), withdrawn=False)
    counts = {row["comparison__round"]: row for row in assignments.progress(work, "comparison__round")}
    rows = [(round_, counts.get(round_.pk)) for round_ in page]
    return render(request, "annotations/rounds/list.html", {"page": page, "rows": rows})


@route("rounds/<int:pk>/", "round", CURATOR)
@with_round
def detail(request: SignedInRequest, round_: Round) -> HttpResponse:
    offers = downloads_of(round_) | {"progress": lambda: assignments.progress_table(round_)}
    if download := requested_download(request, offers, prefix=round_.name):
        return download
    filters = requested_filters(request, ComparisonFilters)
    comparisons = matching(_comparisons(round_, request.GET.get("show")), **filters)
    comparisons = comparisons.select_related("reference", "variant").defer(
        "reference__music", "variant__music"
    )
    page = requested_page(request, comparisons.order_by("pk"), 50)
    context = {"round": round_, "page": page, "incipits": version_incipits(one.variant_id for one in page)}
    wanted = Wanted(round_) if round_.status == Round.Status.DRAFT else None
    context |= (_draft(round_, wanted) if wanted else _progress(round_)) | choices_context(round_, wanted)
    return render(request, "annotations/rounds/round.html", context | summary(round_))


def _comparisons(round_: Round, show: str | None) -> QuerySet[Comparison]:
    if round_.status != Round.Status.DRAFT:
        return (assignments.short_of_raters if show == "short" else assignments.with_rater_counts)(round_)
    earlier = round_.reviews.filter(variant__record=OuterRef("variant__record"))
    same_pair = earlier.filter(reference__record=OuterRef("reference__record"))
    once = Case(When(source=None, then=Exists(earlier)), default=Exists(same_pair))
    comparisons = round_.comparisons.select_related("review__by").annotate(once_reviewed=once)
    return comparisons.filter(review=None) if show == "unreviewed" else comparisons


def _draft(round_: Round, wanted: Wanted) -> dict[str, Any]:
    job = drafts.latest_preparation(round_)
    return {
        "seen": draft_state.draft_stamp(round_, wanted),
        "raters": round_.raters.order_by("username"),
        "job": job if job and not job.succeeded else None,
        "obstacles": stages.obstacles(round_, wanted),
        "unreferenced": draft_state.without_reference(round_.pk).exists(),
        "proposed": draft_state.with_proposed_lines(round_)[:20],
        "guessed": draft_state.with_guessed_barring(round_)[:20],
        "too_long": draft_state.with_too_many_lines(round_)[:20],
        "reviewed": round_.comparisons.exclude(review=None).count(),
    }


def _progress(round_: Round) -> dict[str, Any]:
    context: dict[str, Any] = {"progress": assignments.progress_by_rater(round_)}
    if round_.status == Round.Status.OPEN:
        short = assignments.short_of_raters(round_).count()
        context |= {
            "others": assignments.active_raters().exclude(rounds=round_),
            "shortage": short and shortage(short, assignments.raters_needed(round_)),
            "too_long": some_of(stages.too_long_to_rate(round_)),
            "left_behind": assignments.left_behind(round_).count(),
        }
    return context


@route("rounds/<int:pk>/draft/", "round-draft", CURATOR, method="POST")
@with_round
def act_on_draft(request: SignedInRequest, round_: Round) -> HttpResponse:
    action, seen, by, pk = request.POST.get("action"), request.POST.get("seen"), request.user, round_.pk
    with shown_as_message(request):
        if action == "delete":
            tell(request, drafts.delete_draft(round_, seen=seen, by=by))
            return redirect("rounds")
        if action == "open":
            tell(request, stages.open_round(round_, seen=seen, by=by))
        elif action == "references":
            tell(request, drafts.queue_references(round_, by=by))
        else:
            tell(
                request, drafts.refresh_draft(round_, confirming_lines=action == "confirm", seen=seen, by=by)
            )
    return redirect("round", pk)


@route("rounds/<int:pk>/raters/", "round-raters", CURATOR)
@with_round
def change_raters(request: SignedInRequest, round_: Round) -> HttpResponse:
    """GET shows what the same POST will do."""
    asking = request.method != "POST"
    form = RatersForm(request.GET if asking else request.POST)
    try:
        if not form.is_valid():
            raise Refused("Choose the raters from the lists.")
        effects = assignments.change_raters(
            round_, **form.cleaned_data, dry_run=asking, seen=request.POST.getlist("seen"), by=request.user
        )
    except Refused as refusal:
        messages.error(request, str(refusal))
        if isinstance(refusal, draft_state.Outdated):
            return redirect(request.get_full_path())
    else:
        if asking:
            context = {"round": round_, "effects": effects, **form.cleaned_data}
            return render(request, "annotations/rounds/raters.html", context)
        tell(request, effects)
    return redirect("round", round_.pk)


@route("rounds/<int:pk>/close/", "round-close", CURATOR)
@with_round
def close(request: SignedInRequest, round_: Round) -> HttpResponse:
    if request.method == "POST":
        with shown_as_message(request):
            tell(request, stages.close_round(round_, seen=_seen_unfinished(request), by=request.user))
        return redirect("round-close" if round_.status == Round.Status.OPEN else "round", round_.pk)
    if round_.status != Round.Status.OPEN:
        messages.info(request, "This round is not open, so it cannot be closed.")
        return redirect("round", round_.pk)
    left = assignments.in_round(round_).filter(submitted_at=None)
    submitted = Counter(
        number for _, number in assignments.with_rater_counts(round_).values_list("pk", "submitted")
    )
    context = {
        "round": round_,
        "unfinished": stages.unfinished(round_),
        "submitted": sorted(submitted.items(), reverse=True),
        "has_raters": assignments.in_round(round_).exists(),
        "page": requested_page(
            request, assignments.progress(left, "rater__username", "comparison__norm_name"), 100
        ),
    }
    return render(request, "annotations/rounds/close.html", context | summary(round_))


def _seen_unfinished(request: SignedInRequest) -> stages.Unfinished | None:
    try:
        return stages.Unfinished(*map(int, seen)) if (seen := request.POST.getlist("seen")) else None
    except (TypeError, ValueError) as error:
        raise BadRequest("The form does not say what was unfinished.") from error
