"""The editor, in which a melody's music is corrected or a new melody is entered."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render

from corpus.history.pages.meanwhile import explains_what_is_gone
from corpus.melodies.correcting import correct_music, enter_melody, new_id, text_of
from corpus.melodies.engraving import staves
from corpus.melodies.pages.melody import record_or_404, version_or_404
from corpus.melodies.versions import rounds_keeping
from corpus.notation.editing.keys import KEY_CHANGES, TONICS
from corpus.notation.editing.settings import METERS
from corpus.notation.editing.text import BLANK
from groundwork.errors import Refused
from groundwork.pages import redirect_back, route, shown_as_message, tell
from groundwork.roles import CURATOR, SignedInRequest

_CHOICES = {
    "meters": METERS,
    "tonics": TONICS,
    "modes": ("major", "minor", "dorian", "phrygian", "lydian", "mixolydian", "locrian"),
    "key_changes": KEY_CHANGES,
}


@route("melodies/<str:melody_id>/music/", "melody-music", CURATOR)
@explains_what_is_gone
def music_editor(request: SignedInRequest, melody_id: str) -> HttpResponse:
    record, form = record_or_404(melody_id), request.POST
    if request.method == "POST":
        # Unsaved text also comes back on the page of a later version, and still belongs to its own.
        number = form.get("begun_on") or form.get("version")
        with shown_as_message(request):
            if not number:
                raise Refused("The form does not say which version was edited.")
            seen = version_or_404(record, number)
            confirming = "confirm_barring" in form
            tell(
                request, correct_music(seen, form.get("abc", ""), confirm_barring=confirming, by=request.user)
            )
            return redirect_back(request, "melody", melody_id)
        return redirect(request.get_full_path())
    version = record.current
    with shown_as_message(request):
        rounds = rounds_keeping(record).get(version.pk, [])
        return _editor(
            request, text_of(version), record=record, version=version, staves=staves(version), rounds=rounds
        )
    return redirect("melody", melody_id)


@route("melodies/new/abc/", "melody-new", CURATOR)
def new_melody(request: SignedInRequest) -> HttpResponse:
    if request.method != "POST":
        return _editor(request, BLANK)
    with shown_as_message(request):
        melody_id = new_id(request.POST.get("melody", ""))
        tell(request, enter_melody(melody_id, request.POST.get("abc", ""), by=request.user))
        return redirect("melody", melody_id)
    return redirect("melody-new")


def _editor(request: SignedInRequest, text: str, **context: Any) -> HttpResponse:
    return render(request, "corpus/melodies/editor.html", {"text": text, **_CHOICES, **context})
