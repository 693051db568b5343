"""Humdrum **kern, with braces around each line and a **text spine for each verse."""

import re
from collections.abc import Iterator
from fractions import Fraction

from corpus.notation.lines.marking import saved_metadata
from corpus.notation.melody import Bar, Event, Melody
from corpus.notation.pitch import Key, Pitch
from corpus.notation.readers.kern import COMMENT, RECORD_NAMES
from corpus.notation.readers.kern_comments import QUARTER_TONES
from corpus.notation.repeats import ending_numbers
from corpus.notation.verses import syllable_in, verse_count
from corpus.notation.writers import layout

_RECORD_CODES = {name: code for code, name in RECORD_NAMES.items()}
_QUARTER_TONES = {alter: sign for sign, alter in QUARTER_TONES.items()}
_BARLINES = {"double": "||", "final": "|!", "repeat": ":|!", "dashed": ".", "none": "-"}
_REPEAT_OPENINGS = {"double": "||:", "final": "|!|:", "repeat": ":|!|:"}
_SIGNS = {
    "fermata": ";",
    "trill": "T",
    "mordent": "M",
    "turn": "S",
    "staccato": "'",
    "accent": "^",
    "hidden": "yy",
}


def write(melody: Melody) -> bytes:
    lines = [_record(name, text) for name, text in [("OTL", melody.title), *saved_metadata(melody)] if text]
    verses = range(verse_count(melody))
    for token, sung in [("**kern", "**text"), *_rows(melody), ("*-", "*-")]:
        texts = [sung if isinstance(sung, str) else _lyric(syllable_in(sung, verse)) for verse in verses]
        lines.append("\t".join([token, *texts]))
    return "\n".join([*lines, ""]).encode()


def _record(name: str, text: str) -> str:
    """A name that no record can have goes into a comment, with its text."""
    name, text = layout.printable(_RECORD_CODES.get(name, name)), layout.printable(text)
    if name == COMMENT:
        return f"!! {text}"
    return f"!!!{name}: {text}" if re.fullmatch("[^!:]{1,60}", name) else f"!! {name}: {text}"


def _rows(melody: Melody) -> Iterator[tuple[str, str | Event]]:
    """Each token, with the token of the text spines or the event whose syllables they have."""
    yield "*clefF4" if layout.needs_bass_clef(melody) else "*clefG2", "*"
    if melody.tempo:
        yield f"*MM{melody.tempo:g}", "*"
    yield from ((token, "*") for token in _changes(None, melody.bars[0]))
    openings, closings = _curves(melody)
    directions = layout.directions(melody)
    before = None
    for measure in layout.measures(melody):
        bar = measure.bar
        if before or measure.number or bar.opens_repeat:
            style = before.barline if before else "none"
            shape = _REPEAT_OPENINGS.get(style, "!|:") if bar.opens_repeat else _BARLINES.get(style, "")
            yield (f"={measure.number}{shape}",) * 2
        if before:
            yield from ((token, "*") for token in _changes(before, bar))
        if bar.ending != (before.ending if before else ""):
            numbers = ",".join(str(number) for number in ending_numbers(bar.ending) if number < 10)
            yield (f"*>bar{measure.number}" + (f"ending{numbers}" if numbers else "on"),) * 2
        beams = {beam[0]: "L" for beam in measure.beams} | {beam[-1]: "J" for beam in measure.beams}
        for index in measure.span:
            event = melody.events[index]
            yield from ((f"!LO:TX:a:t={words}", "!") for _, words in directions.get(index, ()))
            if event.pitch and event.pitch.quarter_tone:
                yield f"!LO:N:acc={_QUARTER_TONES[event.pitch.exact_alter]}", "!"
            yield f"{openings[index]}{_note(event)}{beams.get(index, '')}{closings[index]}", event
        before = bar
    style = melody.bars[-1].barline
    yield ("==" if style == "final" else f"={_BARLINES.get(style, '')}",) * 2


def _changes(before: Bar | None, bar: Bar) -> Iterator[str]:
    if before is None or bar.key != before.key:
        key = layout.signature(bar.key)
        order = "f#c#g#d#a#e#b#" if key.sharps > 0 else "b-e-a-d-g-c-f-"
        yield f"*k[{order[: 2 * abs(key.sharps)]}]"
        if key.tonic is not None or before:
            yield _designation(key)
    if bar.meter != (before.meter if before else None):
        yield f"*M{bar.meter or 'X'}"


def _designation(key: Key) -> str:
    if key.tonic is None:
        return "*?:"
    tonic = Pitch(0, key.tonic)
    letter = tonic.letter.lower() if key.mode in ("minor", "dorian", "phrygian", "locrian") else tonic.letter
    return f"*{letter}{_accidental(tonic)}:{'' if key.mode in ('major', 'minor') else key.mode[:3]}"


def _curves(melody: Melody) -> tuple[list[str], list[str]]:
    """The ties, slurs and braces that stand before and after each event."""
    openings, closings = [""] * len(melody.events), [""] * len(melody.events)
    ties = layout.ties(melody)
    continued = set(ties.values())
    for index in ties.keys() - continued:
        openings[index] = "["
    for index in continued:
        closings[index] = "_" if index in ties else "]"
    lines = [(start, stop - 1) for start, stop in melody.line_spans]
    for (opening, closing), spans in (("(", ")"), layout.slurs(melody)), (("{", "}"), lines):
        for first, last in spans:
            openings[first] = opening + openings[first]
            closings[last] += closing
    return openings, closings


def _note(event: Event) -> str:
    value, pitch = event.value, event.pitch
    in_whole = Fraction(2) ** value.halvings * value.actual / value.normal
    duration = {"1/2": "0", "1/4": "00"}.get(
        str(in_whole), str(in_whole).replace("/", "%")
    ) + "." * value.dots
    name = "r"
    if pitch:
        letters = pitch.letter.lower() * (pitch.octave - 3) + pitch.letter * (4 - pitch.octave)
        name = letters + _accidental(pitch)
    return duration + name + "q" * event.grace + "".join(_SIGNS.get(mark, "") for mark in event.marks)


def _accidental(pitch: Pitch) -> str:
    return "#" * pitch.alter + "-" * -pitch.alter


def _lyric(syllable: str) -> str:
    """A backslash keeps a syllable from being taken for Humdrum's own signs."""
    lyric = layout.printable(syllable)
    return f"\\{lyric}" if lyric.startswith(tuple("*!=.|_\\")) else lyric or "."
