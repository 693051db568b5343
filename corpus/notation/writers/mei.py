"""MEI 5, with each line of the song as a `phrase` or, for engraving, on pages of its own."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from lxml import etree

from corpus.notation.lines.marking import saved_metadata
from corpus.notation.melody import CODA, DA_CAPO, DAL_SEGNO, SEGNO, TARGETS, Bar, Event, Melody, stands_before
from corpus.notation.pitch import Pitch
from corpus.notation.writers import layout

_ACCIDENTALS = {-2: "ff", -1: "f", 0: "n", 1: "s", 2: "x", -1.5: "3qf", -0.5: "1qf", 0.5: "1qs", 1.5: "3qs"}
_SOUNDING = _ACCIDENTALS | {2: "ss", -1.5: "fd", -0.5: "fu", 0.5: "sd", 1.5: "su"}
_REPEAT_MARKS = {SEGNO: "segno", CODA: "coda", DA_CAPO: "daCapo", DAL_SEGNO: "dalSegno"}
_BARLINES = {"double": "dbl", "final": "end", "repeat": "rptend", "dashed": "dashed", "none": "invis"}
_ARTICULATIONS = {"staccato": "stacc", "accent": "acc"}
_ORNAMENTS = ("fermata", "trill", "mordent", "turn")
_LONG_VALUES = {-1: "breve", -2: "long", -3: "maxima"}
# Verovio's time grows with the square of a measure's and of a page's events, and with the slurs over a note.
_LONGEST_MEASURE = 96
_LONGEST_PAGE = 384
_MOST_SLURS = 4
_add = etree.SubElement


def write(melody: Melody) -> bytes:
    layout.check_octaves(melody, "MEI")
    return etree.tostring(document(melody), encoding="UTF-8", xml_declaration=True, pretty_print=True)


def document(melody: Melody, *, paged: bool = False) -> etree._Element:
    """The Nth event has the id `eN`. A page can only break between measures, so `paged` splits bars."""
    mei = etree.Element("mei", xmlns="http://www.music-encoding.org/ns/mei", meiversion="5.0")
    description = _add(_add(mei, "meiHead"), "fileDesc")
    _add(_add(description, "titleStmt"), "title").text = layout.printable(melody.title)
    _add(description, "pubStmt")
    if metadata := saved_metadata(melody):
        notes = _add(description, "notesStmt")
        for name, value in metadata:
            _add(notes, "annot", label=layout.printable(name)).text = layout.printable(value)
    score = _add(_add(_add(_add(mei, "music"), "body"), "mdiv"), "score")
    definition = _score_definition(score, melody.bars[0], None)
    definition.set("mnum.visible", "false")  # at the start of a staff it would be taken for the line's number
    if melody.tempo:
        definition.set("midi.bpm", f"{melody.tempo:g}")
    staff = _add(_add(definition, "staffGrp"), "staffDef", n="1", lines="5")
    shape, line = ("F", "4") if layout.needs_bass_clef(melody) else ("G", "2")
    _add(staff, "clef", shape=shape, line=line)
    _section(_add(score, "section"), melody, paged)
    return mei


def _score_definition(parent: etree._Element, bar: Bar, before: Bar | None) -> etree._Element:
    definition = _add(parent, "scoreDef")
    key = layout.signature(bar.key)
    if before is None or key.sharps != layout.signature(before.key).sharps:
        sharps = f"{abs(key.sharps)}{'s' if key.sharps > 0 else 'f'}" if key.sharps else "0"
        signature = _add(definition, "keySig", sig=sharps)
        if key.tonic is not None:
            tonic = Pitch(0, key.tonic)
            signature.set("pname", tonic.letter.lower())
            if tonic.alter in (-1, 1):
                signature.set("accid", _ACCIDENTALS[tonic.alter])
        if key.mode:
            signature.set("mode", key.mode)
    if bar.meter != (before.meter if before else None):
        meter = {"count": bar.meter.numerator, "unit": str(bar.meter.unit)} if bar.meter else {"sym": "open"}
        _add(definition, "meterSig", meter)
    return definition


def _section(section: etree._Element, melody: Melody, paged: bool) -> None:
    curves = defaultdict(list)
    if paged:
        slurs, phrases = [slur[:2] for slur in layout.numbered_slurs(melody, _MOST_SLURS)], []
    else:
        slurs, phrases = layout.slurs(melody), _phrases(melody)
    for name, pairs in (("tie", layout.ties(melody).items()), ("slur", slurs), ("phrase", phrases)):
        for start, stop in pairs:
            if _is_written(melody.events[start]) and _is_written(melody.events[stop]):
                curves[start].append((name, stop))
    breaks = set(page_starts(melody) if paged else melody.line_starts) - {0}
    directions = layout.directions(melody)
    before, parent = melody.bars[0], section
    for measure in layout.measures(melody, (*breaks, *_long_bar_cuts(melody)) if paged else ()):
        bar = measure.bar
        if bar.ending != before.ending:
            parent = section
        if measure.span.start in breaks:
            _add(parent, "pb" if paged else "sb")
        if (bar.meter, bar.key.sharps) != (before.meter, before.key.sharps):
            _score_definition(parent, bar, before)
        if bar.ending and parent is section:
            label = layout.ending_label(bar.ending) if paged else layout.printable(bar.ending)
            parent = _add(section, "ending", n=label)
        element = _measure(parent, melody, measure)
        for index in measure.span:
            for name, stop in curves.get(index, ()):
                _add(element, name, staff="1", startid=f"#e{index}", endid=f"#e{stop}")
            for mark in melody.events[index].marks if _is_written(melody.events[index]) else ():
                if mark in _ORNAMENTS and "hidden" not in melody.events[index].marks:
                    _add(element, mark, staff="1", startid=f"#e{index}", place="above")
            for sign, words in directions.get(index, ()) if _is_written(melody.events[index]) else ():
                at_barline = paged and index == measure.span[-1] and not stands_before(sign)
                place = {"tstamp": _last_beat(melody, measure)} if at_barline else {"startid": f"#e{index}"}
                _direction(element, place, sign, words)
        before = bar


def _last_beat(melody: Melody, measure: layout.LaidOutBar) -> str:
    """The time stamp of a measure's closing barline."""
    length = melody.onsets[measure.span.stop] - melody.onsets[measure.span.start]
    unit = measure.bar.meter.unit if measure.bar.meter else 4
    return f"{1 + length * unit / (4 * melody.ticks):g}"


def _direction(measure: etree._Element, place: dict[str, str], sign: str, words: str) -> None:
    element = _add(measure, "repeatMark" if sign in _REPEAT_MARKS else "dir")
    element.attrib.update({"staff": "1", "place": "above", **place})
    if sign in _REPEAT_MARKS:
        element.set("func", _REPEAT_MARKS[sign])
    if sign not in TARGETS:
        side = "right" if "tstamp" in place else "left" if stands_before(sign) else "center"
        _add(element, "rend", halign=side).text = words


def _is_written(event: Event) -> bool:
    return event.pitch is not None or not event.grace


def _phrases(melody: Melody) -> list[tuple[int, int]]:
    lines = ([i for i in range(*span) if _is_written(melody.events[i])] for span in melody.line_spans)
    return [(line[0], line[-1]) for line in lines]


def page_starts(melody: Melody) -> list[int]:
    """The events at which the pages for engraving begin. A line is one page, unless it is very long."""
    starts, lines = [0], set(melody.line_starts)
    for edge in sorted({*[bar.start for bar in melody.bars], *lines, *_long_bar_cuts(melody)})[1:]:
        if edge in lines or edge - starts[-1] >= _LONGEST_PAGE:
            starts.append(edge)
    return starts


def _long_bar_cuts(melody: Melody) -> Iterator[int]:
    """Free meter can be one long bar."""
    for start, stop in pairwise(
        sorted({*[bar.start for bar in melody.bars], *melody.line_starts, len(melody.events)})
    ):
        yield from range(start + _LONGEST_MEASURE, stop, _LONGEST_MEASURE)


def _measure(parent: etree._Element, melody: Melody, measure: layout.LaidOutBar) -> etree._Element:
    element = _add(parent, "measure", n=str(measure.number))
    if not measure.complete:
        element.set("metcon", "false")
    if measure.opens_bar and measure.bar.opens_repeat:
        element.set("left", "rptstart")
    if right := _BARLINES.get(measure.bar.barline if measure.closes_bar else "none"):
        element.set("right", right)
    groups = [(span, "tuplet") for span in measure.tuplets] + [(span, "beam") for span in measure.beams]
    groups.sort(key=lambda group: (group[0].start, -group[0].stop))
    opened = [(measure.span, _add(_add(element, "staff", n="1"), "layer", n="1"))]
    groups.reverse()
    for index in measure.span:
        while index not in opened[-1][0]:
            opened.pop()
        event = melody.events[index]
        while groups and groups[-1][0].start == index:
            span, name = groups.pop()
            ratio = {"num": str(event.value.actual), "numbase": str(event.value.normal)}
            opened.append((span, _add(opened[-1][1], name, ratio if name == "tuplet" else {})))
        if _is_written(event):
            written = _event(opened[-1][1], event, index in measure.accidentals)
            written.set("{http://www.w3.org/XML/1998/namespace}id", f"e{index}")
    return element


def _event(parent: etree._Element, event: Event, accidental: bool) -> etree._Element:
    pitch, value = event.pitch, event.value
    element = _add(parent, "note" if pitch else "space" if "hidden" in event.marks else "rest")
    element.set("dur", _LONG_VALUES.get(value.halvings) or str(2**value.halvings))
    if value.dots:
        element.set("dots", str(value.dots))
    if pitch is None:
        return element
    element.set("pname", pitch.letter.lower())
    element.set("oct", str(pitch.octave))
    if accidental:
        element.set("accid", _ACCIDENTALS[pitch.exact_alter])
    if pitch.exact_alter and (pitch.quarter_tone or not accidental):
        element.set("accid.ges", _SOUNDING[pitch.exact_alter])
    if event.grace:
        element.set("grace", "acc")
    for mark in event.marks:
        if mark in _ARTICULATIONS:
            _add(element, "artic", artic=_ARTICULATIONS[mark])
    for verse, (text, began, goes_on) in layout.syllables(event):
        syllable = _add(_add(element, "verse", n=verse), "syl", {"con": "d"} if goes_on else {})
        syllable.text = text
        if began or goes_on:
            syllable.set("wordpos", "t" if not goes_on else "m" if began else "i")
    return element
