from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.db.models import QuerySet

from annotations.scheme import DIMENSIONS, PRESETS, Scheme
from corpus.models import Norm
from corpus.roles import RATER

OWN_SCHEME = "Own scheme"
_DIMENSIONS = [(dimension, dimension.capitalize()) for dimension in DIMENSIONS]


def active_raters() -> QuerySet[User]:
    return User.objects.filter(is_active=True, groups__name=RATER).order_by("username")


class RoundForm(forms.Form):
    name = forms.CharField(max_length=200)
    scheme = forms.ChoiceField(choices=[(name, name) for name in (*PRESETS, OWN_SCHEME)])
    per_line = forms.MultipleChoiceField(
        label="For each line", choices=_DIMENSIONS, required=False, widget=forms.CheckboxSelectMultiple
    )
    whole = forms.MultipleChoiceField(
        label="For the whole melody", choices=_DIMENSIONS, required=False, widget=forms.CheckboxSelectMultiple
    )
    norms = forms.ModelMultipleChoiceField(
        Norm.objects, error_messages={"required": "Choose at least one norm."}
    )
    raters = forms.ModelMultipleChoiceField(
        active_raters(), required=False, widget=forms.CheckboxSelectMultiple
    )
    raters_per_comparison = forms.IntegerField(
        label="Raters for each comparison",
        min_value=1,
        max_value=1000,
        required=False,
        help_text="Leave this empty for all of them. The report’s agreement categories need three.",
    )

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        own = Scheme(tuple(data.pop("per_line", ())), tuple(data.pop("whole", ())))
        return data | {"scheme": PRESETS.get(data.get("scheme", ""), own)}


class NewRaterForm(forms.Form):
    rater = forms.ModelChoiceField(User.objects.none(), label="Add", empty_label="a rater…")
    leaving = forms.ModelChoiceField(
        User.objects.none(), label="in place of", required=False, empty_label="nobody"
    )

    def __init__(self, data: Any, present: QuerySet[User]) -> None:
        super().__init__(data, label_suffix="")
        for name, people in (("rater", active_raters().exclude(pk__in=present)), ("leaving", present)):
            setattr(self.fields[name], "queryset", people.order_by("username"))  # noqa: B010
