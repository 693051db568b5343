"""The lines for which a page sent blanks. static/js/melodies/awaited.js asks for them.

Whoever was sent a blank got a signed name with it, which gives that person that one line and nothing else.
"""

from django.contrib.auth.models import User
from django.core.signing import BadSignature, Signer
from django.http import HttpResponse, JsonResponse
from django.urls import reverse

from corpus.melodies.engraving import staves
from corpus.models import MelodyVersion
from corpus.notation.errors import NotationError
from groundwork.pages import route
from groundwork.roles import ROLES, SignedInRequest


def address_of_line(awaited: str, person: User) -> str:
    return f"{reverse('awaited-lines')}?line={_signer(person).sign(awaited)}"


@route("staves/", "awaited-lines", *ROLES, method="GET")
def awaited_lines(request: SignedInRequest) -> HttpResponse:
    """Lines of one melody, in the order in which they are named."""
    try:
        named = [_signer(request.user).unsign(name).rpartition("_") for name in request.GET.getlist("line")]
    except BadSignature:
        return JsonResponse({"detail": "This page is from another sign-in. Reload it."}, status=403)
    if len({score for score, _, _ in named}) > 1:
        return JsonResponse({"detail": "Ask for one melody at a time."}, status=400)
    if not named:
        return JsonResponse({"lines": []})
    pk, semitones = map(int, named[0][0].split("_"))
    if not (version := MelodyVersion.objects.filter(pk=pk).first()):
        return JsonResponse({"detail": "The melody has been removed."}, status=404)
    try:
        engraved = staves(version, semitones)
    except NotationError as error:
        return JsonResponse({"detail": str(error)}, status=422)
    lines = [engraved[int(number) - 1] for _, _, number in named]
    return JsonResponse({"lines": [{"svg": line.svg, "least_width": line.least_width} for line in lines]})


def _signer(person: User) -> Signer:
    return Signer(salt=f"awaited line for {person.pk}")
