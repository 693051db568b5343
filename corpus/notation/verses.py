"""A melody's verses: those set under its notes, counted from 0, and those that its file gives as text."""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from corpus.notation.melody import Event, Melody

MAX_VERSES = 99
WORDS = "Words"  # in the metadata, the name of a verse that is given as text
LINE_BREAK = " / "  # within such a verse
_SYLLABLE_BREAK = re.compile(r"- -?| -")


def verse_count(melody: Melody) -> int:
    further = max([len(event.verses) for event in melody.events])
    return further + 1 if further or any(event.lyric for event in melody.events) else 0


def syllable_in(event: Event, verse: int) -> str:
    if not verse:
        return event.lyric
    return event.verses[verse - 1] if verse <= len(event.verses) else ""


def trimmed(syllables: Iterable[str]) -> tuple[str, ...]:
    """As `Event.verses` has them."""
    kept = list(syllables)
    while kept and not kept[-1]:
        kept.pop()
    return tuple(kept)


def with_only_verse(melody: Melody, verse: int) -> Melody:
    events = [
        replace(event, lyric=syllable_in(event, verse), verses=()) if verse or event.verses else event
        for event in melody.events
    ]
    return replace(melody, events=tuple(events))


def sung_text(events: Sequence[Event], *verses: int) -> str:
    """With the syllables joined into words. A word can go on from the end of a verse into the next."""
    syllables = [syllable_in(event, verse) for verse in verses for event in events]
    return _SYLLABLE_BREAK.sub("", " ".join(filter(None, syllables)))


def sung_lines(melody: Melody, verse: int) -> list[str]:
    """The text of each line that has any."""
    lines = (sung_text(melody.events[start:stop], verse) for start, stop in melody.line_spans)
    return [line for line in lines if line]


def text_verses(melody: Melody) -> list[list[str]]:
    """The lines of each verse that is given as text."""
    return [text.split(LINE_BREAK) for name, text in melody.metadata if name == WORDS]
