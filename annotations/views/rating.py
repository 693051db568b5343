"""A rater's pages: what is left to do, and the rating page."""

from typing import Any

from django.core.exceptions import BadRequest
from django.db.models import F, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.cache import never_cache

from annotations import criteria
from annotations.answers import MAX_COMMENT, MAX_TRANSPOSITION, form_pattern
from annotations.api.rating import state_of
from annotations.domain.assignments import progress
from annotations.domain.motifs import MAX_NAME
from annotations.domain.rating import assignments_of, unfinished
from annotations.domain.worksheet import Worksheet
from annotations.models import Round
from annotations.scheme import MODE_GROUPS
from corpus.domain.engraving import staves, staves_of
from corpus.notation.melody import Melody
from corpus.notation.rhythm import Meter
from corpus.paging import requested_page
from corpus.roles import RATER, SignedInRequest, role_required


@role_required(RATER)
@never_cache
def home(request: SignedInRequest) -> HttpResponse:
    mine = request.user.assignments.filter(withdrawn=False)
    counts = {row["comparison__round"]: row for row in progress(mine, "comparison__round")}
    resumed = unfinished(request.user)
    resumed = resumed.order_by("comparison__round", *resumed.query.order_by).distinct("comparison__round")
    resume = dict(resumed.values_list("comparison__round", "pk"))
    rounds = [
        {"round": round_, "resume": resume.get(round_.pk), **counts[round_.pk]}
        for round_ in Round.objects.filter(pk__in=counts).order_by("-status", "pk")
    ]
    return render(request, "annotations/rating/home.html", {"rounds": rounds})


@role_required(RATER)
@never_cache
def comparisons(request: SignedInRequest, pk: int) -> HttpResponse:
    mine = assignments_of(request.user).filter(comparison__round=pk, withdrawn=False)
    round_ = get_object_or_404(Round.objects.filter(pk__in=mine.values("comparison__round")))
    mine = mine.order_by("position", "pk")
    if text := request.GET.get("q", "").strip():
        mine = mine.filter(
            Q(comparison__norm_name__icontains=text)
            | Q(comparison__variant__record__id__icontains=text)
            | Q(comparison__variant__record__title__icontains=text)
        )
    page = requested_page(request, list(mine.values_list("pk", flat=True)), 50)
    rows = mine.filter(pk__in=list(page)).values(
        "pk",
        "submitted_at",
        "touched_at",
        norm=F("comparison__norm_name"),
        melody=F("comparison__variant__record"),
        title=F("comparison__variant__record__title"),
    )
    return render(
        request, "annotations/rating/comparisons.html", {"round": round_, "page": page, "rows": rows}
    )


@role_required(RATER)
@never_cache
def rate(request: SignedInRequest, pk: int) -> HttpResponse:
    assignment = get_object_or_404(assignments_of(request.user), pk=pk)
    comparison, sheet = assignment.comparison, Worksheet(assignment)
    reference, variant = staves_of(
        [(comparison.reference, 0), (comparison.variant, assignment.transposition)]
    )
    mine = request.user.assignments.filter(comparison__round=comparison.round_id, withdrawn=False)
    context = {
        "assignment": assignment,
        "comparison": comparison,
        "editable": comparison.round.status == Round.Status.OPEN and not assignment.withdrawn,
        "progress": next(iter(progress(mine, "rater")), None),
        "per_line": {dimension: criteria.PER_LINE[dimension] for dimension in sheet.scheme.per_line},
        "whole": {dimension: criteria.WHOLE[dimension] for dimension in sheet.scheme.whole},
        "rows": [
            (n and reference[n - 1], staff) for n, staff in zip(assignment.pairing, variant, strict=True)
        ],
        "unpaired": [staff for staff in reference if staff.number not in assignment.pairing],
        "sides": {side: (v, form_pattern(v.line_count)) for side, v in sheet.versions.items()},
        "modes": MODE_GROUPS,
        "max_motif_name": MAX_NAME,
        "max_comment": MAX_COMMENT,
        "state": {
            **state_of(sheet),
            "max_transposition": MAX_TRANSPOSITION,
            **_meters(comparison.reference.melody, comparison.variant.melody),
        },
    }
    return render(request, "annotations/rating/rate.html", context)


@role_required(RATER)
def transposed_variant(request: SignedInRequest, pk: int, semitones: str) -> HttpResponse:
    assignment = get_object_or_404(assignments_of(request.user), pk=pk)
    if semitones not in map(str, range(-MAX_TRANSPOSITION, MAX_TRANSPOSITION + 1)):
        raise BadRequest(f"A transposition is at most {MAX_TRANSPOSITION} semitones up or down.")
    return render(request, "score.html", {"staves": staves(assignment.comparison.variant, int(semitones))})


def _meters(reference: Melody, variant: Melody) -> dict[str, Any]:
    """Each line's meter, and the pairs of them that do not compare."""
    ours, theirs = _line_meters(reference), _line_meters(variant)
    return {
        "meters": {"reference": [str(meter) for meter in ours], "variant": [str(meter) for meter in theirs]},
        "incomparable": [
            f"{a} and {b}" for a in set(ours) for b in set(theirs) if not criteria.comparable(a, b)
        ],
    }


def _line_meters(melody: Melody) -> list[Meter | None]:
    return list(
        {
            line: melody.bars[bar].meter
            for line, bar in zip(melody.notes.line, melody.notes.bar, strict=True)
        }.values()
    )


urlpatterns = [
    path("rate/", home, name="rating-home"),
    path("rate/round/<int:pk>/", comparisons, name="rating-comparisons"),
    path("rate/<int:pk>/", rate, name="rate"),
    path("rate/<int:pk>/variant/<str:semitones>/", transposed_variant, name="rate-variant"),
]
