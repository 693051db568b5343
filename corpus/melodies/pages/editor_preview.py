"""What the editor shows for the text as it stands. Nothing is stored."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from difflib import unified_diff
from fractions import Fraction
from itertools import islice
from typing import Any

from django.http import HttpResponse, JsonResponse
from django.template.defaultfilters import pluralize
from django.template.loader import render_to_string

from corpus.history.entries import Aspect, cited
from corpus.melodies.api.music import MusicSettings, settings_of
from corpus.melodies.correcting import text_of
from corpus.melodies.engraving import passing_staves
from corpus.melodies.pages.melody import record_or_404, version_or_404
from corpus.models import MelodyVersion
from corpus.notation.editing.barring import odd_bars, possible_upbeats
from corpus.notation.editing.changes import changed_notes, combined, corrected
from corpus.notation.editing.settings import Settings, without_notes
from corpus.notation.editing.text import NoNotes, as_text, note_places, read_text, rows_of
from corpus.notation.editing.words import with_words_in_place
from corpus.notation.errors import NotationError, PlacedError
from corpus.notation.melody import Melody
from groundwork.api.inputs import in_words
from groundwork.pages import route
from groundwork.roles import CURATOR, SignedInRequest

_ODD_BARS_SHOWN = 3


@route("music-preview/", "music-preview", CURATOR, method="POST")
def music_preview(request: SignedInRequest) -> HttpResponse:
    form, answer = request.POST, dict[str, Any]()
    given = MusicSettings(data={name: form[name] for name in Settings._fields if form.get(name)})
    if not given.is_valid():
        return JsonResponse({"detail": in_words(given.errors)}, status=400)
    seen = version_or_404(record_or_404(form["melody"]), form.get("version")) if form.get("melody") else None
    text = form.get("abc", "")
    try:
        settings, saved = Settings(**given.validated_data), as_text(seen.melody) if seen else ""
        fitted = with_words_in_place(saved, text)
        # What is being typed is rewritten only by a setting.
        if (set_text := settings.applied_to(fitted)) != fitted:
            text, fitted = set_text, with_words_in_place(saved, set_text)
        answer["abc"] = text
        answer |= _music(fitted, seen)
    except PlacedError as error:
        answer["fault"] = {"cause": error.cause, "row": error.line, "columns": error.columns}
    except NotationError as error:
        answer["fault"] = {"cause": str(error)}
    if seen and seen.record.current.melody != seen.melody:
        answer["overtaken"] = _overtaken(seen, seen.record.current, text)
    return JsonResponse(answer)


def _music(text: str, seen: MelodyVersion | None) -> dict[str, Any]:
    try:
        typed, remarks = read_text(text)
    except NoNotes:
        return {"settings": settings_of(without_notes(text)) | {"upbeat": "0"}, "upbeats": [("0", "none")]}
    melody = corrected(seen.melody, typed) if seen else typed
    lines = len(melody.line_starts)
    return {
        "score": render_to_string("corpus/melodies/score.html", {"staves": passing_staves(melody, seen)}),
        "settings": settings_of(melody),
        "upbeats": [(str(upbeat), _upbeat_in_words(melody, upbeat)) for upbeat in possible_upbeats(melody)],
        "places": note_places(text, typed),
        "changed": changed_notes(seen.melody, melody) if seen else [],
        "remarks": [*remarks, *islice(_odd_bars(melody), _ODD_BARS_SHOWN)],
        "size": f"{len(melody)} note{pluralize(len(melody))} in {lines} line{pluralize(lines)}",
    }


def _upbeat_in_words(melody: Melody, upbeat: Fraction) -> str:
    notes = bisect_left(melody.notes.onset, upbeat * melody.ticks)
    return f"{upbeat / 4} ({notes} note{pluralize(notes)})" if upbeat else "none"


def _odd_bars(melody: Melody) -> Iterator[str]:
    starts = [bar.start for bar in melody.bars]
    for index, excess in odd_bars(melody):
        line = bisect_right(melody.line_starts, starts[index])
        place = index - bisect_left(starts, melody.line_starts[line - 1]) + 1
        place -= line == 1 and index > 0 and melody.downbeats[0] < 0  # an upbeat is not counted
        fault = f"{abs(excess) / 4} too {'long' if excess > 0 else 'short'}"
        yield f"Bar {place} of line {line} is {fault} for {melody.bars[index].meter}."


def _overtaken(seen: MelodyVersion, current: MelodyVersion, text: str) -> dict[str, Any]:
    """What someone has saved since the text was begun, and the text with those changes too."""
    base, theirs = text_of(seen), text_of(current)
    differences = islice(unified_diff(rows_of(base), rows_of(theirs), n=0, lineterm=""), 2, None)
    return {
        "version": current.number,
        "cause": cited(Aspect.VERSION, current.record_id),
        "rows": [row for row in differences if not row.startswith("@@")],
        "abc": theirs,
        "combined": combined(base, text, theirs),
    }
