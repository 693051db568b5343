"""The verses on a melody's page."""

from typing import Any

from django.http import HttpRequest

from corpus.melodies.engraving import staves
from corpus.melodies.versions import unsaved_version
from corpus.models import MelodyVersion
from corpus.notation.verses import sung_lines, text_verses, verse_count, with_only_verse


def verses_shown(request: HttpRequest, version: MelodyVersion) -> dict[str, Any]:
    """The staves with the verse that the address names, or else the first, and the text of them all."""
    melody = version.melody
    count = verse_count(melody)
    verse = next((n for n in range(1, count + 1) if str(n) == request.GET.get("verse")), 1)
    if verse > 1:
        version = unsaved_version(with_only_verse(melody, verse - 1))
    return {
        "staves": staves(version),
        "verse": verse,
        "sung_verses": [sung_lines(melody, n) for n in range(count)],
        "text_verses": text_verses(melody),
    }
