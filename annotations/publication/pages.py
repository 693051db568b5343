"""One download for a publication."""

from urllib.parse import urlencode

from django import forms
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from annotations.exchange.designs import WITH_QUESTIONS
from annotations.models import Round
from annotations.publication.orders import KEPT, publications_of, queue_publication
from annotations.results.pages.filters import frame
from annotations.results.selection import closed_source
from groundwork.errors import Refused
from groundwork.pages import route, shown_as_message
from groundwork.pages.responses import stored_response
from groundwork.roles import CURATOR, RESEARCHER, SignedInRequest

_PEOPLE = ("real_names", "comments", "questionnaire")


class PublicationForm(forms.Form):
    rounds = forms.ModelMultipleChoiceField(
        Round.objects.counted(),
        widget=forms.CheckboxSelectMultiple,
        error_messages={
            "required": "Choose one or more closed rounds.",
            "invalid_choice": "A round that you chose is not closed, or has been set aside or withdrawn.",
        },
    )
    real_names = forms.BooleanField(required=False)
    comments = forms.BooleanField(required=False)
    questionnaire = forms.BooleanField(required=False)


@route("results/publication/", "publication", RESEARCHER, CURATOR)
def prepare(request: SignedInRequest) -> HttpResponse:
    """The choices are in the address, so each tab keeps its own."""
    publications = list(publications_of(request.user))
    closed = closed_source()
    usual = publications[0].rounds if publications else [one.pk for one in closed.counted().latest().rounds]
    initial = {"rounds": request.GET.getlist("round") or usual} | {key: key in request.GET for key in _PEOPLE}
    form = PublicationForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        asked = queue_publication(**form.cleaned_data, by=request.user)
        ticked = {key: "on" for key in _PEOPLE if form.cleaned_data[key]}
        query = urlencode({"round": asked.rounds, **ticked, "archive": asked.pk}, doseq=True)
        return redirect(f"{reverse('publication')}?{query}")
    own = [one for one in publications if str(one.pk) == request.GET.get("archive")]
    context = frame(request, closed, "publication") | {
        "form": form,
        "asked": own[0] if own else None,
        "others": [one for one in publications if one not in own],
        "kept": KEPT,
        "has_questions": Round.objects.counted().filter(WITH_QUESTIONS).exists(),
    }
    return render(request, "annotations/publication/publication.html", context)


@route("results/publication/<int:pk>.zip", "publication-file", RESEARCHER, CURATOR)
@never_cache
def download(request: SignedInRequest, pk: int) -> HttpResponseBase:
    publication = publications_of(request.user).filter(pk=pk).first()
    with shown_as_message(request):
        if publication is None or publication.archive is None:
            raise Refused(
                f"That archive is not here. The site keeps the last {KEPT} that you made, for you alone. "
                "An archive is also removed when a participant withdraws from one of its rounds."
            )
        return stored_response(publication.archive, publication.file_name, "zip")
    return redirect("publication")
