"""Plaine & Easie incipits (version 1): as fields such as @data, as JSON, or on one line."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import cycle, repeat

import msgspec
from msgspec.structs import replace

from corpus.notation.errors import NotationError
from corpus.notation.melody import Melody
from corpus.notation.readers.lengths import dotted, meter_of, usual_normal
from corpus.notation.readers.limits import few_tunes, short_text
from corpus.notation.readers.staff import Accidentals, Staff, Symbol, duration, key_of
from corpus.notation.readers.voices import build_melody

_TOKEN = re.compile(
    r"""(?P<note>[A-G])|(?P<rest>-)|(?P<octave>['’‘]{1,9}|,{1,9})|(?P<lengths>(?:\d\.*){1,64})
    |(?P<accidental>xx?|bb?|n)|(?P<bar>:?//?:?)|(?P<bars>=\d{0,9})|(?P<skip>[\s{}]+|%[A-Za-z][-+]\d)
    |(?P<opening>\()|(?P<closing>(?:;\d{1,9}\}?)?\))|(?P<grace>qq|[gqr])|(?P<sign>[t+^i])|(?P<figure>!f*)
    |(?P<key>\$(?:[xbn][A-G\[\]]*)*)|(?P<meter>@(?:[co]\.?/?)?(?:\d{1,3}(?:/\d{1,3})?)?)|(?P<unknown>.)""",
    re.VERBOSE,
)
_LENGTHS = {digit: Fraction(16, 2**index) for index, digit in enumerate("0912486357")}
_ALTERS = {"x": 1, "xx": 2, "b": -1, "bb": -2, "n": 0}
_BARLINES = {"/": "single", "//": "double", "//:": "double", "/:": "single"}
_MUSIC = ("clef", "keysig", "timesig", "data", "end")


def tunes(text: str) -> list[dict[str, str]]:
    """Each incipit's fields. A field that comes again begins the next incipit."""
    if re.match(r'\s*\{\s*"', text):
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
    for match in re.finditer(r"\S[^\r\n]*", text):
        if field := re.match(r"@([A-Za-z]+)\s*:(.*)", match[0]):
            name = field[1].lower()
            if name in record:
                yield record
                record = {}
            record[name] = field[2].strip()
        elif re.match(r"%[A-Za-z][-+]\d", match[0]) and not name:
            yield {"data": match[0]}
        elif name == "data":
            raise NotationError("The @data field goes on in another line. Write it on one.")
    yield record


def read(fields: dict[str, str], voice: int = 0) -> Melody:
    incipit = _Incipit()
    incipit.key(fields.get("keysig", "")[:100])
    incipit.meter(fields.get("timesig", "").lower())
    for token in _TOKEN.finditer(short_text(fields.get("data", ""))):
        if token.lastgroup == "unknown":
            raise NotationError(f"“{token[0]}”, at place {token.end()} of the data, is not Plaine & Easie.")
        if token.lastgroup != "skip":
            getattr(incipit, str(token.lastgroup))(token[0])
    incipit.bar("/")
    title = fields.get("title") or fields.get("start", "")
    metadata = [(n.capitalize(), text) for n, text in fields.items() if n not in _MUSIC and text != title]
    return build_melody([incipit.staff], voice, title=title, metadata=metadata)


class _Incipit:
    """Each kind of `_TOKEN` has the method of its name."""

    def __init__(self) -> None:
        self.staff = Staff()
        self._accidentals = Accidentals()
        self._octave = 4
        self._alter: int | None = None
        self._lengths: Iterator[Fraction] = repeat(Fraction(1))
        self._unused: Fraction | None = None  # a length that no note has taken yet
        self._total: Fraction | None = None  # of the tuplet, if it is given
        self._grace = ""
        self._in_chord = False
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
            self.rest("")
            self._symbols[-1].pitches = (pitch,)
        self._alter, self._in_chord = None, False

    def rest(self, text: str) -> None:
        length = Fraction(1, 2) if self._grace == "g" else next(self._lengths)
        self._symbols.append(self.staff.add(Symbol((), length, grace=bool(self._grace))))
        self._held = self._held if self._grace else self._symbols[-1]
        self._grace, self._unused = "qq" * (self._grace == "qq"), None

    def octave(self, text: str) -> None:
        self._octave = 4 - len(text) if text[0] == "," else 3 + len(text)

    def lengths(self, text: str) -> None:
        """Several in a row are a rhythm that the following notes repeat."""
        lengths = [dotted(_LENGTHS[value[0]], len(value) - 1) for value in re.findall(r"[0-9]\.*", text)]
        if not lengths:
            raise NotationError(f"“{text}” is not a length.")
        if self._group == len(self._symbols):
            self._total = self._unused
        self._lengths, self._unused = cycle(lengths), lengths[0]

    def accidental(self, text: str) -> None:
        self._alter = _ALTERS[text]

    def bar(self, text: str) -> None:
        if self._group is not None:
            raise NotationError("A bracket is not closed within its bar.")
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
        actual = max(int(text.strip(";})") or 3), 1)
        normal = usual_normal(actual)
        if self._total and (ratio := self._total / duration(group)) != 1:
            times = actual // ratio.denominator if actual % ratio.denominator == 0 else 1
            actual, normal = ratio.denominator * times, ratio.numerator * times
        for symbol in group:
            symbol.actual, symbol.normal = actual, normal

    def grace(self, text: str) -> None:
        self._grace = "" if text == "r" else text

    def sign(self, text: str) -> None:
        if text == "i":
            self.staff.repeat_bar()
        elif text == "^":
            self._in_chord = True
        elif self._symbols and text == "+":
            self._symbols[-1].ties = self._symbols[-1].pitches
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
        signs = re.sub(r"[$\[\]\s]", "", text)
        if not re.fullmatch("([xbn][A-G]*)*", signs):
            raise NotationError(f"“{text[:20]}” is not a key signature.")
        groups = re.findall("([xb])([A-G]*)", signs)
        signature = {letter: _ALTERS[sign] for sign, letters in groups for letter in letters}
        self.staff.key, self._accidentals.signature = key_of(sum(signature.values())), signature

    def meter(self, text: str) -> None:
        """Of the mensural signs, only c and c/ name a modern meter."""
        text = text.strip("@ ")
        if match := re.search(r"(\d{1,3})/(\d{1,3})", text):
            self.staff.meter = meter_of(int(match[1]), int(match[2]))
        else:
            self.staff.meter = {"c": meter_of(4, 4), "c/": meter_of(2, 2)}.get(text)
