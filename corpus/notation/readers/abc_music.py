"""One voice of an ABC tune's body: notes, rhythm, barlines and lyrics (ABC 2.1, sections 4 and 5)."""

import re
from fractions import Fraction
from functools import lru_cache
from itertools import islice

from corpus.notation.errors import NotationError
from corpus.notation.melody import MAX_EVENTS, ORDER, PART
from corpus.notation.pitch import Pitch
from corpus.notation.readers import abc_fields
from corpus.notation.readers.directions import direction_in
from corpus.notation.readers.limits import MAX_CHORD
from corpus.notation.readers.remarks import CHORD_SYMBOLS, DIRECTIONS, DYNAMICS, VERSES, Remarks
from corpus.notation.readers.staff import Accidentals, Staff, Symbol, duration
from corpus.notation.rhythm import Meter
from corpus.notation.verses import MAX_VERSES

_LENGTH = r"(?:\d{1,4})?(?:/{1,6}(?:\d{1,4})?)?"
_TIED_LENGTH = rf"(?:-(?=[\d/]))?{_LENGTH}"  # some books put the tie first
QUOTED = r'"(?:[^"\\]|\\.){0,200}"|"[^"]*"'  # \" is an umlaut, and does not close the text
TOKEN = re.compile(
    rf"""(?P<note>(?P<accidental>{abc_fields.ACCIDENTAL})?
        (?P<letter>[A-Ga-g])(?P<octave>[,']{{0,9}})(?P<length>{_TIED_LENGTH}))
    |(?P<skip>[\s`#*;?@\\]+|y\d*|\[\?\]|=(?:20)?$|(?<=[|\]])X:\s*\d+$)
    |(?P<quoted>{QUOTED})
    |(?P<field>\[[A-Za-z]:[^\][]*\])
    |(?P<bar>(?P<line>:*(?:\[\|\]|\.?\[?\|+\]?):*|:+\]?)(?P<number>\d(?:[,-]\d){{0,9}}\.?)?)
    |(?P<ending>\[\d(?:[,-]\d){{0,9}}\.?|\[(?="[^"]{{0,99}}"[^]]{{0,200}}(?:\||$)))
    |(?P<rest>[zx]{_LENGTH})
    |(?P<bars>[ZX]\d{{0,9}})
    |(?P<tuplet>\(\d{{1,9}}(?::\d{{0,9}}){{0,2}})
    |(?P<overlay>\(&|&\)?)
    |(?P<tie>\.?-)
    |(?P<slur>\.?\(|\))
    |(?P<broken>>{{1,3}}|<{{1,3}})
    |(?P<chord>\[|\]{_TIED_LENGTH})
    |(?P<old_chord>\+(?!f+\+)(?:\ {{0,9}}[\^_=]{{0,2}}[A-Ga-g][,'\d/-]{{0,12}}){{1,32}}\ {{0,9}}\+{_LENGTH})
    |(?P<grace>\{{/?|\}})
    |(?P<decoration>![^!\s|\[\]]{{1,30}}!|\+[^+\s|]{{1,30}}\+|[.~H-Wh-w])
    |(?P<linebreak>[$!])
    |(?P<unknown>.)""",
    re.VERBOSE,
)
# The letters that the standard or common programs define. Any other is more likely a word than music.
SYMBOLS = {".": "staccato", "~": "turn", "H": "fermata", "L": "accent", "M": "mordent", "P": "mordent"}
SYMBOLS |= {"T": "trill", "k": "accent", "K": "accent"} | {"O": "coda", "S": "segno"}
SYMBOLS |= dict.fromkeys("IJNQRUVWsuv", "")
_MARKS = {name: name for name in ("fermata", "trill", "mordent", "turn", "staccato", "accent")}
_MARKS |= {">": "accent", "emphasis": "accent", "roll": "turn", "invertedfermata": "fermata"}
_MARKS |= dict.fromkeys(("lowermordent", "uppermordent", "pralltriller"), "mordent")
_BREATHS = ("breath", "shortphrase", "mediumphrase", "longphrase")
_CHORD_SYMBOL = re.compile(r"[(/]?[A-Ga-g](?!\.)[#b]?(?:m|maj|min|dim|aug|sus|add)?(?![A-Za-z])")
_DYNAMIC = re.compile(r"m?[pf]+$|sfz|[<>][()]|cresc|dim")


@lru_cache(maxsize=1024)
def _length(text: str, numerator: int = 1, denominator: int = 1) -> Fraction:
    count, slash, divisor = text.lstrip("-").partition("/")
    halvings, divisor = divisor.count("/"), divisor.lstrip("/")
    below = (int(divisor or 2) if slash else 1) << halvings
    if not below or not int(count or 1):
        raise NotationError(f"{text} is not a note length.")
    return Fraction(numerator * int(count or 1), denominator * below)


@lru_cache(maxsize=1024)
def _kind_of_text(quoted: str) -> frozenset[str]:
    text = quoted.strip('" ')
    return frozenset([CHORD_SYMBOLS if _CHORD_SYMBOL.match(text) else DIRECTIONS] if text else [])


class Voice:
    """Each kind of `TOKEN` has the method of its name."""

    def __init__(self, staff: Staff, unit: Fraction, symbols: dict[str, str], remarks: Remarks) -> None:
        self.staff, self.unit, self.symbols, self._remarks = staff, unit, symbols, remarks
        self.accidentals = Accidentals()
        self.accidentals.reach = "pitch"
        self.shifts = {"clef": 0, "octave": 0}  # each lasts until a field sets it again
        self._last: Symbol | None = None  # the latest that takes time
        self._latest: Symbol | None = None
        self._chord: list[tuple[Pitch, Fraction]] | None = None
        self._chord_ties: list[Pitch] = []
        self._tuplets: list[list[int]] = []  # actual, normal, and the notes still to come
        self._broken: Fraction | None = None
        self._passage: int | None = None
        self._marks: list[str] = []
        self._directions: list[str] = []  # for the next note or, at a barline, after the last
        self._slurs = 0
        self._in_grace = self._new_line = self._breath = False
        self._unsung: list[tuple[Symbol, int]] = []  # notes that a w: line may be for, with their bars
        self._row = 0  # where the latest line of music begins among them
        self._singing: list[tuple[Symbol, int]] = []
        self._sung = 0
        self._verse = 0
        self._within_word: set[int] = set()  # the verses whose last word goes on

    def note(self, token: re.Match[str]) -> None:
        sign, letter, marks, digits = token.group("accidental", "letter", "octave", "length")
        octave = 4 + letter.islower() + marks.count("'") - marks.count(",")
        octave += self.shifts["clef"] + self.shifts["octave"]
        held = self._last.ties if self._last and not self._in_grace else ()
        if sign and abc_fields.is_rounded(sign):
            self._remarks.microtones.add(letter.upper())
        alter = abc_fields.alteration(sign) if sign else None
        pitch = self.accidentals.pitch(letter.upper(), alter, octave, held)
        unit = (1, 2) if self._in_grace else self.unit.as_integer_ratio()
        if self._chord is None:
            self._add((pitch,), _length(digits, *unit))
        elif len(self._chord) < MAX_CHORD:
            self._chord.append((pitch, _length(digits, *unit)))
        else:
            raise NotationError("A chord is not closed with ].")
        if "-" in digits:
            self.tie(token)

    def chord(self, token: re.Match[str]) -> None:
        if token[0] == "[":
            self._check_closed(grace=False)
            self._chord, self._chord_ties = [], []
        elif self._chord:
            notes, self._chord = self._chord, None
            symbol = self._add(tuple(pitch for pitch, _ in notes), notes[0][1] * _length(token[0][1:]))
            symbol.ties = symbol.pitches if "-" in token[0] else tuple(self._chord_ties)
        elif self._chord is None and token[0] == "]":
            self.staff.close_bar("final")
            self.accidentals.clear()
        else:
            self.unknown(token)

    def old_chord(self, token: re.Match[str]) -> None:
        """Before ABC 1.6, chords stood between plus signs."""
        _, notes, length = token[0].split("+")
        for inner in TOKEN.finditer(f"[{notes}]{length}"):
            getattr(self, str(inner.lastgroup))(inner)

    def quoted(self, token: re.Match[str]) -> None:
        if sign := direction_in(token[0].strip('"').lstrip("^_<>@")):
            self._directions.append(sign)
        else:
            self._remarks.left_out |= _kind_of_text(token[0])

    def begin_part(self, letter: str, order: str) -> None:
        self._directions += [PART + letter, ORDER + order]

    def rest(self, token: re.Match[str]) -> None:
        if self._chord is None:
            self._marks += ["hidden"] * (token[0][0] == "x")
            self._add((), _length(token[0][1:], *self.unit.as_integer_ratio()))

    def bars(self, token: re.Match[str]) -> None:
        self._last = None
        self.staff.rest_bars(int(token[0][1:] or 1), ("hidden",) * (token[0][0] == "X"))
        if self.staff.layer:
            self._direct(self.staff.layer[-1])

    def _direct(self, symbol: Symbol, *, follows: bool = False) -> None:
        for sign in self._directions:
            symbol.direct(sign, follows=follows)
        self._directions = []

    def _direct_after(self) -> None:
        """Directions that no note has followed stand at the end of the music so far."""
        if self._directions and self.staff.measures:
            self._direct(self.staff.measures[-1].layers[0][-1], follows=True)

    def _add(self, pitches: tuple[Pitch, ...], length: Fraction) -> Symbol:
        symbol = self._latest = self.staff.add(Symbol(pitches, length, grace=self._in_grace))
        symbol.starts_line, self._new_line = self._new_line, False
        if pitches:
            symbol.slur_starts, self._slurs = self._slurs, 0
        if self._in_grace:
            return symbol
        symbol.breath, self._breath = self._breath, False
        if self._directions:
            self._direct(symbol)
        if self._marks:
            symbol.marks, self._marks = tuple(self._marks), []
        if self._broken:
            symbol.length, self._broken = length * self._broken, None
        if self._tuplets:
            for tuplet in self._tuplets:
                symbol.actual *= tuplet[0]
                symbol.normal *= tuplet[1]
                tuplet[2] -= 1
            self._tuplets = [tuplet for tuplet in self._tuplets if tuplet[2] > 0]
        if pitches and self.staff.layer is self.staff.measures[-1].layers[0]:
            self._unsung.append((symbol, len(self.staff.measures)))
        self._last = symbol
        return symbol

    def tie(self, token: re.Match[str]) -> None:
        if self._chord:
            self._chord_ties = [*self._chord_ties[-31:], self._chord[-1][0]]
        elif self._last and not self._in_grace:
            self._last.ties = self._last.pitches

    def slur(self, token: re.Match[str]) -> None:
        if token[0] != ")":
            self._slurs = min(self._slurs + 1, 4)
        elif self._latest:
            self._latest.slur_stops = min(self._latest.slur_stops + 1, 4)

    def broken(self, token: re.Match[str]) -> None:
        if self._in_grace:
            return
        if not self._last or self._broken or self._chord is not None:
            raise NotationError(f"The broken rhythm {token[0]} does not stand between two notes.")
        short = Fraction(1, 2 ** len(token[0]))
        first, self._broken = (2 - short, short) if token[0][0] == ">" else (short, 2 - short)
        self._last.length *= first

    def tuplet(self, token: re.Match[str]) -> None:
        actual, normal, count = (int(number or 0) for number in [*token[0][1:].split(":"), "", ""][:3])
        meter = self.staff.meter
        compound = meter and Meter(meter.count, meter.unit).compound  # ABC goes by the sum of any groups
        usual = 3 if actual in (2, 4, 8) or (compound and actual not in (3, 6)) else 2
        if len(self._tuplets) > 2:
            raise NotationError("Tuplets are nested more than three deep.")
        self._tuplets.append([actual, normal or usual, count or actual])
        if not actual:
            self.unknown(token)

    def grace(self, token: re.Match[str]) -> None:
        self._in_grace = token[0] != "}"

    def decoration(self, token: re.Match[str]) -> None:
        text = token[0]
        name = text[1:-1] if len(text) > 1 else self.symbols.get(text)
        if name is None:
            self.unknown(token)
        elif name in _MARKS:
            self._marks.append(_MARKS[name])
        elif name in _BREATHS:
            self._breath = True
        elif sign := direction_in(name):
            self._directions.append(sign)
        elif _DYNAMIC.match(name):
            self._remarks.left_out.add(DYNAMICS)

    def bar(self, token: re.Match[str]) -> None:
        self._check_closed()
        line, staff = token["line"], self.staff
        if line.startswith(":") and (line != ":" or staff.layer):
            style = "repeat"
        elif line == "[|]":
            style = "none"
        else:
            styles = {"]": "final", "||": "double", "[": "double", ".": "dashed"}
            style = next((style for sign, style in styles.items() if sign in line), "single")
        if "|" in line and (times := len(line) - len(line.lstrip(":")) + 1) > 2:
            self._directions.append(str(min(times, 9)))
        self._direct_after()
        if line != ":":
            staff.close_bar(style)
            self.accidentals.clear()
            staff.opens_repeat |= line.endswith(":")
        if style in ("repeat", "final", "double") or staff.opens_repeat:
            staff.ending = ""
        if token["number"]:
            staff.ending = token["number"].rstrip(".")

    def ending(self, token: re.Match[str]) -> None:
        self.staff.close_bar("none")
        self.staff.ending = token[0][1:].rstrip(".")

    def overlay(self, token: re.Match[str]) -> None:
        """Each & goes back by one barline or, between (& and &), to the start of the passage."""
        staff = self.staff
        if token[0] == "(&":
            self._passage = len(staff.measures) - staff.in_bar
        elif self._passage is None and token[0] == "&":
            staff.go_back()
        elif self._passage is None:
            self.unknown(token)
        elif token[0] == "&":
            staff.go_to(self._passage)
        else:
            self._passage = None
            staff.go_to(len(staff.measures))
        self.accidentals.clear()
        self._last = None

    def linebreak(self, token: re.Match[str] | None = None) -> None:
        self._new_line = True

    def skip(self, token: re.Match[str]) -> None:
        pass

    def unknown(self, token: re.Match[str]) -> None:
        around = token.string[max(token.start() - 8, 0) : token.end() + 8].strip()
        raise NotationError(f"“{token[0][:20]}” in “{around[:40]}” is not ABC music.")

    def _check_closed(self, grace: bool = True) -> None:
        if self._chord is not None:
            raise NotationError("A chord is not closed with ].")
        if grace and self._in_grace:
            raise NotationError("Grace notes are not closed with }.")

    def begin_row(self) -> None:
        self._row = len(self._unsung)

    def end_row(self, *, ends_line: bool) -> None:
        """The end of a line of music. Songbooks leave out the barline there, so a full bar is closed."""
        self._check_closed()
        self._direct_after()
        self._new_line |= ends_line
        staff = self.staff
        bar = staff.layer or []
        if staff.meter and len(bar) < 200 and duration(bar) == staff.meter.quarters:
            staff.close_bar()
        if ends_line and self._passage is None and not staff.in_bar:
            staff.go_to(len(staff.measures))  # past what an overlay has left unfilled
        if ends_line and staff.ending not in ("", "1"):
            staff.ending = ""

    def sing(self, text: str) -> None:
        """Set a w: line to the line above or, if it is far too long for that, to all notes without words."""
        syllables = islice(abc_fields.syllables(text, False), MAX_EVENTS)
        spare = sum(syllable != "|" for syllable in syllables) - len(self._unsung) + self._row
        self._singing = self._unsung[0 if spare > self._row / 2 else self._row :]
        self._unsung, self._row, self._sung, self._verse = [], 0, 0, 0
        self.sing_on(text)

    def sing_next_verse(self, text: str) -> None:
        self._sung, self._verse = 0, self._verse + 1
        self.sing_on(text)

    def sing_on(self, text: str) -> None:
        notes, at, verse = self._singing, self._sung, self._verse
        if verse >= MAX_VERSES:
            self._remarks.left_out.add(VERSES)
            return
        for syllable in abc_fields.syllables(text, verse in self._within_word):
            if at == len(notes):
                if syllable not in ("", "|"):
                    self._remarks.left_out.add("syllables that have no note")
                break
            if syllable == "|":
                while 0 < at < len(notes) and notes[at][1] == notes[at - 1][1]:
                    at += 1
            else:
                notes[at][0].sing(verse, syllable)
                if syllable:
                    (self._within_word.add if syllable.endswith("-") else self._within_word.discard)(verse)
                at += 1
        self._sung = at
