"""The staves of an MEI score: its definitions, measures, and the signs that point at notes."""

from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

from corpus.notation.errors import NotationError
from corpus.notation.readers.directions import direction_in
from corpus.notation.readers.limits import MAX_STAVES
from corpus.notation.readers.mei_layer import ID, MARKS, Layers, tuplet_ratio
from corpus.notation.readers.mei_markup import children, drop_other_readings
from corpus.notation.readers.remarks import CHORD_SYMBOLS, DIRECTIONS, DYNAMICS, Remarks
from corpus.notation.readers.staff import Staff, Symbol, duration, hidden_rest, verse_places
from corpus.notation.readers.xml_tree import Element, number, text_of

_BARLINES = {"dbl": "double", "end": "final", "rptend": "repeat", "rptboth": "repeat", "invis": "none"}
_BARLINES |= {"dashed": "dashed", "dotted": "dashed"}
_SIGNS = ("slur", "phrase", "breath", "caesura", "tupletSpan", "dir", "repeatMark", *MARKS)
_TIMED = {"tie", *_SIGNS}
_LEFT_OUT = {"harm": CHORD_SYMBOLS, "dynam": DYNAMICS, "hairpin": DYNAMICS}


class _Space(NamedTuple):
    """A <space> with no duration. It makes its layer as long as the bar's other layers, or else as `full`."""

    symbol: Symbol
    beside: list[Symbol]
    others: list[list[Symbol]]
    full: Fraction

    def fill(self) -> None:
        self.symbol.length = max(map(duration, self.others), default=self.full) - duration(self.beside)
        self.symbol.grace = self.symbol.length <= 0  # a rest that takes no time is left out


class Music:
    def __init__(self, score: Element) -> None:
        self.remarks = Remarks()
        if drop_other_readings(score):
            self.remarks.left_out.add("the readings that the editor rejected")
        self.remarks.left_out |= {_LEFT_OUT[element.tag] for element in score.iter(*_LEFT_OUT)}
        self._spaces: list[_Space] = []
        self._notes: dict[str, Symbol] = {}  # by reference, as in "#n1"
        self._measures: dict[str, Element] = {}
        self._ties = {tie.get("startid") for tie in score.iter("tie")} - {None}
        self._staves: dict[str, Layers] = {}
        self.staves: list[Staff] = []
        self._definitions: list[Element] = []
        self._timed: dict[Element, Symbol] = {}
        self._verses: defaultdict[str, set[str]] = defaultdict(set)  # by staff
        for staff in score.iter("staff"):
            sung = self._verses[staff.get("n", "1")]
            for verse in staff.iter("verse"):
                if (name := verse.get("n", "1")) not in sung and text_of(verse):
                    sung.add(name)
        self._previous = score
        self._walk(score, "")
        if not self._staves or not any(staff.measures for staff in self.staves):
            raise NotationError(
                "The MEI has no measures with notes. Mensural notation and neumes are not read."
            )
        self._signs(score)
        for space in self._spaces:
            space.fill()  # again, now that every tuplet is known
        if any(s.actual == s.normal and not s.grace for one in self._staves.values() for s in one.in_tuplets):
            raise NotationError(
                "Notes are marked as a tuplet, but no <tuplet> or <tupletSpan> gives its ratio."
            )

    def _walk(self, parent: Element, ending: str) -> None:
        for element in children(parent):
            if element.tag == "measure":
                try:
                    self._measure(element, ending)
                except NotationError as error:
                    raise NotationError(f"Bar {element.get('n', '')[:10]}: {error}") from None
            elif element.tag == "scoreDef":
                self._definitions = [*self._definitions[-3:], element]
                for layers in self._staves.values():
                    layers.define(element)
                self._walk(element, ending)
            elif element.tag == "staffDef":
                layers = self._staff(element)
                layers.define(element)
                name = element.get("label") or text_of(element.find("label"))
                layers.staff.name = name or layers.staff.name
            elif element.tag == "ending":
                self._walk(element, "".join((element.get("n") or element.get("label", "")).split())[:20])
            elif element.tag in ("section", "staffGrp"):
                self._walk(element, ending)

    def _staff(self, element: Element) -> Layers:
        name = element.get("n", "1")
        if name not in self._staves:
            if len(self._staves) == MAX_STAVES:
                raise NotationError(f"The score has more than {MAX_STAVES} staves.")
            layers = Layers(self._notes, self._ties, verse_places(self._verses[name], self.remarks))
            for first in self.staves[:1]:
                layers.staff.rest_beside(first)
            for definition in self._definitions:
                layers.define(definition)
            self._staves[name] = layers
            self.staves.append(layers.staff)
        return self._staves[name]

    def _measure(self, measure: Element, ending: str) -> None:
        content = measure
        if not len(measure) and (original := measure.get("copyof") or measure.get("sameas")):
            if original not in self._measures:
                raise NotationError("The measure is a copy of one that does not come before it.")
            content = self._measures[original]
        self._measures[f"#{measure.get(ID)}"] = content
        inside = children(content)
        for child in inside:
            if child.tag == "staffDef":
                self._staff(child).define(child)
        written = [(self._staff(child), child) for child in inside if child.tag == "staff"]
        left, right = measure.get("left", ""), measure.get("right", "")
        for staff in self.staves:
            staff.close_bar(_BARLINES.get(left, "single"))
            staff.opens_repeat |= left in ("rptstart", "rptboth")
            staff.ending = ending
        for layers, element in written:
            layers.read(element)
        self._fill_spaces(measure)
        for sign in [child for child in inside if child.tag in _TIMED][:1000]:
            if sign.get("startid") is None and (symbol := self._at(sign)):
                self._timed[sign] = symbol
        sounding = [staff.measures[-1].layers[0] for staff in self.staves if staff.in_bar]
        for staff in self.staves:
            if not staff.in_bar and sounding and (length := duration(sounding[0])):
                staff.add(hidden_rest(length))
            elif not staff.in_bar and not sounding:
                staff.rest_bars(1)
            staff.close_bar(_BARLINES.get(right, "single"))
            staff.opens_repeat |= right in ("rptstart", "rptboth")
            if self._previous.get("right") == "invis" and self._previous.get("n", "") == measure.get("n"):
                _join_halves(staff)
        self._previous = measure

    def _fill_spaces(self, measure: Element) -> None:
        spaces = [(layers.staff, *space) for layers in self._staves.values() for space in layers.spaces]
        if not spaces:
            return
        unfilled = {id(layer) for _, _, layer in spaces}
        written = [layer for staff in self.staves if staff.in_bar for layer in staff.measures[-1].layers]
        longest = sorted((layer[:] for layer in written if id(layer) not in unfilled), key=duration)[-1:]
        for staff, symbol, layer in spaces:
            full = staff.meter.quarters if staff.meter and measure.get("metcon") != "false" else Fraction(0)
            self._spaces.append(_Space(symbol, [s for s in layer if s is not symbol], longest, full))
            self._spaces[-1].fill()
        for layers in self._staves.values():
            layers.spaces.clear()

    def _at(self, sign: Element) -> Symbol | None:
        """The note that sounds at a sign's time stamp."""
        layers = self._staves.get(sign.get("staff", "1").partition(" ")[0])
        if not layers or not layers.staff.in_bar or sign.get("tstamp") is None:
            return None
        meter = layers.staff.meter
        left = (number(sign.get("tstamp"), "a time stamp") - 1) * 4 / (meter.unit if meter else 4)
        found = None
        for symbol in layers.staff.measures[-1].layers[0][:200]:
            if found and left < -0.01:
                break
            found, left = symbol, left - symbol.quarters
        if found and sign.tag == "tie":
            found.ties = found.pitches
        return found

    def _signs(self, score: Element) -> None:
        symbols = [s for staff in self.staves for layer in staff.layers() for s in layer]
        places = {symbol: place for place, symbol in enumerate(symbols)}
        breaths, phrased, scaled = [], False, 0
        for sign in score.iter(*_SIGNS):
            first = self._notes.get(sign.get("startid", "")) or self._timed.get(sign)
            last = self._notes.get(sign.get("endid", ""))
            if sign.tag in ("dir", "repeatMark"):
                self._direct(sign, first)
            elif first not in places or first is None:
                if sign.tag == "tupletSpan":
                    raise NotationError("A <tupletSpan> does not say at which note it starts.")
            elif sign.tag in MARKS:
                first.marks = (*first.marks[:8], sign.tag)
            elif sign.tag == "slur" and last:
                first.slur_starts += 1
                last.slur_stops += 1
            elif sign.tag == "phrase":
                # A phrase that ends before it starts runs through a repeat, and is no line on the page.
                first.starts_line |= not last or places.get(last, 0) >= places[first]
                phrased = True
            elif sign.tag == "tupletSpan":
                span = symbols[places[first] : places.get(last, -1) + 1] if last else []
                scaled += len(span)
                _scale(span if scaled <= 3 * len(symbols) else [], sign)
            elif sign.tag != "slur":
                breaths.append(first)
        for symbol in [] if phrased else breaths:
            symbol.breath = True

    def _direct(self, element: Element, symbol: Symbol | None) -> None:
        sign = direction_in(text_of(element)) or direction_in(element.get("func", ""))
        if sign and symbol:
            symbol.direct(sign)
        else:
            self.remarks.left_out.add(DIRECTIONS)


def _join_halves(staff: Staff) -> None:
    """A bar that a system break divides is written as two measures with one number."""
    if len(staff.measures) > 1:
        first, second = staff.measures[-2:]
        same_signs = (first.meter, first.key) == (second.meter, second.key)
        if same_signs and len(first.layers) == len(second.layers) == 1:
            first.layers[0] += staff.measures.pop().layers[0]
            first.barline = second.barline
            staff.go_to(len(staff.measures))


def _scale(span: list[Symbol], sign: Element) -> None:
    if not span:
        raise NotationError("A <tupletSpan> does not say at which note it ends.")
    actual, normal = tuplet_ratio(sign)
    for symbol in span:
        if (symbol.actual, symbol.normal) != (actual, normal):
            symbol.actual *= actual
            symbol.normal *= normal
