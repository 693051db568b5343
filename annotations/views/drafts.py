"""A curator's pages for setting a round up and reviewing its comparisons."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from annotations.answers import MAX_TRANSPOSITION
from annotations.domain import drafts
from annotations.forms import RoundForm
from annotations.models import Comparison, Round
from annotations.scheme import PRESETS
from corpus.domain.engraving import staves_of
from corpus.domain.norms import NORM_SIZE
from corpus.domain.search import search_norms
from corpus.models import Norm
from corpus.refusals import shown_as_message
from corpus.roles import CURATOR, SignedInRequest, role_required

NORMS_OFFERED = 60


@role_required(CURATOR)
def edit(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    round_ = get_object_or_404(Round, pk=pk, status=Round.Status.DRAFT) if pk else Round()
    initial: dict[str, Any] = {"scheme": next(iter(PRESETS)), "norms": []}
    if pk:
        initial = {
            **vars(round_),
            "scheme": round_.scheme_name,
            "norms": list(round_.norms.values_list("pk", flat=True)),
            "raters": list(round_.raters.all()),
        }
    form = RoundForm(request.POST or None, initial=initial, label_suffix="")
    if form.is_valid():
        with shown_as_message(request):
            drafts.save_draft(round_, **form.cleaned_data, by=request.user)
            drafts.queue_comparisons(round_, by=request.user)
            return redirect("round", round_.pk)
    chosen = [norm.pk for norm in form.cleaned_data.get("norms", [])] if form.is_bound else initial["norms"]
    context = {
        "round": round_,
        "form": form,
        "presets": PRESETS,
        "chosen": _described(Norm.objects.filter(pk__in=chosen)),
        **_offer("", chosen),
    }
    return render(request, "annotations/rounds/edit.html", context)


@role_required(CURATOR)
def find_norms(request: SignedInRequest) -> HttpResponse:
    return render(request, "annotations/rounds/norm_choices.html", _offer(request.GET.get("q", "").strip()))


@role_required(CURATOR)
def review(request: SignedInRequest, pk: int) -> HttpResponse:
    comparison = get_object_or_404(Comparison.objects.select_related("round", "reference", "variant"), pk=pk)
    later = comparison.round.comparisons.filter(pk__gt=pk).order_by("pk").values_list("pk", flat=True).first()
    if request.method == "POST":
        with shown_as_message(request):
            try:
                numbers = [request.POST.get("transposition"), *request.POST.getlist("pairing")]
                semitones, *pairing = map(forms.IntegerField().clean, numbers)
            except forms.ValidationError:
                messages.error(request, "Lines and semitones are whole numbers.")
            else:
                drafts.review_comparison(comparison, pairing, semitones, by=request.user)
                if "next" in request.POST:
                    return (
                        redirect("round-review", later) if later else redirect("round", comparison.round_id)
                    )
        return redirect("round-review", pk)
    reference, variant = staves_of(
        [(comparison.reference, 0), (comparison.variant, comparison.transposition)]
    )
    context = {
        "comparison": comparison,
        "reference": reference,
        "rows": [
            (n and reference[n - 1], staff) for n, staff in zip(comparison.pairing, variant, strict=True)
        ],
        "later": later,
        "max_transposition": MAX_TRANSPOSITION,
    }
    return render(request, "annotations/rounds/review.html", context)


def _offer(text: str, chosen: Iterable[object] = ()) -> dict[str, object]:
    matching = search_norms(Norm.objects.all(), text).exclude(pk__in=chosen)
    norms = list(_described(Norm.objects.filter(pk__in=matching[: NORMS_OFFERED + 1])))
    return {"norms": norms[:NORMS_OFFERED], "more": len(norms) > NORMS_OFFERED}


def _described(norms: QuerySet[Norm]) -> QuerySet[Norm]:
    return norms.annotate(size=NORM_SIZE).order_by("name")


urlpatterns = [
    path("rounds/new/", edit, name="round-new"),
    path("rounds/norms/", find_norms, name="round-norms"),
    path("rounds/<int:pk>/edit/", edit, name="round-edit"),
    path("rounds/comparisons/<int:pk>/", review, name="round-review"),
]
