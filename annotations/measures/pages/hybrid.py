"""Fitting a hybrid measure. The recipe is in the address, so a fit can be linked to.

Fitting and saving are one form, so what is saved is what is ticked.
"""

from typing import Any, cast
from urllib.parse import urlencode

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotations.measures.hybrids import PREDICTORS, Recipe, fit_round, ingredients, save_fit
from annotations.measures.pages.rounds import closed_round
from annotations.measures.scores import scoring_of
from annotations.scheme import OVERALL
from annotations.statistics.ratings import scope_label
from groundwork.errors import Refused
from groundwork.pages import route
from groundwork.pages.downloads import requested_download
from groundwork.pages.refusals import shown_as_message, tell
from groundwork.roles import CURATOR, RESEARCHER, SignedInRequest
from groundwork.tables.table import Table

_USUAL_DIMENSIONS = (OVERALL, "rhythm_line", "contour_line", "motifs_line")


class RecipeForm(forms.Form):
    dimension = forms.MultipleChoiceField(
        label="Predict the mean rating of",
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose a dimension."},
    )
    measure = forms.MultipleChoiceField(
        label="From these measures",
        choices=[(name, name) for name in PREDICTORS],
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose a measure."},
    )
    products = forms.BooleanField(label="Also from the product of each pair, as in optiP", required=False)

    def __init__(self, data: Any, rated: list[str]) -> None:
        super().__init__(data, label_suffix="")
        dimension = cast(forms.MultipleChoiceField, self.fields["dimension"])
        dimension.choices = [(name, scope_label(name)) for name in rated]

    @property
    def recipe(self) -> Recipe:
        dimensions, measures = (
            tuple(dict.fromkeys(self.cleaned_data[key])) for key in ("dimension", "measure")
        )
        return Recipe(dimensions, measures, self.cleaned_data["products"])


@route("measures/rounds/<int:pk>/hybrid/", "measures-hybrid", RESEARCHER, CURATOR)
def hybrid_page(request: SignedInRequest, pk: int) -> HttpResponse:
    round_ = closed_round(pk)
    scoring = scoring_of(round_)
    rated, defined = ingredients(scoring)
    usual = {
        "dimension": [name for name in rated if name in _USUAL_DIMENSIONS] or rated,
        "measure": defined,
    }
    given = request.POST if "ticked" in request.POST else request.GET
    form = RecipeForm(given if given.keys() - {"download"} else usual, rated)
    if request.method == "POST":
        name = request.POST.get("name", "").strip()
        if "fit" not in request.POST and form.is_valid():
            with shown_as_message(request):
                tell(request, save_fit(scoring, form.recipe, name, by=request.user))
                return redirect("measures-list")
        ticked = {key: form[key].data for key in form.fields if form[key].data}
        return redirect(f"{request.path}?{urlencode(ticked | {'name': name}, doseq=True)}")
    context: dict[str, Any] = {"round": round_, "form": form, "has_ratings": bool(rated)}
    if form.is_valid():
        try:
            fit = fit_round(scoring, form.recipe)
        except Refused as refusal:
            context["refusal"] = str(refusal)
        else:
            weights = [(" × ".join(term.factors), term.weight) for term in fit.formula.terms]
            weights.append(("intercept", fit.formula.intercept))
            offers = {
                "errors": fit.errors,
                "weights": Table(["term", "weight"], weights, f"Weights, fitted to all {fit.left_out}"),
            }
            if download := requested_download(request, offers, prefix=f"{round_.name} hybrid"):
                return download
            context |= offers | {"fit": fit}
    return render(request, "annotations/measures/hybrid.html", context)
