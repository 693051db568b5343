"""A curator's pages for opening, following and closing rounds. They show counts, and never an answer."""

from collections import Counter
from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db.models import Case, Exists, OuterRef, QuerySet, When
from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotations.models import Comparison, Round
from annotations.participants.progress import summary
from annotations.rounds import assignments, draft_state, drafts, stages, steps
from annotations.rounds.api.comparisons import ComparisonFilters, matching
from annotations.rounds.api.rounds import RoundQuery
from annotations.rounds.handover import shortage
from annotations.rounds.pages.forms import RatersForm
from annotations.rounds.pages.gone import with_round
from annotations.rounds.pages.pairs import choices_context, downloads_of
from annotations.rounds.readiness import is_large, readiness_of
from corpus.melodies.incipits import version_incipits
from groundwork.derived import Waiting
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

MOST_LINES = 40  # of a pairing, in the list of comparisons


@route("rounds/", "rounds", CURATOR)
def listing(request: SignedInRequest) -> HttpResponse:
    rounds = Round.objects.filter(**requested_filters(request, RoundQuery)).order_by("-pk")
    page = requested_page(request, rounds, 25)
    rows = assignments.rounds_with_progress(list(page))
    return render(request, "annotations/rounds/list.html", {"page": page, "rows": rows})


@route("rounds/<int:pk>/", "round", CURATOR)
@with_round
def detail(request: SignedInRequest, round_: Round) -> HttpResponse:
    offers = downloads_of(round_) | {"progress": lambda: assignments.progress_table(round_)}
    if download := requested_download(request, offers, prefix=round_.name):
        return download
    context: dict[str, Any] = {"round": round_}
    if (step := steps.latest_step(round_)) and step.is_finished:
        with shown_as_message(request):
            if effects := steps.outcome_of(step, by=request.user):
                tell(request, effects)
        round_.refresh_from_db()
    elif step:
        context["step"] = step
    context |= _draft(round_, "step" in context) if round_.status == Round.Status.DRAFT else _progress(round_)
    context |= _comparisons(request, round_) | choices_context(round_) | summary(round_)
    return render(request, "annotations/rounds/round.html", context)


def _comparisons(request: SignedInRequest, round_: Round) -> dict[str, Any]:
    """The page is chosen first, so that only its comparisons are joined and counted."""
    is_draft, show = round_.status == Round.Status.DRAFT, request.GET.get("show")
    found = (
        assignments.short_of_raters(round_) if show == "short" and not is_draft else round_.comparisons.all()
    )
    found = found.filter(review=None) if show == "unreviewed" and is_draft else found
    found = matching(found, **requested_filters(request, ComparisonFilters))
    page = requested_page(request, found.order_by("pk").values_list("pk", flat=True), 25)
    rows = (_with_reviews if is_draft else assignments.with_rater_counts)(round_).filter(pk__in=list(page))
    rows = rows.select_related("reference", "variant").defer("reference__music", "variant__music")
    page.object_list = list(rows.order_by("pk"))
    return {
        "page": page,
        "incipits": version_incipits(one.variant_id for one in page),
        "pairings": {one.pk: _in_short(one.pairing) for one in page},
    }


def _in_short(pairing: list[int | None]) -> str:
    return " ".join(str(line or "–") for line in pairing[:MOST_LINES]) + " …" * (len(pairing) > MOST_LINES)


def _with_reviews(round_: Round) -> QuerySet[Comparison]:
    earlier = round_.reviews.filter(variant__record=OuterRef("variant__record"))
    same_pair = earlier.filter(reference__record=OuterRef("reference__record"))
    once = Case(When(source=None, then=Exists(earlier)), default=Exists(same_pair))
    return round_.comparisons.select_related("review__by").annotate(once_reviewed=once)


def _draft(round_: Round, is_busy: bool) -> dict[str, Any]:
    job = drafts.latest_preparation(round_)
    context: dict[str, Any] = {
        "raters": round_.raters.order_by("username"),
        "job": job if job and not job.succeeded else None,
        "reviewed": round_.comparisons.exclude(review=None).count(),
    }
    context["is_busy"] = is_busy = is_busy or bool(job and not job.is_finished)
    if is_busy and is_large(round_.pk):
        return context
    try:
        ready = readiness_of(round_)
    except Waiting as waiting:
        return context | {"checking": waiting.job}
    return context | {
        **ready._asdict(),
        "seen": draft_state.draft_stamp(round_, ready.pairs_stamp),
        "obstacles": stages.obstacles(round_, ready.obstacles),
        "unreferenced": draft_state.without_reference(round_.pk).exists(),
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
        if action in ("open", "confirm"):
            if effects := steps.take_step(round_, action, seen=seen, by=by):
                tell(request, effects)
        elif action == "references":
            tell(request, drafts.queue_references(round_, by=by))
        else:
            tell(request, drafts.refresh_draft(round_, by=by))
    return redirect("round", pk)


@route("rounds/<int:pk>/raters/", "round-raters", CURATOR)
@with_round
def change_raters(request: SignedInRequest, round_: Round) -> HttpResponse:
    """GET shows what the same POST will do."""
    form = RatersForm(request.POST if request.method == "POST" else request.GET)
    try:
        if not form.is_valid():
            raise Refused("Choose the raters from the lists.")
        if request.method != "POST":
            plan = assignments.change_raters(round_, **form.cleaned_data, dry_run=True, by=request.user)
            context = {"round": round_, "effects": plan, **form.cleaned_data}
            return render(request, "annotations/rounds/raters.html", context)
        people = {role: person and person.pk for role, person in form.cleaned_data.items()}
        if effects := steps.take_step(
            round_, "raters", **people, seen=request.POST.getlist("seen"), by=request.user
        ):
            tell(request, effects)
    except Refused as refusal:
        messages.error(request, str(refusal))
        if isinstance(refusal, draft_state.Outdated):
            return redirect(request.get_full_path())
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
