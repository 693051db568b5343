"""The measures of one MusicXML part, onto its staves."""

from collections import defaultdict
from fractions import Fraction
from functools import lru_cache

from corpus.notation.errors import NotationError
from corpus.notation.melody import CODA, DA_CAPO, DAL_SEGNO, FINE, MAX_EVENTS, SEGNO, TO_CODA, TOO_LONG
from corpus.notation.pitch import Key, Pitch
from corpus.notation.readers.directions import direction_in
from corpus.notation.readers.lengths import added_meter, dotted
from corpus.notation.readers.limits import CHORD_TOO_LARGE, MAX_CHORD
from corpus.notation.readers.remarks import DIRECTIONS, Remarks
from corpus.notation.readers.staff import (
    Staff,
    Symbol,
    hidden_rest,
    in_quarter_tones,
    is_refrain,
    key_of,
    syllable,
)
from corpus.notation.readers.xml_tree import Element, integer, number, parse_meter
from corpus.notation.rhythm import Meter

_NAMES = "long breve whole half quarter eighth 16th 32nd 64th 128th 256th"
_TYPES = {name: Fraction(16, 2**index) for index, name in enumerate(_NAMES.split())}
_BARLINES = {"light-light": "double", "light-heavy": "final", "heavy": "final", "heavy-heavy": "double"}
_BARLINES |= {"dashed": "dashed", "dotted": "dashed", "none": "none"}
_MARKS = {name: name for name in ("fermata", "mordent", "turn", "staccato", "accent")}
_MARKS |= {"trill-mark": "trill", "inverted-mordent": "mordent", "strong-accent": "accent"}
_SOUNDS = {"segno": SEGNO, "coda": CODA, "tocoda": TO_CODA, "fine": FINE}
_SOUNDS |= {"dacapo": DA_CAPO, "dalsegno": DAL_SEGNO}
_QUARTER_TONES = {"quarter-flat": -0.5, "koron": -0.5, "three-quarters-flat": -1.5}
_QUARTER_TONES |= {"quarter-sharp": 0.5, "sori": 0.5, "three-quarters-sharp": 1.5}
# The clock counts this many to the quarter note, so that nearly every time is a whole number: they add fast.
_TICKS = 2**12 * 3**3 * 5**2 * 7
Time = int | Fraction


class Part:
    def __init__(self, name: str, verses: dict[str, int], remarks: Remarks) -> None:
        self.staves = {1: Staff(name)}
        self._remarks = remarks
        self._name = name
        self._divisions: str | None = None
        self._meter: Meter | None = None
        self._key = Key()
        self._ending = ""
        self._verses = verses
        self._repeating = 0  # how many bars back the music is that a repeat sign stands for

    def read_measure(self, measure: Element, *, upbeat: bool) -> None:
        layers: dict[tuple[int, int], list[Symbol]] = defaultdict(list)  # by staff and voice
        ends: dict[tuple[int, int], Time] = defaultdict(int)
        now: Time = 0
        end: Time = 0
        last = signs = place = voice = None
        directions: list[str] = []  # those that wait for their note
        barlines: list[Element] = []
        if len(measure) > MAX_EVENTS:
            raise NotationError(TOO_LONG)
        for element in measure[:]:
            tag = element.tag
            if tag == "note":
                fields = {child.tag: child for child in element[:]}
                symbol, length = self._note(element, fields)
                if "chord" in fields and last:
                    _join(last, symbol)
                    continue
                # Until the clock is set back, a voice stays in its layer, also where it crosses staves.
                if voice != (voice := _index(fields.get("voice"))) or place is None:
                    place = (_index(fields.get("staff")), voice)
                if now > ends[place]:
                    layers[place] += _gap(now - ends[place])
                elif now < ends[place] and length:
                    # Some programs write every layer as voice 1.
                    place = (place[0], place[1] + 100 * len(layers))
                    layers[place] += _gap(now)
                layers[place].append(last := symbol)
                while directions:
                    symbol.direct(directions.pop())
                now += length
                ends[place] = ends[place] if symbol.grace and now < ends[place] else now
                signs = signs or (self._meter, self._key)
            elif tag in ("backup", "forward"):
                length = _ticks(_quarters(element.findtext("duration"), self._divisions))
                end = max(end, now)
                place = None if tag == "backup" else place
                now = max(now - length, 0) if tag == "backup" else now + length
            elif tag == "attributes":
                self._attributes(element)
            elif tag in ("direction", "sound", "barline"):
                directions += self._directions(element)
                barlines += [element] * (tag == "barline")
        end = max(end, now)
        for place, symbols in layers.items():
            symbols += _gap(end - ends[place])
        if upbeat and not self.staves[1].measures:
            # music21 and Finale fill an upbeat's bar with rests that are not printed.
            for symbols in layers.values():
                while len(symbols) > 1 and not symbols[-1].pitches and "hidden" in symbols[-1].marks:
                    symbols.pop()
        self._write(barlines, layers, end, *(signs or (self._meter, self._key)))
        for sign in directions if self.staves[1].measures else ():
            self.staves[1].measures[-1].layers[0][-1].direct(sign, follows=True)

    def _directions(self, element: Element) -> list[str]:
        """What a <sound> says goes before what is printed beside it, such as the sign in "To Coda"."""
        sounds = [item for sound in element.iter("sound", "barline") for item in sound.items()]
        signs = [_SOUNDS[name] for name, value in sounds if name in _SOUNDS and value != "no"]
        words = [direction_in(text.text) for text in element.iter("words") if (text.text or "").strip()]
        if not signs and not all(words):
            self._remarks.left_out.add(DIRECTIONS)
        signs = signs or [*filter(None, words)] or [sign.tag for sign in element.iter(SEGNO, CODA)]
        times = [direction_in(f"{repeat.get('times')}x") for repeat in element.iter("repeat")]
        return [*signs, *filter(None, times)]

    def _write(
        self,
        barlines: list[Element],
        layers: dict[tuple[int, int], list[Symbol]],
        length: Time,
        meter: Meter | None,
        key: Key,
    ) -> None:
        barline, opens_repeat, ending = self._barlines(barlines)
        for place, _ in layers:
            if place not in self.staves:
                self._add_staff(place)
        for place, staff in self.staves.items():
            staff.meter, staff.key, staff.ending = meter, key, ending
            staff.opens_repeat |= opens_repeat
            own = [layers[both] for both in sorted(layers) if both[0] == place]
            if self._repeating and not any(
                symbol.pitches for symbols in layers.values() for symbol in symbols
            ):
                own = []
                staff.repeat_bar(self._repeating)
            elif not own and (length or meter):
                own = [_gap(length) if length or not meter else [Symbol((), meter.quarters)]]
            for symbols in own:
                staff.next_layer()
                for symbol in symbols:
                    staff.add(symbol)
            staff.close_bar(barline)

    def _add_staff(self, place: int) -> None:
        if not 0 < place <= 8:
            raise NotationError(f"A part cannot have a staff {place}.")
        self.staves[1].name = f"{self._name or 'Part'}, staff 1"
        self.staves[place] = Staff(f"{self._name or 'Part'}, staff {place}")
        self.staves[place].rest_beside(self.staves[1])

    def _barlines(self, barlines: list[Element]) -> tuple[str, bool, str]:
        """A measure's last barline, whether it opens a repeat, and the ending it is in."""
        style, opens_repeat, ending = "single", False, self._ending
        for barline in barlines:
            if barline.get("location", "right") == "right":
                style = _BARLINES.get(barline.findtext("bar-style", ""), "single")
            for sign in barline.iterchildren("repeat", "ending"):
                if sign.tag == "repeat":
                    opens_repeat |= sign.get("direction") == "forward"
                    style = "repeat" if sign.get("direction") == "backward" else style
                elif sign.get("type") == "start":
                    ending = self._ending = "".join(sign.get("number", "").split())[:20]
                else:
                    self._ending = ""
        return style, opens_repeat, ending

    def _attributes(self, attributes: Element) -> None:
        self._divisions = attributes.findtext("divisions") or self._divisions
        if fifths := attributes.findtext("key/fifths"):
            self._key = key_of(integer(fifths, "a key signature"), attributes.findtext("key/mode", ""))
        for sign in attributes.iterfind("measure-style/measure-repeat"):
            self._repeating = _index(sign) if sign.get("type") == "start" else 0
        if (time := attributes.find("time")) is not None:
            pairs = zip(time.findall("beats")[:8], time.findall("beat-type"), strict=False)
            terms = [parse_meter(beats.text, unit.text) for beats, unit in pairs]
            self._meter = added_meter(terms) if terms else None

    def _note(self, note: Element, fields: dict[str, Element]) -> tuple[Symbol, Time]:
        """The note, and how far it moves the file's own clock, which may be rounded."""
        grace, tuplet = "grace" in fields, fields.get("time-modification")
        length, value, actual, normal = _rhythm(
            "0" if grace else fields["duration"].text if "duration" in fields else None,
            self._divisions,
            fields["type"].text if "type" in fields else None,
            [child.tag for child in note[:]].count("dot") if "dot" in fields else 0,
            "1" if tuplet is None else tuplet.findtext("actual-notes"),
            "1" if tuplet is None else tuplet.findtext("normal-notes"),
        )
        symbol = Symbol((), value, actual, normal, (), not length)
        slash = "notehead" in fields and fields["notehead"].text == "slash"  # a rhythm, with no pitch
        if "pitch" in fields and not slash and ("cue" not in fields or grace):
            symbol.pitches = (self._pitch(fields["pitch"], fields.get("accidental")),)
        elif note.get("print-object") == "no" or "cue" in fields:
            symbol.marks = ("hidden",)
        elif not fields.keys() & {"rest", "unpitched", "pitch"}:
            raise NotationError("A note has no pitch.")
        if not symbol.pitches and "rest" not in fields:
            self._remarks.left_out.add("cue notes" if "cue" in fields else "notes without a pitch")
        if "tie" in fields or "notations" in fields:
            _notations(note, symbol)
        if "lyric" in fields:
            self._sing(note, symbol)
        return symbol, length

    def _pitch(self, element: Element, accidental: Element | None) -> Pitch:
        fields = {child.tag: child.text for child in element[:]}
        pitch, exact = _spelled(fields.get("step") or "", fields.get("alter") or "0", fields.get("octave"))
        if not exact:
            self._remarks.microtones.add(pitch.letter)
        # Some programs print a quarter tone, but give whole semitones in <alter>.
        printed = None if accidental is None else _QUARTER_TONES.get(accidental.text)
        return pitch.altered(printed) if printed and abs(printed - pitch.exact_alter) == 0.5 else pitch

    def _sing(self, note: Element, symbol: Symbol) -> None:
        """The refrain counts as the first verse."""
        for lyric in [child for child in note[::-1] if child.tag == "lyric"]:
            verse, name = lyric.get("number", "1"), lyric.get("name", "")
            words, places = [], []
            for part in lyric[:]:
                if part.tag == "syllabic":
                    places.append(part.text)
                elif part.tag == "text" and (text := part.text):
                    words.append(text)
            place = 0 if is_refrain(verse + name) else self._verses.get(verse)
            if words and place is not None:
                first, last = (places[0], places[-1]) if places else ("", "")
                symbol.sing(place, syllable(words, first in ("middle", "end"), last in ("begin", "middle")))


@lru_cache(maxsize=1024)
def _quarters(duration: str | None, divisions: str | None) -> Fraction:
    count = number(duration, "a duration")
    if count and (count < 0 or not divisions or number(divisions, "<divisions>") <= 0):
        raise NotationError("A duration is negative, or no <divisions> says what it is measured in.")
    return count and count / number(divisions, "<divisions>")


def _ticks(quarters: Fraction) -> Time:
    ticks = quarters * _TICKS
    return ticks.numerator if ticks.denominator == 1 else ticks


@lru_cache(maxsize=1024)
def _rhythm(
    duration: str | None,
    divisions: str | None,
    kind: str | None,
    dots: int,
    actual: str | None,
    normal: str | None,
) -> tuple[Time, Fraction, int, int]:
    """The duration, then the written length and tuplet. The duration wins if they differ beyond rounding."""
    length = _quarters(duration, divisions)
    if kind in _TYPES:
        value = dotted(_TYPES[kind], dots)
        ratio = max(integer(actual, "a tuplet"), 1), integer(normal, "a tuplet")
        error = abs(value * ratio[1] / ratio[0] - length)
        if not length or error < max(_quarters("1", divisions), length / 25):
            return _ticks(length), value, *ratio
    return _ticks(length), _unrounded(length) or Fraction(1, 2), 1, 1


@lru_cache(maxsize=1024)
def _spelled(step: str, alter: str | None, octave: str | None) -> tuple[Pitch, bool]:
    """The pitch, and whether it is exact, which a microtone other than a quarter tone is not."""
    letter, semitones = step.strip().upper(), number(alter, "<alter>")
    if len(letter) != 1 or letter not in "ABCDEFG":
        raise NotationError(f"“{letter[:20]}” is not a note name.")
    rounded = in_quarter_tones(semitones)
    return Pitch.spelled(letter, rounded, integer(octave, "an octave")), rounded == semitones


def _unrounded(length: Fraction) -> Fraction:
    """A third of a beat that was written as 85 divisions of 256 is a third again."""
    return length if length.denominator <= 64 else length.limit_denominator(32)


def _gap(time: Time) -> list[Symbol]:
    length = time and _unrounded(Fraction(time, _TICKS))
    return [hidden_rest(length)] if length else []


def _index(element: Element | None) -> int:
    text = None if element is None else element.text
    return int(text[:4]) if text and text.isdecimal() else 1


def _notations(note: Element, symbol: Symbol) -> None:
    for sign in note.iter("tie", "tied", "slur", "breath-mark", "caesura", *_MARKS):
        starts = sign.get("type") == "start"
        if sign.tag in _MARKS:
            symbol.marks = (*symbol.marks[:8], _MARKS[sign.tag])
        elif sign.tag == "slur":
            symbol.slur_starts += starts
            symbol.slur_stops += sign.get("type") == "stop"
        elif sign.tag in ("tie", "tied"):
            symbol.ties = symbol.pitches if starts or sign.get("type") == "continue" else symbol.ties
        else:
            symbol.breath = True


def _join(chord: Symbol, note: Symbol) -> None:
    if len(chord.pitches) >= MAX_CHORD:
        raise NotationError(CHORD_TOO_LARGE)
    chord.pitches += note.pitches
    chord.ties += note.ties
    chord.lyric = chord.lyric or note.lyric
    chord.verses = chord.verses or note.verses
    chord.breath |= note.breath
