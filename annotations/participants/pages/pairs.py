"""The rating page and its calls, for a participant."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from annotations.models import Participant
from annotations.participants import steps
from annotations.participants.pages.keys import for_participant
from annotations.rating import calls, showing
from annotations.rating.addresses import Addresses
from annotations.rating.api import EditsSerializer
from annotations.recordings.playing import own_recording
from groundwork.api.inputs import in_words
from groundwork.errors import Refused
from groundwork.pages import route

_PAIR = "study/<int:pk>/pairs/<int:pair>/"


def _addresses(participant: Participant) -> Addresses:
    return Addresses(
        page="study-pair",
        answers="study-answers",
        submit="study-submit",
        motif_names="study-motif-names",
        end="study",
        within=(participant.round_id,),
        frame="annotations/participants/frame.html",
    )


def _call(view: Callable[[HttpRequest, Participant, int], Any]) -> Callable[..., HttpResponse]:
    """The view returns JSON, and an error has its `detail` in words, as in the API."""

    @never_cache
    @for_participant
    @wraps(view)
    def answered(request: HttpRequest, participant: Participant, pair: int) -> HttpResponse:
        try:
            return JsonResponse(view(request, participant, pair), safe=False)
        except Refused as refusal:
            return JsonResponse({"detail": str(refusal)}, status=400)
        except Http404:
            return JsonResponse({"detail": "This is not one of your pairs."}, status=404)

    return answered


@route(_PAIR, "study-pair", method="GET")
@for_participant
def pair_page(request: HttpRequest, participant: Participant, pair: int) -> HttpResponse:
    mine = participant.person.assignments.filter(pk=pair)
    if steps.step_of(participant) != "pairs" or not mine.exists():
        return redirect("study", participant.round_id)
    return showing.comparison_page(request, pair, by=participant.person, addresses=_addresses(participant))


@route(f"{_PAIR}variant/<semitones>/", "study-variant", method="GET")
@for_participant
def variant(request: HttpRequest, participant: Participant, pair: int, semitones: str) -> HttpResponse:
    return showing.transposed_melody(request, pair, semitones, by=participant.person)


@route(f"{_PAIR}recording/<called>/", "study-recording", method="GET")
@for_participant
def recording(request: HttpRequest, participant: Participant, pair: int, called: str) -> Any:
    return own_recording(request, pair, called, by=participant.person)


@route(f"{_PAIR}answers/", "study-answers")
@require_http_methods(["GET", "POST"])
@_call
def answers(request: HttpRequest, participant: Participant, pair: int) -> Any:
    if request.method == "GET":
        return calls.read(pair, by=participant.person)
    try:
        sent = EditsSerializer(data=json.loads(request.body))
    except (ValueError, RecursionError):
        raise Refused("The edits are not JSON.") from None
    if not sent.is_valid():
        raise Refused(in_words(sent.errors))
    return calls.save(pair, sent.validated_data["edits"], by=participant.person)


@route(f"{_PAIR}submit/", "study-submit", method="POST")
@_call
@transaction.atomic
def submit(request: HttpRequest, participant: Participant, pair: int) -> Any:
    following = calls.submit(pair, by=participant.person, addresses=_addresses(participant))
    if not following["next"]:
        steps.present_pair(participant)
    return following


@route(f"{_PAIR}motif-names/", "study-motif-names", method="GET")
@_call
def motif_names(request: HttpRequest, participant: Participant, pair: int) -> Any:
    return calls.motif_names(pair, by=participant.person)
