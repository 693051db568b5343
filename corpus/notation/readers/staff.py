"""A staff as a reader writes it down, symbol by symbol, with its chords and its simultaneous layers.

Symbols can be changed, since most formats say some things about a note only after it: a tie, a broken
rhythm, a syllable. `voices.build_melody` makes the immutable `Melody` of one voice.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from itertools import chain, zip_longest

from msgspec import Struct
from msgspec.structs import replace

from corpus.notation.errors import NotationError
from corpus.notation.melody import MAX_EVENTS, TOO_LONG
from corpus.notation.pitch import MODES, Key, Pitch
from corpus.notation.readers.limits import MAX_LAYERS, MAX_SILENCE, TOO_SILENT
from corpus.notation.readers.remarks import VERSES, Remarks
from corpus.notation.rhythm import Meter, fraction
from corpus.notation.verses import MAX_VERSES

spelled = lru_cache(maxsize=1024)(Pitch.spelled)


class Symbol(Struct, eq=False, gc=False):
    """A note, a chord or, with no pitches, a rest."""

    pitches: tuple[Pitch, ...]
    length: Fraction  # as written, in quarter notes: a triplet eighth has 1/2
    actual: int = 1
    normal: int = 1
    ties: tuple[Pitch, ...] = ()  # the pitches that are held into the next symbol
    grace: bool = False
    lyric: str = ""
    verses: tuple[str, ...] = ()
    slur_starts: int = 0
    slur_stops: int = 0
    marks: tuple[str, ...] = ()
    starts_line: bool = False
    breath: bool = False  # the next note starts a line
    directions: tuple[tuple[str, bool], ...] = ()  # each sign of `directions`, and whether it stands after

    def sing(self, verse: int, syllable: str) -> None:
        """Verses count from 0."""
        if not verse:
            self.lyric = syllable
        elif syllable:
            earlier = self.verses[: verse - 1]
            self.verses = (*earlier, *[""] * (verse - 1 - len(earlier)), syllable, *self.verses[verse:])

    def direct(self, sign: str, *, follows: bool = False) -> None:
        self.directions = (*self.directions[:8], (sign, follows))

    @property
    def quarters(self) -> Fraction:
        if self.grace:
            return Fraction(0)
        return self.length if self.actual == self.normal else self.length * self.normal / self.actual


class ReadBar(Struct, eq=False):
    meter: Meter | None
    key: Key
    layers: list[list[Symbol]]
    opens_repeat: bool
    ending: str
    barline: str = "single"


def duration(symbols: Iterable[Symbol]) -> Fraction:
    count, unit = 0, 1  # whole numbers add much faster than fractions
    for symbol in symbols:
        numerator, denominator = symbol.quarters.as_integer_ratio()
        if unit % denominator:
            count, unit = count * denominator, unit * denominator
        count += numerator * unit // denominator
    return fraction(count, unit)


def hidden_rest(length: Fraction) -> Symbol:
    return Symbol((), length, marks=("hidden",))


def key_of(sharps: int, mode: str = "") -> Key:
    if abs(sharps) > 14:
        raise NotationError(f"A key signature cannot have {abs(sharps)} sharps or flats.")
    mode = {"ionian": "major", "aeolian": "minor"}.get(mode, mode)
    return Key(sharps, sharps + MODES[mode], mode) if mode in MODES else Key(sharps)


def in_quarter_tones(semitones: Fraction) -> float:
    """An alteration, with any microtone rounded. One that nears the next semitone stays a quarter tone."""
    whole = int(semitones)
    if abs(semitones - whole) < 0.25 or abs(whole) > 1:
        return whole
    return whole + (0.5 if semitones > 0 else -0.5)


def syllable(parts: Iterable[str], continues: bool, goes_on: bool) -> str:
    """`Event.lyric` for the syllables that one note is sung to."""
    text = " ".join(map(str.strip, parts))
    bare = text.strip("-")
    return bare and "-" * continues + bare + "-" * (goes_on or text[-1] == "-")


def verse_places(numbers: Iterable[str], remarks: Remarks) -> dict[str, int]:
    """The verses by their numbers, such as "1" or "part1verse1". A later verse can begin earlier."""
    verses = sorted({n for n in numbers if not is_refrain(n)} or {"1"}, key=lambda n: (len(n), n))
    if len(verses) > MAX_VERSES:
        remarks.left_out.add(VERSES)
    return {number: place for place, number in enumerate(verses[:MAX_VERSES])}


@lru_cache(maxsize=1024)
def is_refrain(label: str) -> bool:
    return "chorus" in label.lower() or "refrain" in label.lower()


class Staff:
    """`meter`, `key`, `ending` and `opens_repeat` apply to the bar that the next symbol opens."""

    def __init__(self, name: str = "", meter: Meter | None = None, key: Key | None = None) -> None:
        self.name = name
        self.meter = meter
        self.key = key or Key()
        self.ending = ""
        self.opens_repeat = False
        self.measures: list[ReadBar] = []
        self.layer: list[Symbol] | None = None  # None between bars
        self._next = 0  # the bar that the next symbol opens
        self._returned = False  # to the start of a bar that is still open
        self._size = self._silence = 0

    @property
    def in_bar(self) -> bool:
        return self.layer is not None or self._returned

    @property
    def is_cut_off(self) -> bool:
        """Whether the last bar has no barline, is short, and does not complete an upbeat."""
        if not self.layer or not self.meter:
            return False
        lacking = self.meter.quarters - duration(self.layer)
        return lacking > 0 and all(duration(bar.layers[0]) != lacking for bar in self.measures[:-1])

    def layers(self) -> list[list[Symbol]]:
        """Each layer's symbols, through all the bars."""
        across = zip_longest(*[measure.layers for measure in self.measures], fillvalue=())
        return [[*chain(*bars)] for bars in across]

    def add(self, symbol: Symbol) -> Symbol:
        self._size += 1
        if self._size > MAX_EVENTS:
            raise NotationError(TOO_LONG)
        if self.layer is None:
            if self._next == len(self.measures):
                self.measures.append(ReadBar(self.meter, self.key, [], self.opens_repeat, self.ending))
                self.opens_repeat = False
            layers = self.measures[self._next].layers
            if len(layers) == MAX_LAYERS:
                raise NotationError(f"A bar has more than {MAX_LAYERS} voices on one staff.")
            self.layer = []
            layers.append(self.layer)
            self._next, self._returned = self._next + 1, False
        self.layer.append(symbol)
        return symbol

    def next_layer(self) -> None:
        """Go back to the start of the bar, for notes that sound with those already in it."""
        if self.layer:
            self.go_back()

    def go_back(self) -> None:
        """Go back by one barline: to the start of this bar or, if it has no notes yet, of the one before."""
        if self._next:
            self.go_to(self._next - 1)
            self._returned = True

    def go_to(self, bar: int) -> None:
        """Write on from the start of this bar, in a new layer where the bars have notes already."""
        self.layer, self._next, self._returned = None, bar, False

    def close_bar(self, barline: str = "single") -> None:
        """Two barlines with nothing between them are one, and a repeat sign outranks the other."""
        if self.measures:
            last = self.measures[-1]
            if self.in_bar:
                # An overlay passes barlines that are there already.
                if barline != "single" and self._next + self._returned == len(self.measures):
                    last.barline = barline
            elif barline not in ("single", "none") and last.barline != "repeat":
                last.barline = barline
        self.go_to(self._next + self._returned)

    def rest_bars(self, count: int, marks: tuple[str, ...] = ()) -> None:
        """Whole bars of rest. The last is left open, for its barline."""
        self._silence += max(count - 1, 0)
        if self._silence > MAX_SILENCE:
            raise NotationError(TOO_SILENT)
        for bar in range(count):
            if bar:
                self.close_bar()
            self.add(Symbol((), self.meter.quarters if self.meter else Fraction(4), marks=marks))

    def rest_beside(self, other: "Staff") -> None:
        """Be silent for the bars that another staff already has."""
        for measure in other.measures:
            self.meter, self.key = measure.meter, measure.key
            if length := duration(measure.layers[0]):
                self.add(hidden_rest(length))
            self.close_bar(measure.barline)

    def repeat_bar(self, back: int = 1) -> None:
        """Write out again the bar that lies this many before."""
        before = len(self.measures) - self.in_bar - back
        if before < 0:
            raise NotationError("A bar is to be repeated, but there is none before it.")
        for symbol in self.measures[before].layers[0]:
            self.add(replace(symbol, lyric="", verses=(), starts_line=False, directions=()))


class Accidentals:
    """Gives a written note its pitch, from the signature, the bar's accidentals and a tie into it."""

    def __init__(self) -> None:
        self.signature: dict[str, float] = {}
        self.reach = "octave"  # of an accidental, in its bar; "pitch" is every octave, "not" is one note
        self._bar: dict[tuple[str, int], float] = {}

    def set_key(self, key: Key) -> None:
        self.signature = {letter: key.alter(letter) for letter in "ABCDEFG"}

    def clear(self) -> None:
        self._bar.clear()

    def pitch(self, letter: str, alter: float | None, octave: int, held: Iterable[Pitch] = ()) -> Pitch:
        place = (letter, 0 if self.reach == "pitch" else octave)
        if alter is None:
            for pitch in held:
                if pitch.letter == letter and pitch.octave == octave:
                    return pitch
            alter = self._bar.get(place, self.signature.get(letter, 0))
        elif self.reach != "not":
            self._bar[place] = alter
        return spelled(letter, alter, octave)
