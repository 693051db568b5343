"""ABC tunes and tunebooks, after the standard's version 2.1. A line of music is a line of the song."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from msgspec.structs import replace

from corpus.notation.errors import NotationError, PlacedError
from corpus.notation.melody import Melody
from corpus.notation.pitch import Key
from corpus.notation.readers import abc_fields
from corpus.notation.readers.abc_music import QUOTED, SYMBOLS, TOKEN, Voice
from corpus.notation.readers.limits import MAX_STAVES, MAX_TEXT, few_tunes, short_text
from corpus.notation.readers.remarks import CUT_OFF, Remarks
from corpus.notation.readers.staff import Staff
from corpus.notation.readers.text_limits import MAX_METADATA
from corpus.notation.readers.voices import build_melody
from corpus.notation.verses import LINE_BREAK, WORDS
from groundwork.text import Decoded, decode_file

FIELD = re.compile(r"[A-Za-z+]:(?![|:\]])|[H-WYh-w]:")  # A:| and A:: are a note and a repeat sign
_COMMENT = re.compile(rf"(?<!\\)%.*|({QUOTED})")
_DEFAULT = re.compile(r"[A-DF-IL-ORSUZ]:.{0,500}$|%%(?:propagate|linebreak)")
_CHARSET = re.compile(rb"(?:I: ?|%%)(?:abc-charset|encoding)[ \t]{1,9}([\w-]{1,40})")
_DIRECTIVES = ("propagate-accidentals", "linebreak", "abc-creator", "tunekin:")
CREATOR = "Tunekin"  # the abc-creator of the files that Tunekin writes

_START = re.compile(
    r"\n(?=[ \t\ufeff]{0,9}X:)|\n[ \t]{0,9}\n(?=(?:T:.*\n){1,4}(?:[A-JL-SU-WYZ]:.*\n){0,20}K:)"
)
_KEY = re.compile(r"^[ \t]{0,99}K:", re.MULTILINE)

Rows = list[tuple[int, str]]  # lines of the file, with their numbers


class TuneText(NamedTuple):
    defaults: Rows  # from the head of the book
    first_line: int
    text: str


def decode(data: bytes, encoding: str) -> Decoded:
    declared = None if data.isascii() else _CHARSET.search(data)
    return decode_file(data, encoding, declared=declared[1].decode() if declared else "")


def tunes(text: str) -> list[TuneText]:
    """A tune begins at X: or, where that was left out, at a new title and key after an empty line."""
    text = "\n" + text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    cuts = [0]
    for match in few_tunes(_START.finditer(text)):
        if match[0] == "\n" or _KEY.search(text, max(cuts[-1], match.start() - 20_000), match.start()):
            cuts.append(match.end())
    chunks = [text[start:stop] for start, stop in pairwise([*cuts, len(text)])]
    numbers = accumulate((chunk.count("\n") for chunk in chunks), initial=0)
    head, *rest = (TuneText([], number, chunk) for number, chunk in zip(numbers, chunks, strict=False))
    if _KEY.search(head.text) and (not rest or "|" in head.text):
        return [head, *rest]
    if not rest:
        raise NotationError("There is no ABC tune: no line begins with X: or K:.")
    rows = enumerate(head.text[:MAX_TEXT].split("\n"))
    defaults = [(number, row) for number, row in rows if _DEFAULT.match(row)][:30]
    return [tune._replace(defaults=defaults) for tune in rest]


def read(tune: TuneText, voice: int = 0) -> Melody:
    reader = _Reader()
    rows = enumerate(map(str.strip, short_text(tune.text).lstrip("\ufeff").split("\n")), tune.first_line)
    for number, row in _without_text([*tune.defaults, *rows], reader.remarks):
        try:
            reader.read(row)
        except NotationError as error:
            columns = reader.token.span() if reader.token else (0, len(row))
            raise PlacedError(str(error), number, columns) from None
    if not reader.in_body:
        raise NotationError("The tune has no K: line, which gives the key and must come before the music.")
    if any(part.staff.is_cut_off for part in reader.voices.values()):
        reader.remarks.sentences.append(CUT_OFF)
    if reader.order and not (reader.parts and reader.parts >= set(abc_fields.parse_order(reader.order))):
        reader.remarks.left_out.add("the order of the parts")
    melody = build_melody(
        [part.staff for part in reader.voices.values() if part.staff.measures],
        voice,
        title=reader.title,
        metadata=reader.metadata + _text_blocks(tune.text) + reader.remarks.metadata(),
        tempo=reader.tempo,
    )
    return _with_loose_ties(melody, reader.loose_ties) if reader.loose_ties else melody


def _with_loose_ties(melody: Melody, places: set[str]) -> Melody:
    """They are neither drawn nor heard. If the file has been edited so that one would be, none is taken."""
    events = [
        replace(e, tied=True) if e.pitch and str(n) in places else e for n, e in enumerate(melody.events)
    ]
    tied = replace(melody, events=tuple(events))
    return tied if len(tied) == len(melody) else melody


def _text_blocks(text: str) -> list[tuple[str, str]]:
    """Each paragraph that is printed under the music, as further verses often are."""
    key = _KEY.search(text) if "%%begintext" in text else None
    blocks = (
        [part.partition("%%endtext")[0] for part in text[key.end() :].split("%%begintext")[1:]] if key else []
    )
    if sum(map(len, blocks)) > MAX_METADATA // 2:
        return Remarks(left_out={"the long text after the music"}).metadata()
    rows = [row.removeprefix("%%").strip() for block in blocks for row in [*block.split("\n")[1:], ""]]
    paragraphs = (LINE_BREAK.join(lines) for is_text, lines in groupby(rows, bool) if is_text)
    return [("Text on the page", abc_fields.unescape(paragraph)) for paragraph in paragraphs]


def _without_text(rows: Rows, remarks: Remarks) -> Iterator[tuple[int, str]]:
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
        field = FIELD.match(row)
        if "%" in row:
            row = (re.sub(r"(?<!\\)%.*", "", row) if field else _COMMENT.sub(r"\1", row)).rstrip()
        if after_gap and field and row[0] not in "wW":
            waiting.append((number, row))
            continue
        if after_gap and not field:
            if music.endswith("|]") or (music and not _is_music(row)):
                if _is_music(row):
                    remarks.left_out.add(f"the music from line {number}, after the tune's end")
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
        self.remarks = Remarks()
        self.tempo: float | None = None
        self.loose_ties: set[str] = set()
        self.order = ""  # of the parts, as the header has it
        self.parts: set[str] = set()
        self.in_body = False
        self.token: re.Match[str] | None = None  # the one that is being read
        self.voices: dict[str, Voice] = {}
        # The header's fields are set on this voice, and each of the tune's voices starts as a copy of it.
        self._header = self._voice = Voice(Staff(), Fraction(0), dict(SYMBOLS), self.remarks)
        self._declared: dict[str, str] = {}
        self._rows_are_lines = True
        self._continued = self._in_verse = self._is_ours = False
        self._previous = ""
        self._words = ""

    def read(self, row: str) -> None:
        if FIELD.match(row):
            self._field(row[0], row[2:].strip())
        elif self.in_body:
            self._music(row)
        elif "|" in row and _is_music(row):
            raise NotationError("Music comes before the K: line, which gives the key.")
        elif self._previous in abc_fields.METADATA:
            self._field("+", row)

    def _music(self, row: str) -> None:
        if not self._continued and row[0] != "&":  # words under an overlay are for the line above it
            self._voice.begin_row()
        self._previous, self._words = "", ""
        if self._is_ours and not self._voice.staff.measures:
            self._voice.linebreak()  # so that a tune of one line counts as marked
        for token in TOKEN.finditer(row):
            kind, self.token = token.lastgroup, token
            if kind == "field":
                self._field(token[0][1], token[0][3:-1].strip())
            elif kind != "skip":
                getattr(self._voice, str(kind))(token)
        self._continued, self.token = row.endswith("\\"), None
        self._voice.end_row(ends_line=self._rows_are_lines and not self._continued)

    def _field(self, name: str, text: str) -> None:
        voice = self._voice
        if name == "+":
            if self._previous == "w":
                voice.sing_on(text)
            elif self._previous == "W":
                self._add_words(text)
            elif self._previous in abc_fields.METADATA:
                self.metadata.append((abc_fields.METADATA[self._previous], abc_fields.unescape(text)))
            return
        if name == "w" and self._previous == "w" and self._words.endswith("\\"):
            voice.sing_on(text)
        elif name == "w" and self._previous == "w":
            voice.sing_next_verse(text)
        elif name == "w":
            voice.sing(text)
        elif name == "W":
            self._add_words(text)
        elif name == "T" and not self.title:
            self.title = abc_fields.unescape(text)
        elif name == "N" and self._is_ours and ": " in text:
            label, _, value = text.partition(": ")
            self.metadata.append((abc_fields.unescape(label), abc_fields.unescape(value)))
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
        elif name == "P" and text and not self.in_body:
            self.order = text
        elif name == "P" and re.match(r"[A-Z]\b", text) and (order := abc_fields.parse_order(self.order)):
            self.parts.add(text[0])
            voice.begin_part(text[0], order)
        elif name == "s":
            self.remarks.left_out.add("the signs of s: lines")
        elif name == "I" or (name == "r" and text.startswith("tunekin:")):
            self._instruction(*text.partition(" ")[::2])
        self._previous, self._words = name, text

    def _add_words(self, text: str) -> None:
        """An empty W: ends a verse."""
        line = abc_fields.unescape(text).strip()
        if line and self._in_verse and self.metadata[-1:] and self.metadata[-1][0] == WORDS:
            self.metadata[-1] = WORDS, f"{self.metadata[-1][1]}{LINE_BREAK}{line}"
        elif line:
            self.metadata.append((WORDS, line))
        self._in_verse = bool(line)

    def _instruction(self, name: str, value: str) -> None:
        if name == "linebreak":
            self._rows_are_lines = "<EOL>" in value
        elif name == "propagate-accidentals" and value.strip() in ("not", "octave", "pitch"):
            self._voice.accidentals.reach = value.strip()
        elif name == "abc-creator" and value.strip() == CREATOR:
            self._is_ours = True
            self.metadata = [fact for fact in self.metadata if fact != ("Number", "1")]
        elif name == "tunekin:tonic":
            staff = self._voice.staff
            named = abc_fields.parse_key(value.strip(), staff.key).key or staff.key
            staff.key = Key(staff.key.sharps, named.tonic, "" if "modeless" in value else named.mode)
        elif name == "tunekin:loose-ties":
            self.loose_ties = set(value.split())
        elif name == "tunekin:ending-stops":
            self._voice.staff.ending = ""

    def _key(self, text: str) -> None:
        voice = self._voice
        key, changes, microtones, ignored = abc_fields.parse_key(text, voice.staff.key)
        self.remarks.microtones |= microtones
        if ignored:
            self.remarks.sentences.append(f"In K:{text[:40]}, “{' '.join(ignored)[:40]}” was ignored.")
        if key:
            voice.staff.key = key
            voice.accidentals.set_key(voice.staff.key)
            voice.accidentals.signature |= changes
            voice.accidentals.clear()
        voice.shifts |= abc_fields.octave_shifts(text)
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
            self.voices[label] = new = Voice(staff, model.unit, model.symbols, self.remarks)
            new.accidentals.signature = dict(model.accidentals.signature)
            new.accidentals.reach, new.shifts = model.accidentals.reach, dict(model.shifts)
            text = f"{self._declared.get(label, '')} {text}"
        voice = self._voice = self.voices[label]
        voice.begin_row()
        settings = abc_fields.settings(text)
        voice.staff.name = settings.get("name") or settings.get("nm") or voice.staff.name
        voice.shifts |= abc_fields.octave_shifts(re.sub(QUOTED, "", text).partition(" ")[2])
