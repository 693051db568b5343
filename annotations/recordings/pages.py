"""A round's recordings: the list for curators, and the sound for raters."""

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render

from annotations.models import Round
from annotations.rating.preview import previewed_assignment
from annotations.recordings import playing
from annotations.recordings.choosing import recordings_of
from annotations.recordings.tables import recordings_table
from groundwork.pages import requested_download, requested_page, route
from groundwork.roles import CURATOR, RATER, RESEARCHER, SignedInRequest


@route("rounds/<int:pk>/recordings/", "round-recordings", CURATOR, RESEARCHER, method="GET")
def recordings_page(request: SignedInRequest, pk: int) -> HttpResponse:
    round_ = get_object_or_404(Round, pk=pk)
    wanted = request.GET.get("q", "").strip().casefold()
    choices = [choice for choice in recordings_of(round_) if wanted in choice.melody.casefold()]
    if download := requested_download(
        request, {"recordings": lambda: recordings_table(choices)}, round_.name
    ):
        return download
    page = requested_page(request, sorted(choices, key=lambda choice: not choice.lack), 100)
    return render(request, "annotations/recordings/round.html", {"round": round_, "page": page})


@route("rate/<int:pk>/recording/<str:called>/", "rate-recording", RATER, method="GET")
def rated_recording(request: SignedInRequest, pk: int, called: str) -> HttpResponseBase:
    return playing.own_recording(request, pk, called, by=request.user)


@route("rounds/<int:pk>/preview/recording/<str:called>/", "round-preview-recording", CURATOR, method="GET")
def previewed_recording(request: SignedInRequest, pk: int, called: str) -> HttpResponseBase:
    return playing.serve_recording(request, previewed_assignment(pk, request.user), called)
