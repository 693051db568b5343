"""One download for a publication."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache

from annotations.domain.results import closed_source
from annotations.models import Publication, Round
from annotations.publication.archive import latest_publication, queue_publication
from annotations.views.results import frame
from corpus.downloads import file_response
from corpus.refusals import shown_as_message
from corpus.roles import CURATOR, RESEARCHER, SignedInRequest, role_required


class PublicationForm(forms.Form):
    rounds = forms.ModelMultipleChoiceField(
        Round.objects.closed(),
        widget=forms.CheckboxSelectMultiple,
        error_messages=dict.fromkeys(["required", "invalid_choice"], "Choose one or more closed rounds."),
    )
    real_names = forms.BooleanField(required=False)
    comments = forms.BooleanField(required=False)


@role_required(RESEARCHER, CURATOR)
def prepare(request: SignedInRequest) -> HttpResponse:
    closed = closed_source()
    chosen = request.GET.getlist("round") or [str(round_.pk) for round_ in closed.rounds]
    form = PublicationForm(request.POST if request.method == "POST" else None, initial={"rounds": chosen})
    if form.is_valid():
        with shown_as_message(request):
            queue_publication(**form.cleaned_data, by=request.user)
        return redirect("publication")
    context = frame(request, closed, "publication") | {"form": form, "job": latest_publication(request.user)}
    return render(request, "annotations/results/publication.html", context)


@role_required(RESEARCHER, CURATOR)
@never_cache
def download(request: SignedInRequest) -> HttpResponse:
    publication = get_object_or_404(Publication, made_for=request.user)
    return file_response(bytes(publication.archive), "publication", "zip")


urlpatterns = [
    path("results/publication/", prepare, name="publication"),
    path("results/publication.zip", download, name="publication-file"),
]
