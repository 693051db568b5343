"""Plaine & Easie incipits (versions 1 and 2): as fields such as @data, as JSON, or on one line."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import cycle, repeat

import msgspec
from msgspec.structs import replace

from corpus.notation.errors import NotationError
from corpus.notation.melody import NO_RHYTHM, Melody
from corpus.notation.pitch import Key, Pitch
from corpus.notation.readers.lengths import dotted, meter_of, usual_normal
from corpus.notation.readers.limits import few_tunes, short_text
from corpus.notation.readers.remarks import CUT_OFF, Remarks
from corpus.notation.readers.staff import Accidentals, Staff, Symbol, duration, key_of
from corpus.notation.readers.voices import build_melody
from corpus.notation.rhythm import Meter

_CLEF = r"%[A-Za-z][-+*:]\d"
_SIGN = r"(?:[co]\.?/?)?(?:\d{1,3}(?:/\d{1,3})?)?"
_COMMON = rf"""(?P<note>[A-G])|(?P<rest>-)|(?P<octave>['’‘]{{1,9}}|,{{1,9}})|(?P<lengths>(?:\d\.*){{1,64}})
    |(?P<accidental>xx?|bb?|n)|(?P<bar>:?//?:?)|(?P<bars>=\d{{0,9}})|(?P<clef>{_CLEF})|(?P<opening>\()
    |(?P<closing>(?:;\d{{1,9}}(?::\d{{1,9}})?\}}?)?\))|(?P<figure>!f*)|(?P<key>\$(?:[xbn][A-G\[\]]*)*)
    |(?P<meter>@{_SIGN}(?:\|{_SIGN}){{0,7}})"""
_VERSION_1 = re.compile(
    rf"""{_COMMON}|(?P<skip>[\s{{}}]+)|(?P<grace>qq|[gqr])|(?P<sign>[t+^i])|(?P<validity>~[?+t]?\s*$)
    |(?P<unknown>.)""",
    re.VERBOSE,
)
# The drafts of version 2 open a group of grace notes with y or with q, which can also be a single one.
_VERSION_2 = re.compile(
    rf"""{_COMMON}|(?P<skip>[\s{{}}u]+)|(?P<graces>y|qs?(?=[^gqry/]{{0,200}}r))|(?P<grace>[gq]s?|r)
    |(?P<sign>[tpi])|(?P<tie>_)|(?P<chord>[\^>])|(?P<unknown>.)""",
    re.VERBOSE,
)
_VALIDITY = {
    "~?": "The cataloguer notes a mistake in the incipit, which has not been corrected.",
    "~+": "The cataloguer notes that a mistake in the incipit has been corrected.",
    "~t": "The cataloguer notes that the incipit has been transcribed into modern notation.",
}
_NEUMES = f"The source is in neumes, and {NO_RHYTHM}"
_MENSURAL = "The source is in mensural notation. Each note value is read as twice the next."
_LENGTHS = {digit: Fraction(16, 2**index) for index, digit in enumerate("0912486357")}
_ALTERS = {"x": 1, "xx": 2, "b": -1, "bb": -2, "n": 0}
_BARLINES = {"/": "single", "//": "double", "//:": "double", "/:": "single"}
_JSON = re.compile(r'\s*\{\s*"')
_LINE = re.compile(r"@([A-Za-z]+)[^\S\r\n]*:([^\r\n]*)|\S[^\r\n]*")  # a field, or another line
_MUSIC = ("clef", "keysig", "timesig", "data", "end", "version")


def tunes(text: str) -> list[dict[str, str]]:
    """Each incipit's fields. A field that comes again begins the next incipit."""
    if _JSON.match(text):
        try:
            return [msgspec.json.decode(text, type=dict[str, str])]
        except (msgspec.DecodeError, UnicodeError) as error:
            raise NotationError(f"The JSON is damaged: {error}.") from None
    records = few_tunes(filter(None, _records(text)))
    if not any("data" in record for record in records):
        raise NotationError("There is no Plaine & Easie incipit: no line begins with @data: or with a clef.")
    return records


def _records(text: str) -> Iterator[dict[str, str]]:
    record: dict[str, str] = {}
    name = ""
    for match in _LINE.finditer(text):
        if match[1]:
            name = match[1].lower()
            if name in record:
                yield record
                record = {}
            record[name] = match[2].strip()
        elif match[0].startswith(";pe2") and not name:
            yield {"version": "pe2", "data": match[0][4:]}
        elif re.match(_CLEF, match[0]) and not name:
            yield {"data": match[0]}
        elif name == "data":
            raise NotationError("The @data field goes on in another line. Write it on one.")
    yield record


def read(fields: dict[str, str], voice: int = 0) -> Melody:
    second = fields.get("version", "").lower() in ("pe2", "2")
    incipit = _Incipit(dotted_128ths=second)
    incipit.clef(fields.get("clef", ""))
    incipit.key(fields.get("keysig", "")[:100])
    incipit.meter(fields.get("timesig", "").lower())
    for token in (_VERSION_2 if second else _VERSION_1).finditer(short_text(fields.get("data", ""))):
        kind = token.lastgroup or "unknown"
        if kind == "unknown":
            cause = f"“{token[0]}”, at place {token.end()} of the data, is not Plaine & Easie"
            advice = " If this is version 2, add @version:pe2." * (token[0] in "_>puy")
            raise NotationError(f"{cause} version 2." if second else f"{cause}.{advice}")
        if kind != "skip":
            getattr(incipit, kind)(token[0])
    if incipit.staff.is_cut_off:
        incipit.remarks.sentences.append(CUT_OFF)
    incipit.bar("/")
    title = fields.get("title") or fields.get("start", "")
    metadata = [(n.capitalize(), text) for n, text in fields.items() if n not in _MUSIC and text != title]
    return build_melody([incipit.staff], voice, title=title, metadata=metadata + incipit.remarks.metadata())


class _Incipit:
    """Each kind of token has the method of its name."""

    def __init__(self, *, dotted_128ths: bool) -> None:
        self.staff = Staff()
        self.remarks = Remarks()
        self._dotted_128ths = dotted_128ths  # version 1 writes neumes with that length
        self._accidentals = Accidentals()
        self._octave = 4
        self._alter: int | None = None
        self._lengths: Iterator[Fraction] = repeat(_LENGTHS["4"])
        self._unused: Fraction | None = None  # a length that no note has taken yet
        self._total: Fraction | None = None  # of the tuplet, if it is given
        self._grace = ""
        self._in_chord = False  # the next note joins the one before
        self._chord_open = False
        self._symbols: list[Symbol] = []
        self._held: Symbol | None = None
        self._group: int | None = None  # where the open bracket is among the symbols
        self._figure: int | None = None

    def note(self, letter: str) -> None:
        held = self._held.ties if self._held else ()
        pitch = self._accidentals.pitch(letter, self._alter, self._octave, held)
        if self._in_chord and self._symbols:
            last = self._symbols[-1]
            last.pitches = (*last.pitches[:32], pitch)
            last.ties = last.ties and last.pitches
        else:
            self._add((pitch,))
        self._alter, self._in_chord = None, self._chord_open

    def rest(self, text: str) -> None:
        self._add(())

    def _add(self, pitches: tuple[Pitch, ...]) -> None:
        length = Fraction(1, 2) if self._grace == "g" else next(self._lengths)
        self._symbols.append(symbol := self.staff.add(Symbol(pitches, length)))
        self._unused = None
        if self._grace:
            symbol.grace, self._grace = True, "qq" * (self._grace == "qq")
        else:
            self._held = symbol

    def tie(self, text: str) -> None:
        """The sign stands for the tie and for the note that it leads to."""
        bar = self.staff.measures[-1].layers[0][-64:] if self.staff.measures else []
        first = next((symbol for symbol in reversed(bar) if not symbol.grace), None)
        if first is None or not first.pitches:
            raise NotationError("The tie _ does not follow a note.")
        first.ties = first.pitches
        self._add(first.pitches)

    def chord(self, text: str) -> None:
        if self._chord_open == (text == "^"):
            raise NotationError("A chord must stand between ^ and >.")
        self._chord_open, self._in_chord = text == "^", False

    def clef(self, text: str) -> None:
        notation = text.lstrip("%")[1:2]
        if notation == ":":
            self._neumes()
        elif notation in ("+", "*"):
            self.remarks.sentences.append(_MENSURAL)

    def _neumes(self) -> None:
        self.remarks.sentences.append(_NEUMES)
        self.staff.meter, self._lengths = None, repeat(Fraction(1))

    def validity(self, text: str) -> None:
        if sentence := _VALIDITY.get(text.strip()):
            self.remarks.sentences.append(sentence)

    def octave(self, text: str) -> None:
        self._octave = 4 - len(text) if text[0] == "," else 3 + len(text)

    def lengths(self, text: str) -> None:
        """Several in a row are a rhythm that the following notes repeat."""
        if text == "7." and not self._dotted_128ths:
            self._neumes()
            return
        lengths = _lengths(text)
        if self._group == len(self._symbols):
            self._total = self._unused
        self._lengths, self._unused = cycle(lengths), lengths[0]

    def accidental(self, text: str) -> None:
        self._alter = _ALTERS[text]

    def bar(self, text: str) -> None:
        if self._group is not None:
            raise NotationError("A bracket is not closed within its bar.")
        if self._chord_open:
            raise NotationError("A chord must stand between ^ and >.")
        self.staff.close_bar(_BARLINES.get(text, "repeat"))
        self.staff.opens_repeat |= text.endswith(":")
        self._accidentals.clear()

    def bars(self, text: str) -> None:
        self.staff.rest_bars(int(text[1:] or 1))

    def opening(self, text: str) -> None:
        if self._group is not None:
            raise NotationError("A bracket is opened inside another.")
        self._group, self._total = len(self._symbols), None

    def closing(self, text: str) -> None:
        """Brackets round one note are a fermata, and round more a tuplet."""
        if self._group is None:
            raise NotationError("A bracket is closed that was not opened.")
        group, self._group = [symbol for symbol in self._symbols[self._group :] if not symbol.grace], None
        if len(group) < 2:
            for symbol in group or self._symbols[-1:]:
                symbol.marks = (*symbol.marks[:8], "fermata")
            return
        count, _, in_place_of = text.strip(";})").partition(":")
        actual = max(int(count or 3), 1)
        normal = int(in_place_of or 0) or usual_normal(actual)
        if self._total and (ratio := self._total / duration(group)) != 1:
            times = actual // ratio.denominator if actual % ratio.denominator == 0 else 1
            actual, normal = ratio.denominator * times, ratio.numerator * times
        for symbol in group:
            symbol.actual, symbol.normal = actual, normal

    def grace(self, text: str) -> None:
        self._grace = "" if text == "r" else text.removesuffix("s")

    def graces(self, text: str) -> None:
        self._grace = "qq"

    def sign(self, text: str) -> None:
        if text == "i":
            self.staff.repeat_bar()
        elif text == "^":
            self._in_chord = True
        elif self._symbols and text == "+":
            self._symbols[-1].ties = self._symbols[-1].pitches
        elif text == "p":
            for symbol in (self.staff.layer or [])[-1:]:
                symbol.marks = (*symbol.marks[:8], "fermata")
        elif self._symbols:
            self._symbols[-1].marks = (*self._symbols[-1].marks[:8], "trill")

    def figure(self, text: str) -> None:
        if self._figure is None:
            self._figure = len(self._symbols)
            return
        figure, self._figure = self._symbols[self._figure :], None
        for _ in text[1:]:
            self._symbols += [self.staff.add(replace(symbol)) for symbol in figure]

    def key(self, text: str) -> None:
        self.staff.key, self._accidentals.signature = _key(text)

    def meter(self, text: str) -> None:
        self.staff.meter = _meter(text)


@lru_cache(maxsize=256)
def _key(text: str) -> tuple[Key, dict[str, float]]:
    """With each letter's alteration."""
    signs = re.sub(r"[$\[\]\s]", "", "" if text.lower() == "none" else text)
    if not re.fullmatch("([xbn][A-G]*)*", signs):
        raise NotationError(f"“{text[:20]}” is not a key signature.")
    groups = re.findall("([xb])([A-G]*)", signs)
    signature = {letter: _ALTERS[sign] for sign, letters in groups for letter in letters}
    return key_of(sum(signature.values())), dict(signature)


@lru_cache(maxsize=256)
def _meter(text: str) -> Meter | None:
    """Of the mensural signs, only c and c/ name a modern meter."""
    text = text.strip("@ ").partition("|")[0]
    if match := re.search(r"(\d{1,3})/(\d{1,3})", text):
        return meter_of(int(match[1]), int(match[2]))
    return {"c": meter_of(4, 4), "c/": meter_of(2, 2)}.get(text)


@lru_cache(maxsize=1024)
def _lengths(text: str) -> tuple[Fraction, ...]:
    lengths = [dotted(_LENGTHS[value[0]], len(value) - 1) for value in re.findall(r"[0-9]\.*", text)]
    if not lengths:
        raise NotationError(f"“{text}” is not a length.")
    return tuple(lengths)
