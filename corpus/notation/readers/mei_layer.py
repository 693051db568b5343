"""The notes of one MEI staff.

A note sounds as its `accid.ges` says. Without one it sounds as it looks: by its accidental, those earlier in
the bar, a tie into it, and the signature.
"""

import re
from fractions import Fraction
from functools import lru_cache

from lxml.etree import XPath

from corpus.notation.errors import NotationError
from corpus.notation.pitch import Pitch
from corpus.notation.readers.lengths import added_meter, dotted, meter_of, usual_normal
from corpus.notation.readers.limits import MAX_CHORD
from corpus.notation.readers.mei_markup import Opened, children
from corpus.notation.readers.staff import Accidentals, Staff, Symbol, key_of, spelled, syllable
from corpus.notation.readers.xml_tree import Element, integer, parse_meter, text_of

ID = "{http://www.w3.org/XML/1998/namespace}id"
MARKS = ("fermata", "trill", "mordent", "turn")
_ARTICULATIONS = {"stacc": "staccato", "acc": "accent", "marc": "accent"}
_LENGTHS = {"maxima": Fraction(32), "long": Fraction(16), "breve": Fraction(8)}
_LENGTHS |= {str(2**n): Fraction(4, 2**n) for n in range(9)}
_ALTERS: dict[str, float] = {"n": 0, "s": 1, "f": -1, "ss": 2, "x": 2, "ff": -2, "ns": 1, "nf": -1}
_ALTERS |= dict.fromkeys(("1qs", "sd", "nu", "sori"), 0.5) | dict.fromkeys(("3qs", "su"), 1.5)
_ALTERS |= dict.fromkeys(("1qf", "fu", "nd", "koron"), -0.5) | dict.fromkeys(("3qf", "fd"), -1.5)
_UNREAD = ("beatRpt", "halfmRpt", "mRpt2", "multiRpt", "dot")
_METER_GROUPS = XPath("self::meterSigGrp[meterSig] | meterSigGrp[meterSig]")
_KEY_ACCIDENTALS = XPath("keyAccid | keySig/keyAccid")


def tuplet_ratio(element: Element) -> tuple[int, int]:
    actual = integer(element.get("num", "3"), "a tuplet")
    normal = integer(element.get("numbase", str(usual_normal(actual))), "a tuplet")
    if actual < 1 or normal < 1:
        raise NotationError(f"{actual} notes in the time of {normal} is not a tuplet.")
    return actual, normal


def _alter(accidental: str | None) -> float | None:
    if accidental and accidental not in _ALTERS:
        raise NotationError(f"The accidental “{accidental[:20]}” is not read.")
    return _ALTERS[accidental] if accidental else None


@lru_cache(maxsize=1024)
def _spelling(
    name: str, octave: str, printed: str | None, sounding: str | None
) -> tuple[str, int, float | None, float | None]:
    """A note's letter and octave, with the alteration that is printed and the one that sounds."""
    letter = name.upper()
    if len(letter) != 1 or letter not in "ABCDEFG":
        raise NotationError("A note has no pitch name.")
    return letter, integer(octave, "an octave"), _alter(printed), _alter(sounding)


class Layers:
    def __init__(self, notes: dict[str, Symbol], ties: set[str], verses: dict[str, int]) -> None:
        self.staff = Staff()
        self.in_tuplets: list[Symbol] = []  # by their own word; a <tupletSpan> must give the ratio
        self.spaces: list[tuple[Symbol, list[Symbol]]] = []  # those that fill out a layer of this bar
        self._notes, self._ties = notes, ties
        self._accidentals = Accidentals()
        self._held: dict[int, tuple[Pitch, ...]] = {}  # by layer
        self._layer = 0
        self._defaults: dict[str, str] = {}
        self._given: dict[str, str] = {}  # the dur and oct that a note takes if it has none
        self._space: int | None = None  # where the layer has a <space> with no duration
        self._verses = verses

    def define(self, element: Element) -> None:
        """Take the key and meter from a <scoreDef>, <staffDef>, <keySig> or <meterSig>."""
        given = dict(element.items())
        for sign in [element, *element]:
            if sign.tag in ("keySig", "meterSig"):
                given |= {f"{sign.tag[:-3]}.{name}": value for name, value in sign.items()}
        self._defaults |= {
            name: given[f"{name}.default"] for name in ("dur", "oct") if f"{name}.default" in given
        }
        self._define_key(element, given)
        if groups := _METER_GROUPS(element):
            terms = [
                parse_meter(sign.get("count", ""), sign.get("unit")) for sign in groups[0].iter("meterSig")
            ]
            self.staff.meter = added_meter(terms[:8]) if groups[0].get("func") == "mixed" else terms[0]
        elif "meter.count" in given and "meter.unit" in given:
            self.staff.meter = parse_meter(given["meter.count"], given["meter.unit"])
        elif symbol := given.get("meter.sym"):
            self.staff.meter = {"common": meter_of(4, 4), "cut": meter_of(2, 2)}.get(symbol)

    def _define_key(self, element: Element, given: dict[str, str]) -> None:
        signature = given.get("key.sig") or given.get("keysig")
        signs = [(s.get("pname", ""), s.get("accid")) for s in _KEY_ACCIDENTALS(element)]
        signs += re.findall(r"([a-g])\d(\w+)", given.get("key.sig.mixed", ""))
        alters = {letter.upper(): _alter(sign) or 0 for letter, sign in signs}
        if match := re.fullmatch(r"0|(\d\d?)([sf])", signature or ""):
            sharps = int(match[1] or 0) * (-1 if match[2] == "f" else 1)
            self.staff.key = key_of(sharps, given.get("key.mode", ""))
            self._accidentals.set_key(self.staff.key)
            self._accidentals.signature |= alters
        elif alters:
            self.staff.key, self._accidentals.signature = key_of(sum(map(int, alters.values()))), alters
        elif signature:
            raise NotationError(f"The key signature “{signature[:20]}” does not say which notes it alters.")

    def read(self, staff: Element) -> None:
        parts = Opened(staff).parts
        for definition in parts.get("staffDef", ()):
            self.define(definition)
        layers = parts.get("layer", [])
        if len(layers) > 1:
            layers.sort(key=lambda layer: layer.get("n", "1").zfill(3))
        for self._layer, layer in enumerate(layers):
            self.staff.next_layer()
            self._accidentals.clear()
            self._given, self._space = self._given | self._defaults, None
            self._read(layer, (1, 1), False)
            if self._space is not None and (symbols := self.staff.layer):
                symbols.insert(self._space, space := Symbol((), Fraction(0), marks=("hidden",)))
                self.spaces.append((space, symbols))

    def _read(self, parent: Element, tuplet: tuple[int, int], grace: bool) -> None:
        for element in children(parent):
            tag = element.tag
            if tag in ("note", "chord", "rest", "space"):
                self._symbol(tag, Opened(element), tuplet, grace)
            elif tag == "tuplet":
                actual, normal = tuplet_ratio(element)
                self._read(element, (tuplet[0] * actual, tuplet[1] * normal), grace)
            elif tag in ("beam", "bTrem", "graceGrp", "ligature"):
                self._read(element, tuplet, grace or tag == "graceGrp")
            elif tag in ("mRest", "mSpace", "multiRest"):
                count = integer(element.get("num", "1"), "a number of bars")
                self.staff.rest_bars(count, ("hidden",) * (tag == "mSpace"))
            elif tag == "mRpt":
                self.staff.repeat_bar()
            elif tag in ("keySig", "meterSig", "meterSigGrp"):
                self.define(element)
            elif tag == "barLine":
                self._accidentals.clear()
            elif tag in _UNREAD or element.find(".//note") is not None:
                raise NotationError(f"<{tag}> is not read. Write its notes out.")

    def _symbol(self, tag: str, own: Opened, tuplet: tuple[int, int], grace: bool) -> None:
        if tag == "space" and not own.given.get("dur") and "dur" not in self._defaults:
            self._space = len(self.staff.layer or ()) if self._space is None else self._space
            return
        grace = grace or "grace" in own.given
        notes = [own] if tag == "note" else [*map(Opened, own.parts.get("note", [])[:MAX_CHORD])]
        timed = own if own.given.get("dur") or not notes else notes[0]
        value = timed.given.get("dur") or ("8" if grace else self._given.get("dur"))
        if value not in _LENGTHS:
            raise NotationError(f"A <{tag}> has no duration that can be read.")
        dots = (
            integer(count, "dots") if (count := timed.given.get("dots")) else len(timed.parts.get("dot", ()))
        )
        pitches = (self._pitch(own),) if tag == "note" else tuple(map(self._pitch, notes))
        symbol = self.staff.add(Symbol(pitches, dotted(_LENGTHS[value], dots), *tuplet, (), grace))
        if tag == "space" or (not notes and own.given.get("visible") == "false"):
            symbol.marks = ("hidden",)
        self._signs(own, symbol, pitches)
        if tag == "chord":
            for note, pitch in zip(notes, pitches, strict=True):
                self._signs(note, symbol, (pitch,))
        if not grace:
            self._held[self._layer], self._given["dur"] = symbol.ties, value

    def _signs(self, owner: Opened, symbol: Symbol, pitches: tuple[Pitch, ...]) -> None:
        """What a note, or a whole chord, says of ties, slurs, articulation and words."""
        given = owner.given
        reference = f"#{given.get(ID)}"
        self._notes[reference] = symbol
        if reference in self._ties or given.get("tie", "").strip("t "):
            symbol.ties += pitches
        if "tuplet" in given:
            self.in_tuplets.append(symbol)
        if slurs := given.get("slur"):
            symbol.slur_starts += slurs.count("i")
            symbol.slur_stops += slurs.count("t")
        if "artic" in given or "artic" in owner.parts:
            signs = given.get("artic", "").split()
            signs += [sign.get("artic") for sign in owner.parts.get("artic", ())]
            symbol.marks += tuple(_ARTICULATIONS[sign] for sign in signs if sign in _ARTICULATIONS)
        if "fermata" in given:
            symbol.marks += ("fermata",)
        if owner.parts:
            self._sing(owner, symbol)
        symbol.lyric = symbol.lyric or given.get("syl", "")

    def _pitch(self, note: Opened) -> Pitch:
        given = note.given
        self._given["oct"] = given.get("oct.ges") or given.get("oct") or self._given.get("oct", "")
        printed, sounding = given.get("accid"), given.get("accid.ges")
        for sign in note.parts.get("accid", ()):
            printed, sounding = sign.get("accid", printed), sign.get("accid.ges", sounding)
        letter, octave, shown, alter = _spelling(
            given.get("pname", ""), self._given["oct"], printed, sounding
        )
        pitch = self._accidentals.pitch(letter, shown, octave, self._held.get(self._layer, ()))
        if alter is None:
            return pitch
        sounds = spelled(letter, alter, octave)
        is_rounded = printed and pitch.quarter_tone and abs(pitch.exact_alter - alter) == 0.5
        return sounds.altered(pitch.exact_alter) if is_rounded else sounds

    def _sing(self, note: Opened, symbol: Symbol) -> None:
        """The refrain counts as the first verse. Of two texts for one verse, the earlier stays."""
        parts, earlier = note.parts, symbol.lyric
        if "syl" in parts or "volta" in parts:
            _sing_verse(note.element, 0, symbol)
        for refrain in parts.get("refrain", ())[::-1]:
            _sing_verse(refrain, 0, symbol)
        for verse in parts.get("verse", ())[::-1]:
            if (place := self._verses.get(verse.get("n", "1"))) is not None:
                _sing_verse(verse, place, symbol)
        symbol.lyric = earlier or symbol.lyric


def _sing_verse(verse: Element, place: int, symbol: Symbol) -> None:
    """Of several voltas, the first is sung."""
    parts, texts = [], []
    for part in children(verse):
        if part.tag == "syl" and (text := text_of(part)):
            parts.append(part)
            texts.append(text)
        elif part.tag == "volta" and verse.tag != "volta" and part.getparent() is verse:
            _sing_verse(part, place, symbol)
            return
    if parts:
        began = parts[0].get("wordpos") in ("m", "t")
        goes_on = parts[-1].get("con") == "d" or parts[-1].get("wordpos") in ("i", "m")
        symbol.sing(place, syllable(texts, began, goes_on))
