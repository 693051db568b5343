"""The measures of one MusicXML part, onto its staves."""

from collections import defaultdict
from fractions import Fraction

from corpus.notation.errors import NotationError
from corpus.notation.pitch import Key, Pitch
from corpus.notation.readers.lengths import dotted, meter_of
from corpus.notation.readers.limits import MAX_SYMBOLS, TOO_LONG
from corpus.notation.readers.staff import Staff, Symbol, hidden_rest, key_of, syllable
from corpus.notation.readers.xml_tree import Element, integer, number
from corpus.notation.rhythm import Meter

_NAMES = "long breve whole half quarter eighth 16th 32nd 64th 128th 256th"
_TYPES = {name: Fraction(16, 2**index) for index, name in enumerate(_NAMES.split())}
_BARLINES = {"light-light": "double", "light-heavy": "final", "heavy": "final", "heavy-heavy": "double"}
_BARLINES |= {"dashed": "dashed", "dotted": "dashed", "none": "none"}
_MARKS = {name: name for name in ("fermata", "mordent", "turn", "staccato", "accent")}
_MARKS |= {"trill-mark": "trill", "inverted-mordent": "mordent", "strong-accent": "accent"}


class Part:
    def __init__(self, name: str) -> None:
        self.staves = {1: Staff(name)}
        self.remarks: set[str] = set()
        self._name = name
        self._divisions: Fraction | None = None
        self._meter: Meter | None = None
        self._key = Key()
        self._ending = ""
        self._verse: str | None = None

    def read_measure(self, measure: Element, *, upbeat: bool) -> None:
        layers: dict[tuple[int, int], list[Symbol]] = defaultdict(list)  # by staff and voice
        ends: dict[tuple[int, int], Fraction] = defaultdict(Fraction)
        now = end = Fraction(0)
        last = signs = None
        if len(measure) > MAX_SYMBOLS:
            raise NotationError(TOO_LONG)
        for element in measure:
            if element.tag == "note":
                fields = {child.tag: child for child in element}
                symbol, length = self._note(element, fields)
                if "chord" in fields and last:
                    _join(last, symbol)
                    continue
                place = (_index(fields.get("staff")), _index(fields.get("voice")))
                if now > ends[place]:
                    layers[place] += _gap(now - ends[place])
                elif now < ends[place] and length:
                    # Some programs write every layer as voice 1.
                    place = (place[0], place[1] + 100 * len(layers))
                    layers[place] += _gap(now)
                layers[place].append(last := symbol)
                now = ends[place] = now + length
                signs = signs or (self._meter, self._key)
            elif element.tag in ("backup", "forward"):
                length = self._quarters(element.findtext("duration"))
                now = max(now - length, Fraction(0)) if element.tag == "backup" else now + length
            elif element.tag == "attributes":
                self._attributes(element)
            end = max(end, now)
        for place, symbols in layers.items():
            symbols += _gap(end - ends[place])
        if upbeat and not self.staves[1].measures:
            # music21 and Finale fill an upbeat's bar with rests that are not printed.
            for symbols in layers.values():
                while len(symbols) > 1 and not symbols[-1].pitches and "hidden" in symbols[-1].marks:
                    symbols.pop()
        self._write(measure, layers, end, *(signs or (self._meter, self._key)))

    def _write(
        self,
        measure: Element,
        layers: dict[tuple[int, int], list[Symbol]],
        length: Fraction,
        meter: Meter | None,
        key: Key,
    ) -> None:
        barline, opens_repeat, ending = self._barlines(measure)
        for place, _ in layers:
            if place not in self.staves:
                self._add_staff(place)
        for place, staff in self.staves.items():
            staff.meter, staff.key, staff.ending = meter, key, ending
            staff.opens_repeat |= opens_repeat
            own = [layers[both] for both in sorted(layers) if both[0] == place]
            if not own and (length or meter):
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

    def _barlines(self, measure: Element) -> tuple[str, bool, str]:
        """The measure's last barline, whether it opens a repeat, and the ending it is in."""
        style, opens_repeat, ending = "single", False, self._ending
        for barline in measure.iterchildren("barline"):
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
        if divisions := attributes.findtext("divisions"):
            self._divisions = number(divisions, "<divisions>")
        if fifths := attributes.findtext("key/fifths"):
            self._key = key_of(integer(fifths, "a key signature"), attributes.findtext("key/mode", ""))
        if (time := attributes.find("time")) is not None:
            pairs = zip(time.findall("beats")[:8], time.findall("beat-type"), strict=False)
            terms = [
                meter_of(
                    sum(integer(count, "a meter") for count in (beats.text or "").split("+")),
                    integer(unit.text, "a meter"),
                )
                for beats, unit in pairs
            ]
            unit = max((term.unit for term in terms), default=0)
            self._meter = meter_of(sum(t.count * unit // t.unit for t in terms), unit) if terms else None

    def _quarters(self, duration: str | None) -> Fraction:
        divisions = number(duration, "a duration")
        if not self._divisions or self._divisions < 0 or divisions < 0:
            raise NotationError("A duration is negative, or no <divisions> says what it is measured in.")
        return divisions / self._divisions

    def _rounding(self, length: Fraction) -> Fraction:
        return max(1 / (self._divisions or Fraction(1)), length / 25)

    def _note(self, note: Element, fields: dict[str, Element]) -> tuple[Symbol, Fraction]:
        """The note, and how far it moves the file's own clock, which may be rounded."""
        grace = "grace" in fields
        length = Fraction(0) if grace else self._quarters(note.findtext("duration"))
        symbol = Symbol((), _unrounded(length) or Fraction(1, 2), grace=not length)
        if "type" in fields and (plain := _TYPES.get(fields["type"].text)):
            value = Symbol((), dotted(plain, len(note.findall("dot")) if "dot" in fields else 0))
            if (tuplet := fields.get("time-modification")) is not None:
                value.actual = max(integer(tuplet.findtext("actual-notes"), "a tuplet"), 1)
                value.normal = integer(tuplet.findtext("normal-notes"), "a tuplet")
            if (
                not length
                or value.quarters == length
                or abs(value.quarters - length) < self._rounding(length)
            ):
                symbol, value.grace = value, not length
        if "pitch" in fields and ("cue" not in fields or grace):
            symbol.pitches = (self._pitch(fields["pitch"]),)
        elif note.get("print-object") == "no" or "cue" in fields:
            symbol.marks = ("hidden",)
        elif "rest" not in fields and "unpitched" not in fields:
            raise NotationError("A note has no pitch.")
        if "tie" in fields or "notations" in fields:
            _notations(note, symbol)
        if "lyric" in fields:
            symbol.lyric = self._lyric(note)
        return symbol, length

    def _pitch(self, pitch: Element) -> Pitch:
        fields = {child.tag: child.text for child in pitch}
        letter, alter = (
            (fields.get("step") or "").strip().upper(),
            number(fields.get("alter", "0"), "<alter>"),
        )
        if len(letter) != 1 or letter not in "ABCDEFG":
            raise NotationError(f"“{letter[:20]}” is not a note name.")
        if alter.denominator != 1:
            self.remarks.add("Microtones are read as the next semitone towards the natural note.")
        return Pitch.spelled(letter, int(alter), integer(fields.get("octave"), "an octave"))

    def _lyric(self, note: Element) -> str:
        """The syllable of the verse that the part begins with."""
        for lyric in note.iterchildren("lyric"):
            words = [text.text for text in lyric.iterchildren("text") if text.text]
            if words and self._verse in (None, lyric.get("number", "1")):
                self._verse = lyric.get("number", "1")
                places = [place.text for place in lyric.iterchildren("syllabic")] or [""]
                return syllable(words, places[0] in ("middle", "end"), places[-1] in ("begin", "middle"))
        return ""


def _unrounded(length: Fraction) -> Fraction:
    """A third of a beat that was written as 85 divisions of 256 is a third again."""
    return length if length.denominator <= 64 else length.limit_denominator(32)


def _gap(length: Fraction) -> list[Symbol]:
    return [hidden_rest(_unrounded(length))] if length and _unrounded(length) else []


def _index(element: Element | None) -> int:
    return int(element.text[:4]) if element is not None and (element.text or "").isdecimal() else 1


def _notations(note: Element, symbol: Symbol) -> None:
    for sign in note.iter("tie", "tied", "slur", "breath-mark", "caesura", *_MARKS):
        starts = sign.get("type") == "start"
        if sign.tag in _MARKS:
            symbol.marks = (*symbol.marks[:8], _MARKS[sign.tag])
        elif sign.tag == "slur":
            symbol.slur_starts += starts
            symbol.slur_stops += sign.get("type") == "stop"
        elif sign.tag in ("tie", "tied"):
            symbol.ties = symbol.pitches if starts else symbol.ties
        else:
            symbol.breath = True


def _join(chord: Symbol, note: Symbol) -> None:
    if len(chord.pitches) > 32:
        raise NotationError("A chord has more than 32 notes.")
    chord.pitches += note.pitches
    chord.ties += note.ties
    chord.lyric = chord.lyric or note.lyric
    chord.breath |= note.breath
