"""A rater's pages: what is left to do, and the rating page."""

from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.db.models import F, Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotations.discussion.consensus import open_to_discussion
from annotations.models import Comparison, Round
from annotations.presentation import Presentation
from annotations.rating import preview, showing
from annotations.rating.addresses import IN_SITE
from annotations.rating.layout import is_plain, name_of
from annotations.rating.own_rounds import own_rounds
from annotations.rating.saving import assignments_of
from annotations.scale import ZERO_TO_TWO
from corpus.melodies.incipits import transposed_incipits
from corpus.melodies.search import in_words_of
from groundwork.pages import requested_page, route
from groundwork.roles import CURATOR, RATER, SignedInRequest
from groundwork.searching import every_word


@route("rate/", "rating-home", RATER)
def home(request: SignedInRequest) -> HttpResponse:
    rounds = own_rounds(request.user)
    to_rate = [row for row in rounds if row["resume"]]
    as_in_report = any(row["round"].scale == ZERO_TO_TWO and not row["plain"] for row in to_rate)
    discussed = set(open_to_discussion(request.user).values_list("pk", flat=True))
    context = {"rounds": rounds, "to_rate": to_rate, "as_in_report": as_in_report, "discussed": discussed}
    return render(request, "annotations/rating/home.html", context)


@route("rate/round/<int:pk>/", "rating-comparisons", RATER)
def comparisons(request: SignedInRequest, pk: int) -> HttpResponse:
    mine = assignments_of(request.user).filter(comparison__round=pk)
    round_ = get_object_or_404(Round.objects.filter(pk__in=mine.values("comparison__round")))
    mine = mine.filter(withdrawn=False).order_by("position", "pk")
    if not mine.exists():
        messages.warning(request, f"Your comparisons in “{round_}” have been passed on to other raters.")
        return redirect("rating-home")
    shown = round_.presentation
    if is_plain(round_):  # the ids and titles of the variants would tell which melody of a pair that is
        shown = replace(shown, ids=False, titles=False)
    text = request.GET.get("q", "").strip()
    found = mine.filter(_matching(text, shown)) if text else mine
    page = requested_page(request, list(found.values_list("pk", flat=True)), 50)
    listed = mine.filter(pk__in=list(page)).annotate(title=F("comparison__variant__record__title"))
    with_references = shown.ids and round_.pair_sources.exists()  # a variant can then be in several pairs
    rows: list[dict[str, Any]] = [
        {
            "pk": assignment.pk,
            "submitted_at": assignment.submitted_at,
            "handed_in": assignment.handed_in,
            "touched_at": assignment.touched_at,
            "practice": assignment.comparison.purpose == Comparison.Purpose.PRACTICE,
            "norm": assignment.comparison.norm_name if shown.norm else "",
            "melody": name_of(assignment),
            "reference": assignment.comparison.reference.record_id if with_references else "",
            "title": assignment.title if shown.titles else "",
            "variant": (assignment.comparison.variant_id, assignment.comparison.transposition),
        }
        for assignment in listed.defer("comparison__reference__music", "comparison__variant__music")
    ]
    forward = is_plain(round_) and round_.status == Round.Status.OPEN
    context = {"round": round_, "page": page, "rows": rows, "shown": shown, "forward": forward}
    # Where raters go forward only, an opening would tell what is to come, and could be played at will.
    if shown.notation and not is_plain(round_):
        variants = (row["variant"] for row in rows)
        context |= {"with_incipits": True, "incipits": transposed_incipits(variants, sound=shown.sound)}
    return render(request, "annotations/rating/comparisons.html", context)


def _matching(text: str, shown: Presentation) -> Q:
    """A search finds nothing by what is hidden, or it would tell it."""
    variant = "comparison__variant__record"
    norm = ["comparison__norm_name__unaccent__icontains"] * shown.norm
    if shown.ids and shown.titles and shown.norm and shown.notation:
        return every_word(text, *norm, in_words_of(variant))
    ids = [f"{variant}__id__icontains"] * shown.ids
    titles = [f"{variant}__title__unaccent__icontains"] * shown.titles
    return every_word(text, *norm, *ids, *titles)


@route("rate/<int:pk>/", "rate", RATER)
def rate(request: SignedInRequest, pk: int) -> HttpResponse:
    if not assignments_of(request.user).filter(pk=pk).exists():
        raise Http404(f"You are signed in as {request.user}, and this is none of your comparisons.")
    return showing.comparison_page(request, pk, by=request.user, addresses=IN_SITE)


@route("rate/<int:pk>/variant/<str:semitones>/", "rate-variant", RATER)
def transposed_variant(request: SignedInRequest, pk: int, semitones: str) -> HttpResponse:
    return showing.transposed_melody(request, pk, semitones, by=request.user)


@route("rounds/<int:pk>/preview/", "round-preview", CURATOR)
def preview_round(request: SignedInRequest, pk: int) -> HttpResponse:
    return preview.preview_page(request, pk, by=request.user)


@route("rounds/<int:pk>/preview/variant/<str:semitones>/", "round-preview-variant", CURATOR)
def previewed_variant(request: SignedInRequest, pk: int, semitones: str) -> HttpResponse:
    return preview.transposed_melody(request, pk, semitones, by=request.user)
