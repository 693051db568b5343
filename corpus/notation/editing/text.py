"""A melody as the ABC text that a curator edits, and that text as a melody again."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from corpus.notation.errors import NotationError, PlacedError
from corpus.notation.lines.marking import settle_lines
from corpus.notation.melody import MAX_NOTES, Melody
from corpus.notation.readers import abc
from corpus.notation.readers.abc_music import TOKEN
from corpus.notation.readers.limits import short_text
from corpus.notation.readers.remarks import CUT_OFF
from corpus.notation.readers.text_limits import check_texts
from corpus.notation.verses import WORDS
from corpus.notation.writers.abc import music_rows
from corpus.notation.writers.abc_text import LETTERS, escaped, field_rows
from corpus.notation.writers.layout import printable

BLANK = "T:\nM:4/4\nL:1/8\nK:C\n"
_LONGEST_SEARCHED = 20_000  # characters, for a fault whose place the reader does not know


class TypedMelody(NamedTuple):
    melody: Melody
    remarks: list[str]  # what the text has and the melody lacks


class NoNotes(NotationError):
    pass


def as_text(melody: Melody) -> str:
    """It has the metadata for which ABC has a letter, and not the rest. Verses given as text come last."""
    title, *verses = field_rows(melody.title, [fact for fact in melody.metadata if fact[0] == WORDS])
    facts = [(name, text) for name, text in melody.metadata if name in LETTERS and name != WORDS]
    fields = [f"{LETTERS[name]}:{escaped(printable(text))}" for name, text in facts]
    return "\n".join([title, *fields, *music_rows(melody), *verses, ""])


def rows_of(text: str) -> list[str]:
    return re.split("\r\n|\r|\n", text)


def read_text(text: str) -> TypedMelody:
    """Each row of music is a line. A fault is a `PlacedError`, if it has a place."""
    rows = rows_of(short_text(text))
    _refuse_second_tune(rows)
    try:
        melody = _read(rows)
    except PlacedError as error:
        indent = len(rows[error.line - 1]) - len(rows[error.line - 1].lstrip())
        raise PlacedError(
            error.cause, error.line, (error.columns[0] + indent, error.columns[1] + indent)
        ) from None
    except NotationError as error:
        raise _placed(error, rows) from None
    check_texts(melody)
    remarks = [text for name, text in melody.metadata if name == "Remark" and text != CUT_OFF]
    if melody.voices:
        remarks.append(f"A melody has one voice, so only “{melody.voices[0]}” is kept.")
    facts = tuple(fact for fact in melody.metadata if fact[0] not in ("Remark", "Number"))
    return TypedMelody(
        settle_lines(replace(melody, metadata=facts, voices=(), lines_proposed=False), MAX_NOTES), remarks
    )


def _read(rows: list[str]) -> Melody:
    """In a tunebook an empty row can end the tune. Here that would drop what was typed below it."""
    return abc.read(abc.TuneText([], 1, "\n".join(row if row.strip() else "%" for row in rows)))


def _refuse_second_tune(rows: list[str]) -> None:
    in_body = False
    for number, row in enumerate(rows, 1):
        if in_body and row.lstrip().startswith("X:"):
            cause = "A second tune begins here. Enter one at a time, or import the tunebook."
            raise PlacedError(cause, number, (0, len(row)))
        in_body = in_body or row.lstrip().startswith("K:")


def _placed(error: NotationError, rows: list[str]) -> NotationError:
    """Some faults show only when the tune is whole. The shortest opening that has the fault ends at it."""
    if "has no notes" in str(error):
        return NoNotes("There are no notes yet.")
    if "K:" in str(error) or sum(map(len, rows)) > _LONGEST_SEARCHED:
        return error

    def fails(opening: list[str]) -> bool:
        try:
            _read(opening)
        except NotationError as found:
            return str(found) == str(error)
        return False

    at = bisect_left(range(len(rows) - 1), True, key=lambda last: fails(rows[: last + 1]))
    spans = [token.span() for token in TOKEN.finditer(rows[at])]
    found = bisect_left(spans, True, key=lambda span: fails([*rows[:at], rows[at][: span[1]]]))
    return PlacedError(str(error), at + 1, spans[found] if found < len(spans) else (0, len(rows[at])))


def note_tokens(row: str) -> Iterator[re.Match[str]]:
    """The notes in a row of music, other than grace notes."""
    in_grace = False
    for token in TOKEN.finditer(row.partition("%")[0]):
        if token.lastgroup == "grace":
            in_grace = token[0] != "}"
        elif token.lastgroup == "note" and not in_grace:
            yield token


def note_places(text: str, melody: Melody) -> list[tuple[int, int, int, int]]:
    """For each written note, its sounding note, its row from 1 and its columns.

    Empty if the notes of the text are not those of the melody one by one, as with chords.
    """
    rows = [(number, row) for number, row in enumerate(rows_of(text), 1) if not abc.FIELD.match(row.lstrip())]
    places = [(number, *token.span()) for number, row in rows for token in note_tokens(row)]
    written = [index for index, event in enumerate(melody.events) if event.pitch and not event.grace]
    if len(written) != len(places):
        return []
    return [
        (bisect_right(melody.notes.event, i) - 1, *place) for i, place in zip(written, places, strict=True)
    ]
