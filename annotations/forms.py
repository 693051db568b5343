from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet

from annotations.domain.assignments import active_raters
from annotations.scheme import DIMENSIONS, OWN_SCHEME, PRESETS, Scheme
from corpus.models import Norm

_DIMENSIONS = [(dimension, dimension.capitalize()) for dimension in DIMENSIONS]


def table_field(label: str, most_bytes: int, too_large: str, *, required: bool = True) -> forms.FileField:
    def check_size(file: UploadedFile) -> None:
        if (file.size or 0) > most_bytes:
            raise forms.ValidationError(too_large)

    widget = forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx,.xls"})
    return forms.FileField(label=label, required=required, validators=[check_size], widget=widget)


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
    def __init__(self, data: Any, present: QuerySet[User]) -> None:
        super().__init__(data, label_suffix="")
        self.fields["rater"] = forms.ModelChoiceField(
            active_raters().exclude(pk__in=present), label="Add", empty_label="a rater…"
        )
        self.fields["leaving"] = forms.ModelChoiceField(
            present.order_by("username"), label="in place of", required=False, empty_label="nobody"
        )
