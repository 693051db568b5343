"""Raw ratings out of the site and, for curators, into it."""

from functools import partial

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from annotations.domain import exchange
from annotations.domain.exchange_import import latest_import, queue_import
from annotations.domain.results import closed_source
from annotations.models import Round
from annotations.views.results import frame, selection_from
from corpus.downloads import requested_download
from corpus.roles import CURATOR, RESEARCHER, SignedInRequest, role_required

EXPORTS = {
    "ratings": exchange.ratings_table,
    "forms-and-modes": exchange.descriptions_table,
    "comments": exchange.comments_table,
}
MAX_UPLOAD = 1024**3


def _table_field(label: str, required: bool = False) -> forms.FileField:
    def check_size(file: UploadedFile) -> None:
        if (file.size or 0) > MAX_UPLOAD:
            raise forms.ValidationError("The file is larger than 1 GB, which is the limit.")

    widget = forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx,.xls"})
    return forms.FileField(label=label, required=required, validators=[check_size], widget=widget)


class ImportForm(forms.Form):
    ratings = _table_field("Ratings", required=True)
    descriptions = _table_field("Form letters and modes (optional)")
    comments = _table_field("Comments (optional)")


@role_required(RESEARCHER, CURATOR)
def overview(request: SignedInRequest, form: ImportForm | None = None) -> HttpResponse:
    closed = closed_source()
    rounds = Round.objects.filter(
        pk__in=[round_.pk for round_ in selection_from(request, closed).source.rounds]
    )
    if download := requested_download(
        request, {name: partial(export, rounds) for name, export in EXPORTS.items()}
    ):
        return download
    context = frame(request, closed, "results-exchange")
    job = latest_import(request.user)
    context |= {"filters": context["filters"][:1], "form": form or ImportForm(), "job": job}
    return render(request, "annotations/results/exchange.html", context)


@role_required(CURATOR)
@require_POST
def upload(request: SignedInRequest) -> HttpResponseBase:
    form = ImportForm(request.POST, request.FILES)
    if not form.is_valid():
        return overview(request, form)
    queue_import(*(file.read() if file else b"" for file in form.cleaned_data.values()), by=request.user)
    return redirect("results-exchange")


urlpatterns = [
    path("results/exchange/", overview, name="results-exchange"),
    path("results/import/", upload, name="results-import"),
]
