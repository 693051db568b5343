"""MusicXML 4. A breath mark ends each line, since a system cannot break inside a bar."""

from collections import defaultdict

from lxml import etree

from corpus.notation.lines.marking import saved_metadata
from corpus.notation.melody import (
    CODA,
    DA_CAPO,
    DAL_SEGNO,
    FINE,
    SEGNO,
    TARGETS,
    TO_CODA,
    Bar,
    Event,
    Melody,
    stands_before,
)
from corpus.notation.repeats import ending_numbers
from corpus.notation.writers import layout

_DOCTYPE = (
    '<!DOCTYPE score-partwise PUBLIC "-//Recordare//DTD MusicXML 4.0 Partwise//EN" '
    '"http://www.musicxml.org/dtds/partwise.dtd">'
)
_TYPES = {-3: "maxima", -2: "long", -1: "breve", 0: "whole", 1: "half", 2: "quarter", 3: "eighth", 5: "32nd"}
_ACCIDENTALS = {-2: "flat-flat", -1: "flat", 0: "natural", 1: "sharp", 2: "double-sharp"}
_QUARTER_TONES = {-1.5: "three-quarters-flat", -0.5: "quarter-flat"}
_QUARTER_TONES |= {0.5: "quarter-sharp", 1.5: "three-quarters-sharp"}
_SOUNDS = {SEGNO: {"segno": "1"}, CODA: {"coda": "1"}, TO_CODA: {"tocoda": "1"}, FINE: {"fine": "yes"}}
_SOUNDS |= {DA_CAPO: {"dacapo": "yes"}, DAL_SEGNO: {"dalsegno": "1"}}
_BARLINES = {
    "double": "light-light",
    "final": "light-heavy",
    "repeat": "light-heavy",
    "dashed": "dashed",
    "none": "none",
}
_MARKS = {
    "fermata": "fermata",
    "trill": "ornaments/trill-mark",
    "mordent": "ornaments/mordent",
    "turn": "ornaments/turn",
    "staccato": "articulations/staccato",
    "accent": "articulations/accent",
}
_MOST_SLURS = 16  # that the format can number

Notations = dict[int, list[tuple[str, dict[str, str]]]]


def write(melody: Melody) -> bytes:
    layout.check_octaves(melody, "MusicXML")
    score = etree.Element("score-partwise", version="4.0")
    if melody.title:
        _add(score, "work/work-title", melody.title)
    if metadata := saved_metadata(melody):
        fields = _add(score, "identification/miscellaneous")
        for name, value in metadata:
            _add(fields, "miscellaneous-field", value, name=layout.printable(name))
    _add(_add(score, "part-list/score-part", id="P1"), "part-name")
    part = _add(score, "part", id="P1")
    notations, line_starts = _notations(melody), set(melody.line_starts)
    directions = layout.directions(melody)
    neighbours = zip([None, *melody.bars], [*melody.bars[1:], None], strict=False)
    for measure, (before, after) in zip(layout.measures(melody), neighbours, strict=True):
        element = _add(part, "measure", number=str(measure.number))
        if not measure.number:
            element.set("implicit", "yes")
        if before and measure.span.start in line_starts:
            _add(element, "print").set("new-system", "yes")
        _left_barline(element, measure.bar, before)
        _attributes(element, melody, measure.bar, before)
        _notes(element, melody, measure, notations, directions)
        _right_barline(element, measure.bar, after)
    return etree.tostring(score, encoding="UTF-8", xml_declaration=True, doctype=_DOCTYPE, pretty_print=True)


def _add(parent: etree._Element, path: str, text: object = None, /, **attributes: str) -> etree._Element:
    for tag in path.split("/"):
        parent = etree.SubElement(parent, tag)
    parent.attrib.update(attributes)
    parent.text = None if text is None else layout.printable(str(text))
    return parent


def _notations(melody: Melody) -> Notations:
    notations: Notations = defaultdict(list)
    for start, stop in layout.ties(melody).items():
        notations[start].append(("tied", {"type": "start"}))
        notations[stop].append(("tied", {"type": "stop"}))
    for start, stop, number in layout.numbered_slurs(melody, _MOST_SLURS):
        notations[start].append(("slur", {"type": "start", "number": str(number)}))
        notations[stop].append(("slur", {"type": "stop", "number": str(number)}))
    for start, stop in melody.line_spans:
        last = max(i for i in range(start, stop) if melody.events[i].pitch and not melody.events[i].grace)
        notations[last].append(("articulations/breath-mark", {}))
    for index, event in enumerate(melody.events):
        notations[index] += [(_MARKS[mark], {}) for mark in event.marks if mark in _MARKS]
    return notations


def _attributes(measure: etree._Element, melody: Melody, bar: Bar, before: Bar | None) -> None:
    if before and (bar.key, bar.meter) == (before.key, before.meter):
        return
    attributes = _add(measure, "attributes")
    if before is None:
        _add(attributes, "divisions", melody.ticks)
    if before is None or bar.key != before.key:
        key = _add(attributes, "key/fifths", layout.signature(bar.key).sharps).getparent()
        if bar.key.mode:
            _add(key, "mode", bar.key.mode)
    if before is None or bar.meter != before.meter:
        time = _add(attributes, "time")
        if bar.meter:
            _add(time, "beats", bar.meter.numerator)
            _add(time, "beat-type", bar.meter.unit)
        else:
            _add(time, "senza-misura")
    if before is None:
        sign, line = ("F", 4) if layout.needs_bass_clef(melody) else ("G", 2)
        _add(_add(attributes, "clef/sign", sign).getparent(), "line", line)
        if melody.tempo:
            _add(measure, "sound", tempo=f"{melody.tempo:g}")


def _left_barline(measure: etree._Element, bar: Bar, before: Bar | None) -> None:
    opens_ending = bar.ending and (before is None or before.ending != bar.ending)
    if opens_ending or bar.opens_repeat:
        barline = _add(measure, "barline", location="left")
        if opens_ending:
            _ending(barline, bar.ending, "start")
        if bar.opens_repeat:
            _add(barline, "repeat", direction="forward")


def _right_barline(measure: etree._Element, bar: Bar, after: Bar | None) -> None:
    closes_ending = bar.ending and (after is None or after.ending != bar.ending)
    if closes_ending or bar.barline in _BARLINES:
        barline = _add(measure, "barline", location="right")
        _add(barline, "bar-style", _BARLINES.get(bar.barline, "regular"))
        if closes_ending:
            _ending(barline, bar.ending, "stop")
        if bar.barline == "repeat":
            times = {"times": str(bar.plays)} if bar.plays != 2 else {}
            _add(barline, "repeat", direction="backward", **times)


def _ending(barline: etree._Element, ending: str, end: str) -> None:
    """The attribute takes only a list of numbers, so any other label is printed as text."""
    numbers = ", ".join(map(str, ending_numbers(ending)))
    label = ending if end == "start" and ending != numbers.replace(" ", "") else None
    _add(barline, "ending", label, number=numbers, type=end)


def _notes(
    element: etree._Element,
    melody: Melody,
    measure: layout.LaidOutBar,
    notations: Notations,
    directions: dict[int, list[tuple[str, str]]],
) -> None:
    for tuplet in measure.tuplets:
        notations[tuplet[0]].append(("tuplet", {"type": "start"}))
        notations[tuplet[-1]].append(("tuplet", {"type": "stop"}))
    beams = _beams(melody, measure)
    for index in measure.span:
        event = melody.events[index]
        ties = [attributes["type"] for tag, attributes in notations[index] if tag == "tied"]
        duration = melody.onsets[index + 1] - melody.onsets[index]
        jumps = [jump for jump in directions.get(index, ()) if jump[0]]
        after = [jump for jump in jumps if not stands_before(jump[0]) and index == measure.span[-1]]
        _directions(element, [jump for jump in jumps if jump not in after])
        note = _note(element, event, duration, ties, index in measure.accidentals)
        _directions(element, after)
        for level, state in enumerate(beams[index], 1):
            _add(note, "beam", state, number=str(level))
        if notations[index]:
            parent = _add(note, "notations")
            for path, attributes in notations[index]:
                _add(parent, path, **attributes)
        for verse, (text, began, goes_on) in layout.syllables(event):
            lyric = _add(note, "lyric", number=verse)
            _add(lyric, "syllabic", ("single", "begin", "end", "middle")[2 * began + goes_on])
            _add(lyric, "text", text)


def _directions(measure: etree._Element, jumps: list[tuple[str, str]]) -> None:
    for sign, words in jumps:
        direction = _add(measure, "direction", placement="above")
        if sign in TARGETS:
            _add(direction, f"direction-type/{sign}")
        else:
            _add(direction, "direction-type/words", words, justify="left" if stands_before(sign) else "right")
        if sign in _SOUNDS:
            _add(direction, "sound", **_SOUNDS[sign])


def _beams(melody: Melody, measure: layout.LaidOutBar) -> dict[int, list[str]]:
    """What each of a note's beams does there."""
    states = defaultdict(list)
    for beam in measure.beams:
        members = [index for index in beam if melody.events[index].grace == melody.events[beam[0]].grace]
        counts = [0, *[melody.events[index].value.halvings - 2 for index in members], 0]
        for index, left, count, right in zip(members, counts, counts[1:], counts[2:], strict=False):
            hook = "backward hook" if left else "forward hook"
            for level in range(count):
                states[index].append((hook, "begin", "end", "continue")[2 * (left > level) + (right > level)])
    return states


def _note(
    measure: etree._Element, event: Event, duration: int, ties: list[str], accidental: bool
) -> etree._Element:
    note, pitch, value = _add(measure, "note"), event.pitch, event.value
    if "hidden" in event.marks:
        note.set("print-object", "no")
    if event.grace:
        _add(note, "grace")
    sound = _add(note, "pitch" if pitch else "rest")
    if pitch:
        _add(sound, "step", pitch.letter)
        if pitch.exact_alter:
            _add(sound, "alter", pitch.exact_alter)
        _add(sound, "octave", pitch.octave)
    if not event.grace:
        _add(note, "duration", duration)
    for end in ties:
        _add(note, "tie", type=end)
    _add(note, "type", _TYPES.get(value.halvings, f"{2**value.halvings}th"))
    for _ in range(value.dots):
        _add(note, "dot")
    if pitch and accidental:
        _add(
            note, "accidental", _QUARTER_TONES.get(pitch.exact_alter) or _ACCIDENTALS[int(pitch.exact_alter)]
        )
    if value.actual != value.normal:
        tuplet = _add(note, "time-modification")
        _add(tuplet, "actual-notes", value.actual)
        _add(tuplet, "normal-notes", value.normal)
    return note
