"""The note table: a row for each note, as `tunekin notes` prints it and as studies publish their melodies.

It has no bars, so its melodies are in free meter.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from corpus.notation.errors import NotationError
from corpus.notation.listing import NOTE_TABLE_COLUMNS
from corpus.notation.melody import MAX_NOTES, TOO_LONG, Melody
from corpus.notation.pitch import Key, Pitch
from corpus.notation.readers.lengths import LONGEST
from corpus.notation.readers.limits import MAX_SILENCE, TOO_SILENT, few_tunes
from corpus.notation.readers.remarks import Remarks
from corpus.notation.readers.spelling import key_of_spelled, likely_key, spell
from corpus.notation.readers.staff import Staff, Symbol, syllable
from corpus.notation.readers.table_times import Row, time_notes
from corpus.notation.readers.voices import build_melody
from corpus.notation.reading import MAX_ID_LENGTH, tidy_id
from groundwork.tables.account import Account
from groundwork.tables.errors import NoHeader, TableError
from groundwork.tables.reading import parse_whole_number, read_rows
from groundwork.wording import some_of

_OPTIONAL = Row._fields[2:]
_PITCH = re.compile(r"([A-G])(##|bb|#?\+?|b?d?)([0-9])")
_ALTERS = {"#": 1, "+": 0.5, "d": -0.5, "b": -1}
_OTHER_PITCH = "The column pitch does not agree with the column midi, and was not used."


class MelodyRows(NamedTuple):
    id: str
    rows: list[Row]
    other_columns: Sequence[str]


def decode(data: bytes, encoding: str) -> tuple[list[MelodyRows], str]:
    account, by_id = Account(), defaultdict[str, list[Row]](list)
    rows = read_rows(
        data, NOTE_TABLE_COLUMNS, _OPTIONAL, encoding=encoding, account=account, na_is_empty=_OPTIONAL
    )
    try:
        for place, (melody_id, *cells) in rows:
            melody_id = melody_id if melody_id in by_id else tidy_id(melody_id)
            if not melody_id:
                raise NotationError(f"Row {place} names no melody. Every note needs its melody's id.")
            by_id[melody_id].append(Row(place, *cells))
    except NoHeader as error:
        raise NotationError(f"It is not a note table. {error}") from error
    except TableError as error:
        raise NotationError(str(error)) from error
    return [MelodyRows(*tune, account.other_columns) for tune in by_id.items()], account.encoding


def tunes(table: list[MelodyRows]) -> list[MelodyRows]:
    return few_tunes(table)


def read(tune: MelodyRows, voice: int = 0) -> Melody:
    if "/" in tune.id or not tune.id.strip(". ") or len(tune.id) > MAX_ID_LENGTH:
        raise NotationError(f"An id needs more than dots, no slash, and at most {MAX_ID_LENGTH} characters.")
    if len(tune.rows) > MAX_NOTES:
        raise NotationError(TOO_LONG)
    rows, spans, sentences, tempo = time_notes(tune.rows)
    remarks = Remarks(list(sentences))
    if others := tune.other_columns:
        remarks.left_out.add(f"the column{'s' * (len(others) > 1)} {some_of(others, 10)[:500]}")
    pitches, key = _pitches(rows, remarks)
    staff = Staff(key=key)
    now, line, within_word = Fraction(0), rows[0].line, False
    for row, pitch, (start, end) in zip(rows, pitches, spans, strict=True):
        if start != now:
            _rest(staff, start - now)
        lyric = row.lyric and syllable([row.lyric], within_word or row.lyric.startswith("-"), False)
        staff.add(Symbol((pitch,), end - start, lyric=lyric, starts_line=row.line not in ("", line)))
        now, line, within_word = end, row.line or line, lyric.endswith("-") if lyric else within_word
    staff.close_bar("final")
    melody = build_melody([staff], voice, metadata=remarks.metadata(), tempo=tempo)
    return replace(melody, lines_proposed=not line)


def _rest(staff: Staff, length: Fraction) -> None:
    if length > 4 * MAX_SILENCE:
        raise NotationError(TOO_SILENT)
    whole, left = divmod(length, LONGEST)
    for part in filter(None, [*[Fraction(LONGEST)] * whole, left]):
        staff.add(Symbol((), part))


def _pitches(rows: Sequence[Row], remarks: Remarks) -> tuple[list[Pitch], Key]:
    """Spelled as the column `pitch` says, if it names the same notes."""
    midi = [_midi(row) for row in rows]
    if any(row.pitch for row in rows):
        spelled = [pitch for row in rows if (pitch := _spelled(row.pitch))]
        pairs = list(zip(spelled, midi, strict=False))
        if len(spelled) == len(midi) and all(abs(pitch.exact_midi - note) < 1 for pitch, note in pairs):
            return spelled, key_of_spelled(spelled)
        remarks.sentences.append(_OTHER_PITCH)
    key = likely_key(midi)
    return [spell(note, after, key) for note, after in zip(midi, midi[1:] + midi[-1:], strict=True)], key


def _midi(row: Row) -> int:
    number = parse_whole_number(row.midi)
    if number is None or not 12 <= number <= 127:
        found = f"“{row.midi[:40]}”" if row.midi else "nothing"
        raise NotationError(
            f"Row {row.place} has {found} under midi, where a whole number from 12 to 127 belongs. "
            "Middle C is 60. A rest has no row: it is a gap before the next onset."
        )
    return number


def _spelled(name: str) -> Pitch | None:
    if not (match := _PITCH.fullmatch(name)):
        return None
    return Pitch.spelled(match[1], sum(_ALTERS[sign] for sign in match[2]), int(match[3]))
