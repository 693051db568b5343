"""A curator's pages for setting a round up and reviewing its comparisons."""

import re
from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotations.models import Comparison, Round
from annotations.rating.answers import MAX_TRANSPOSITION
from annotations.rounds import drafts
from annotations.rounds.draft_state import Outdated, music_stamp, review_stamp, settings_stamp
from annotations.rounds.pages.forms import RoundForm
from annotations.rounds.pages.gone import DELETED
from annotations.rounds.pages.presets import offered_presets
from annotations.rounds.starting import save_and_prepare
from corpus.melodies.engraving import staves_of
from corpus.melodies.incipits import norm_incipits
from corpus.melodies.records import MELODY_COUNT
from corpus.melodies.search import search_norms
from corpus.models import MelodyRecord, Norm
from groundwork.errors import Refused
from groundwork.pages import route, shown_as_message, tell
from groundwork.roles import CURATOR, SignedInRequest

NORMS_OFFERED = 60


@route("rounds/new/", "round-new", CURATOR)
@route("rounds/<int:pk>/edit/", "round-edit", CURATOR)
def edit(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    round_ = Round.objects.filter(pk=pk).first() if pk else Round()
    if round_ is None or round_.status != Round.Status.DRAFT:
        return _no_longer_a_draft(request, round_)
    origin = Round.objects.filter(pk__in=_ids(request.GET.getlist("copy"))).first()
    if "copy" in request.GET and not origin:
        messages.error(request, "The round that you wanted to copy has been deleted.")
    form, seen = RoundForm(request.POST or None, round_, origin), request.POST.get("seen")
    if form.is_valid():
        try:
            effects = save_and_prepare(round_, **form.settings(), seen=seen, by=request.user)
        except Refused as refusal:
            messages.error(request, str(refusal))
            round_ = round_ if pk else Round()
            if isinstance(refusal, Outdated):
                seen = None
        else:
            tell(request, effects)
            return redirect("round", round_.pk)
    return _show_form(request, round_, form, seen or (settings_stamp(round_) if pk else ""))


def _no_longer_a_draft(request: SignedInRequest, round_: Round | None) -> HttpResponse:
    why = f"“{round_}” has been opened, so it can no longer be changed." if round_ else DELETED
    if not request.POST:
        messages.error(request, why)
        return redirect("round", round_.pk) if round_ else redirect("rounds")
    messages.error(request, f"{why} Your choices are still below, and you can save them as a new draft.")
    return _show_form(request, Round(), RoundForm(request.POST, Round()), "")


def _show_form(request: SignedInRequest, round_: Round, form: RoundForm, seen: str) -> HttpResponse:
    chosen = _ids(form["norms"].value())
    context: dict[str, Any] = {
        "round": round_,
        "form": form,
        "seen": seen,
        "presets": offered_presets(),
        "chosen": _described(Norm.objects.filter(pk__in=chosen)),
        **_offer("", chosen),
    }
    context["incipits"] = norm_incipits(norm.name for norm in (*context["chosen"], *context["norms"]))
    return render(request, "annotations/rounds/edit.html", context)


@route("rounds/norms/", "round-norms", CURATOR)
def find_norms(request: SignedInRequest) -> HttpResponse:
    """The norms that match `q`, or those with these `ids`."""
    if ids := _ids(request.GET.get("ids", "").split()):
        context: dict[str, Any] = {"norms": _described(Norm.objects.filter(pk__in=ids))}
    else:
        context = _offer(request.GET.get("q", "").strip())
    context["incipits"] = norm_incipits(norm.name for norm in context["norms"])
    return render(request, "annotations/rounds/norm_choices.html", context)


@route("rounds/comparisons/<int:pk>/", "round-review", CURATOR)
def review(request: SignedInRequest, pk: int) -> HttpResponse:
    found = Comparison.objects.select_related("round", "reference", "variant", "review__by")
    comparison = found.filter(pk=pk).first()
    if comparison is None:
        messages.error(
            request, "That comparison is gone: its melody has left the draft, or the draft was deleted."
        )
        round_ = Round.objects.filter(pk__in=_ids(request.POST.getlist("round"))).first()
        return redirect("round", round_.pk) if round_ else redirect("rounds")
    later = comparison.round.comparisons.filter(pk__gt=pk).order_by("pk").values_list("pk", flat=True).first()
    if request.method == "POST":
        with shown_as_message(request):
            semitones, *pairing = _numbers(
                request.POST.get("transposition"), *request.POST.getlist("pairing")
            )
            seen = request.POST.get("seen")
            tell(
                request, drafts.review_comparison(comparison, pairing, semitones, seen=seen, by=request.user)
            )
            if "next" in request.POST:
                return redirect("round-review", later) if later else redirect("round", comparison.round_id)
        return redirect("round-review", pk)
    versions = comparison.reference, comparison.variant
    context: dict[str, Any] = {
        "comparison": comparison,
        "later": later,
        "seen": review_stamp(comparison),
        "music": music_stamp(comparison),
        "changed": MelodyRecord.objects.filter(pk__in=[version.record_id for version in versions]).exclude(
            current__digest__in=[version.digest for version in versions]
        ),
        "max_transposition": MAX_TRANSPOSITION,
    }
    if not comparison.too_long:
        reference, variant = staves_of(list(zip(versions, (0, comparison.transposition), strict=True)))
        rows = [(n and reference[n - 1], staff) for n, staff in zip(comparison.pairing, variant, strict=True)]
        context |= {"reference": reference, "rows": rows}
    return render(request, "annotations/rounds/review.html", context)


def _numbers(*texts: str | None) -> list[int]:
    try:
        return list(map(forms.IntegerField().clean, texts))
    except forms.ValidationError:
        raise Refused("Lines and semitones are whole numbers.") from None


def _ids(values: Iterable[object]) -> list[int]:
    return [int(text) for text in map(str, values) if re.fullmatch("[0-9]{1,18}", text)]


def _offer(text: str, chosen: Iterable[object] = ()) -> dict[str, object]:
    matching = search_norms(Norm.objects.all(), text).exclude(pk__in=chosen)
    norms = list(_described(Norm.objects.filter(pk__in=matching[: NORMS_OFFERED + 1])))
    return {"norms": norms[:NORMS_OFFERED], "more": len(norms) > NORMS_OFFERED}


def _described(norms: QuerySet[Norm]) -> QuerySet[Norm]:
    return norms.annotate(size=MELODY_COUNT).order_by("name")
