"""A melody's sounding notes as the rows of a table."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from corpus.notation.melody import Melody

NOTE_COLUMNS = ("melody", "line", "onset", "duration", "midi", "pitch", "lyric")
NOTE_TABLE_COLUMNS = ("melody", "midi")  # those that a table needs to be read as music
_spelling = lru_cache(maxsize=1024)(str)


def note_rows(melody_id: str, melody: Melody) -> Iterator[tuple[str | int, ...]]:
    """A melody with no rhythm has no times."""
    notes, ticks, has_rhythm = melody.notes, melody.ticks, melody.has_rhythm
    for index, line, onset, duration, midi in zip(
        notes.event, notes.line, notes.onset, notes.duration, notes.midi, strict=True
    ):
        event = melody.events[index]
        yield (
            melody_id,
            line + 1,
            _quarters(onset, ticks) if has_rhythm else "",
            _quarters(duration, ticks) if has_rhythm else "",
            midi,
            _spelling(event.pitch),
            event.lyric.lstrip("-"),  # a spreadsheet would take a leading hyphen for a formula
        )


@lru_cache(maxsize=16384)
def _quarters(time: int, ticks: int) -> str:
    return str(Fraction(time, ticks))
