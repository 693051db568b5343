from typing import Any, cast

from django import forms
from django.contrib.auth.models import User
from django.db.models import Q

from annotations.design import DESIGNS
from annotations.models import Round
from annotations.rounds.assignments import active_raters
from annotations.rounds.draft_state import settings_of
from annotations.rounds.pages.design_form import DesignForm, values_of
from annotations.rounds.starting import copied_settings
from corpus.models import Norm


class RoundForm(DesignForm):
    name = forms.CharField(max_length=200)
    norms = forms.ModelMultipleChoiceField(
        Norm.objects,
        required=False,
        error_messages={
            "invalid_choice": "A norm has just been merged or dissolved. Check the others, and save again.",
        },
    )
    raters = forms.ModelMultipleChoiceField(
        active_raters(),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        error_messages={
            "invalid_choice": "One of the raters is no longer a rater. Check the others, and save again."
        },
    )
    raters_per_comparison = forms.IntegerField(
        label="Raters for each comparison",
        min_value=1,
        max_value=1000,
        required=False,
        help_text="Leave this empty for all of them. The agreement table of Volk et al. needs three.",
    )
    origin = forms.IntegerField(required=False, widget=forms.HiddenInput)  # the round that this is a copy of
    # The preset whose settings an own scheme began with.
    preset = forms.CharField(required=False, widget=forms.HiddenInput({"data-keep": True}))

    def __init__(self, data: Any, round_: Round, origin: Round | None = None) -> None:
        initial: dict[str, Any] = {"scheme": next(iter(DESIGNS)), "norms": []}
        if round_.pk:
            initial = settings_of(round_)._asdict()
        elif origin:
            initial = copied_settings(origin) | {"origin": origin.pk}
            initial |= {many: [one.pk for one in initial[many]] for many in ("norms", "raters")}
        if source := round_ if round_.pk else origin:
            initial |= values_of(source.design) | {"scheme": source.design.name}
        super().__init__(data, initial)
        # Someone who can no longer rate stays in the draft until the curator unticks them.
        offered = Q(pk__in=active_raters()) | Q(pk__in=initial.get("raters", []))
        cast(Any, self.fields["raters"]).queryset = User.objects.filter(offered).order_by("username")

    def clean_origin(self) -> Round | None:
        if not (key := self.cleaned_data["origin"]):
            return None
        if origin := Round.objects.filter(pk=key).first():
            return origin
        raise forms.ValidationError(
            "The draft that this is a copy of has been deleted, with its choice of pairs. "
            "Save again to make a draft of what is below."
        )

    def settings(self) -> dict[str, Any]:
        """The keywords of `save_and_prepare`."""
        data = self.cleaned_data
        names = "name", "design", "norms", "raters", "raters_per_comparison", "origin"
        preset = data["scheme"] if data["scheme"] in DESIGNS else data["preset"]
        return {name: data[name] for name in names} | {"preset": preset}


class RatersForm(forms.Form):
    """It takes anyone, so that the operation can say why someone will not do."""

    rater = forms.ModelChoiceField(User.objects, required=False)
    leaving = forms.ModelChoiceField(User.objects, required=False)
