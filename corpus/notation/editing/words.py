"""Keeps syllables with their notes when a note is typed in or out. ABC would hand them on in order."""

from difflib import SequenceMatcher
from typing import NamedTuple

from corpus.notation.editing.changes import common_ends
from corpus.notation.editing.text import note_tokens, rows_of
from corpus.notation.readers.abc import FIELD
from corpus.notation.readers.abc_fields import syllables
from corpus.notation.readers.abc_music import TOKEN
from corpus.notation.readers.limits import short_text
from corpus.notation.writers.abc_text import UNSUNG, Verse

_LONGEST_ROW = 500  # notes


class _Line(NamedTuple):
    notes: list[str]  # as typed
    verses: list[int]  # where its w: rows are in the text


def with_words_in_place(saved: str, typed: str) -> str:
    """`typed`, with its w: rows made to fit, unless syllables were added, removed or moved in them."""
    old_rows, rows = rows_of(saved), rows_of(short_text(typed))
    old_lines, lines = _lines(old_rows), _lines(rows)
    if len(old_lines) != len(lines):
        return typed
    for old, new in zip(old_lines, lines, strict=True):
        if len(old.notes) == len(new.notes) or max(len(old.notes), len(new.notes)) > _LONGEST_ROW:
            continue
        places = _places(old.notes, new.notes)
        for was, at in zip(old.verses, new.verses, strict=False) if places else ():
            before, sung = (list(syllables(row.strip()[2:], False)) for row in (old_rows[was], rows[at]))
            if [*map(bool, before)] == [*map(bool, sung)] and "|" not in sung and any(sung):
                rows[at] = f"w:{_row(_moved(sung, places, len(new.notes)), len(new.notes)) or UNSUNG}"
    return typed if rows == rows_of(typed) else "\n".join(rows)


def _lines(rows: list[str]) -> list[_Line]:
    lines: list[_Line] = []
    for number, row in enumerate(rows):
        if lines and row.lstrip().startswith("w:"):
            lines[-1].verses.append(number)
        elif not FIELD.match(row.lstrip()) and (tokens := list(note_tokens(row))):
            # A chord has one syllable for all its notes.
            has_chord = any(token.lastgroup == "chord" for token in TOKEN.finditer(row))
            lines.append(_Line([token[0] for token in tokens if not has_chord], []))
    return lines


def _places(old: list[str], new: list[str]) -> dict[int, int]:
    """Where each old note that is left now stands. Nothing if most are others, as after transposing."""
    head, tail = common_ends(old, new)
    between = old[head : len(old) - tail], new[head : len(new) - tail]
    places, kept = {n: n for n in range(head)}, head + tail
    for kind, first, stop, start, end in SequenceMatcher(None, *between, autojunk=False).get_opcodes():
        places.update(zip(range(head + first, head + stop), range(head + start, head + end), strict=False))
        kept += (stop - first) * (kind == "equal")
    places.update({len(old) - n: len(new) - n for n in range(1, tail + 1)})
    return places if kept and 2 * kept >= len(old) - 1 else {}


def _moved(sung: list[str], places: dict[int, int], count: int) -> dict[int, str]:
    """The syllables by their new notes. None is lost with its note."""
    kept = [note for note, syllable in enumerate(sung) if syllable and note in places]
    moved: dict[int, str] = {}
    place = -1
    for note, syllable in enumerate(sung):
        if note in places:
            place = places[note]
        elif syllable:
            taken = next((places[later] for later in kept if later > note), count)
            place += place < 0 or place + 1 < taken
        if syllable and place in moved:
            within_word = syllable.startswith("-")
            moved[place] = moved[place][:-1] + syllable[1:] if within_word else f"{moved[place]} {syllable}"
        elif syllable:
            moved[place] = syllable
    return moved


def _row(sung: dict[int, str], count: int) -> str:
    """A last word that goes on in the next line keeps its hyphen, since a syllable is there to answer it."""
    return Verse(sung | {count: "-on"}).row(range(count), ())
