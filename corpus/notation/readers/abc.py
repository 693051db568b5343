"""ABC tunes and tunebooks, after the standard's version 2.1. A line of music is a line of the song."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from corpus.notation.errors import NotationError
from corpus.notation.melody import Melody
from corpus.notation.readers import abc_fields
from corpus.notation.readers.abc_music import SYMBOLS, TOKEN, Voice
from corpus.notation.readers.staff import MAX_STAVES, Staff
from corpus.notation.readers.voices import build_melody

_FIELD = re.compile(r"([A-Za-z+]):(?!\|)(.*)|([H-WYh-w]):(.*)")
_COMMENT = re.compile(r'(?<!\\)%.*|("[^"]*")')
_DIRECTIVES = ("propagate-accidentals", "linebreak")

Rows = list[tuple[int, str]]  # lines of the file, with their numbers


class Tune(NamedTuple):
    defaults: Rows  # from the head of the book
    rows: Rows


def tunes(text: str) -> list[Tune]:
    """A tune begins at X: or, where that was left out, at a title after an empty line."""
    chunks: list[Rows] = [[]]
    has_key = after_gap = False
    for number, row in enumerate(re.split(r"\r*\n|\r", text), 1):
        row = row.strip().lstrip("\ufeff")
        if row.startswith("X:") or (has_key and after_gap and row.startswith("T:")):
            chunks.append([])
            has_key = False
        chunks[-1].append((number, row))
        has_key, after_gap = has_key or row.startswith("K:"), not row
    head = chunks[0]
    if any(row.startswith("K:") for _, row in head) and (len(chunks) == 1 or any("|" in r for _, r in head)):
        return [Tune([], rows) for rows in chunks]
    if len(chunks) == 1:
        raise NotationError("There is no ABC tune: no line begins with X: or K:.")
    defaults = [(n, row) for n, row in head if re.match(r"[A-DF-IL-ORSUZ]:|%%", row)][:100]
    return [Tune(defaults, rows) for rows in chunks[1:]]


def read(tune: Tune, voice: int = 0) -> Melody:
    reader = _Reader()
    for number, row in _without_text(tune.defaults + tune.rows):
        try:
            reader.read(row)
        except NotationError as error:
            raise NotationError(f"Line {number}: {error}") from None
    if not reader.in_body:
        raise NotationError("The tune has no K: line, which gives the key and must come before the music.")
    return build_melody(
        [part.staff for part in reader.voices.values() if part.staff.measures],
        voice,
        title=reader.title,
        metadata=reader.metadata,
        tempo=reader.tempo,
    )


def _without_text(rows: Rows) -> Iterator[tuple[int, str]]:
    """Leaves out comments and free text. An empty line ends a tune, unless plain music follows it."""
    in_text = in_body = after_gap = False
    waiting: Rows = []
    music = ""
    for number, row in rows:
        if row.startswith(("%%begin", "%%end")):
            in_text = row.startswith("%%begin")
        if row.startswith("%%") and row[2:].startswith(_DIRECTIVES):
            row = f"I:{row[2:]}"
        if not row and not in_text:
            after_gap = in_body
        if in_text or not row or row.startswith("%"):
            continue
        field = _FIELD.match(row)
        if "%" in row:
            row = (re.sub(r"(?<!\\)%.*", "", row) if field else _COMMENT.sub(r"\1", row)).rstrip()
        if after_gap and field and row[0] not in "wW":
            waiting.append((number, row))
            continue
        if after_gap and not field:
            if music.endswith("|]") or (music and not _is_music(row)):
                return
            yield from waiting
            after_gap, waiting = False, []
        in_body = in_body or row.startswith("K:")
        music = row if in_body and not field else music
        yield number, row


def _is_music(row: str) -> bool:
    tokens = list(TOKEN.finditer(row[:1000]))
    odd = any(
        t.lastgroup == "unknown" or (t[0].isalpha() and t.lastgroup == "decoration" and t[0] not in SYMBOLS)
        for t in tokens
    )
    return not odd and sum(token.lastgroup == "note" for token in tokens) > 2 and "|" in row


class _Reader:
    def __init__(self) -> None:
        self.title = ""
        self.metadata: list[tuple[str, str]] = []
        self.tempo: float | None = None
        self.in_body = False
        self.voices: dict[str, Voice] = {}
        # The header's fields are set on this voice, and each of the tune's voices starts as a copy of it.
        self._header = self._voice = Voice(Staff(), Fraction(0), dict(SYMBOLS))
        self._declared: dict[str, str] = {}
        self._rows_are_lines = True
        self._continued = False
        self._previous = ""
        self._words = ""

    def read(self, row: str) -> None:
        if _FIELD.match(row):
            self._field(row[0], row[2:].strip())
        elif self.in_body:
            self._music(row)
        elif "|" in row and _is_music(row):
            raise NotationError("Music comes before the K: line, which gives the key.")
        elif self._previous in abc_fields.METADATA:
            self._field("+", row)

    def _music(self, row: str) -> None:
        if not self._continued:
            self._voice.begin_row()
        self._previous, self._words = "", ""
        for token in TOKEN.finditer(row):
            kind = token.lastgroup
            if kind == "field":
                self._field(token[0][1], token[0][3:-1].strip())
            elif kind != "skip":
                getattr(self._voice, str(kind))(token)
        self._continued = row.endswith("\\")
        self._voice.end_row(ends_line=self._rows_are_lines and not self._continued)

    def _field(self, name: str, text: str) -> None:
        voice = self._voice
        if name == "+":
            if self._previous == "w":
                voice.sing_on(text)
            elif self._previous in abc_fields.METADATA:
                self.metadata.append((abc_fields.METADATA[self._previous], abc_fields.unescape(text)))
            return
        if name == "w" and self._previous == "w" and self._words.endswith("\\"):
            voice.sing_on(text)
        elif name == "w" and self._previous in ("w", "verse"):
            name = "verse"
        elif name == "w":
            voice.sing(text)
        elif name == "T" and not self.title:
            self.title = abc_fields.unescape(text)
        elif name in abc_fields.METADATA:
            self.metadata.append((abc_fields.METADATA[name], abc_fields.unescape(text)))
        elif name == "K":
            self._key(text)
        elif name == "M":
            voice.staff.close_bar()
            voice.staff.meter = abc_fields.parse_meter(text)
        elif name == "L":
            voice.unit = abc_fields.parse_unit(text)
        elif name == "Q":
            self.tempo = self.tempo or abc_fields.parse_tempo(text)
        elif name == "V":
            self._switch(text)
        elif name in "Um" and (match := re.match(r"([~H-Wh-w])[^=]*=\s*[!+]?([^!+]*)", text)):
            voice.symbols[match[1]] = match[2]
        elif name == "I":
            self._instruction(*text.partition(" ")[::2])
        self._previous, self._words = name, text

    def _instruction(self, name: str, value: str) -> None:
        if name == "linebreak":
            self._rows_are_lines = "<EOL>" in value
        elif name == "propagate-accidentals" and value.strip() in ("not", "octave", "pitch"):
            self._voice.accidentals.reach = value.strip()

    def _key(self, text: str) -> None:
        voice = self._voice
        if parsed := abc_fields.parse_key(text, voice.staff.key):
            voice.staff.key, changes = parsed
            voice.accidentals.set_key(voice.staff.key)
            voice.accidentals.signature |= changes
            voice.accidentals.clear()
        if (shift := abc_fields.octave_shift(text)) is not None:
            voice.shift = shift
        if not self.in_body:
            self.in_body = True
            short = voice.staff.meter and voice.staff.meter.quarters < 3
            voice.unit = voice.unit or Fraction(1, 4 if short else 2)
            self._switch(next(iter(self._declared), ""))

    def _switch(self, text: str) -> None:
        label = text.partition(" ")[0]
        if len(self._declared) + len(self.voices) > 2 * MAX_STAVES:
            raise NotationError(f"The tune has more than {MAX_STAVES} voices.")
        if not self.in_body:
            self._declared[label] = text
            return
        if label not in self.voices:
            unnamed = self.voices.get("")
            # Fields between the header and the first V: are meant for every voice.
            model = unnamed if unnamed and not unnamed.staff.measures else self._header
            staff = Staff(f"Voice {label}" if label else "", model.staff.meter, model.staff.key)
            self.voices[label] = new = Voice(staff, model.unit, model.symbols)
            new.accidentals.signature = dict(model.accidentals.signature)
            new.accidentals.reach, new.shift = model.accidentals.reach, model.shift
            text = f"{self._declared.get(label, '')} {text}"
        voice = self._voice = self.voices[label]
        voice.begin_row()
        settings = abc_fields.settings(text)
        voice.staff.name = settings.get("name") or settings.get("nm") or voice.staff.name
        if (shift := abc_fields.octave_shift(re.sub('"[^"]*"', "", text).partition(" ")[2])) is not None:
            voice.shift = shift
