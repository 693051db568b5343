"""ABC 2.1, with a row of music for each line of the song and its words beneath.

What ABC cannot say goes into directives and remarks, which other programs skip, so that the file comes back
with the same content hash: `tunekin:tonic` for a key whose signature does not follow from its tonic and mode,
`tunekin:ending-stops`, and `tunekin:loose-ties` for the events with a tie that leads to another pitch.
"""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache

from corpus.notation.lines.marking import saved_metadata
from corpus.notation.melody import (
    CODA,
    DA_CAPO,
    DAL_SEGNO,
    FINE,
    PART,
    SECTION_ENDS,
    SEGNO,
    TO_CODA,
    Bar,
    Melody,
)
from corpus.notation.pitch import MODES, Key, Pitch
from corpus.notation.readers.abc import CREATOR
from corpus.notation.repeats import ending_numbers, part_order
from corpus.notation.rhythm import Meter, Value
from corpus.notation.writers import layout
from corpus.notation.writers.abc_text import UNSUNG, Verse, field_rows

_BARLINES = {"single": "|", "double": "||", "final": "|]", "repeat": ":|", "dashed": ".|", "none": "[|]"}
_ACCIDENTALS = {-2: "__", -1.5: "_3/2", -1: "_", -0.5: "_/", 0: "=", 0.5: "^/", 1: "^", 1.5: "^3/2", 2: "^^"}
_SIGNS = {"staccato": ".", "hidden": ""}
_JUMPS = {SEGNO: "segno", CODA: "coda", TO_CODA: "dacoda", FINE: "fine", DA_CAPO: "D.C.", DAL_SEGNO: "D.S."}


def write(melody: Melody) -> bytes:
    title, *fields = field_rows(melody.title, saved_metadata(melody))
    ties = layout.ties(melody)
    if loose := [str(n) for n, event in enumerate(melody.events) if event.tied and n not in ties]:
        fields.append(f"%%tunekin:loose-ties {' '.join(loose)}")
    rows = ["%abc-2.1", "X:1", title, f"%%abc-creator {CREATOR}", *fields, *music_rows(melody), ""]
    return "\n".join(rows).encode()


def music_rows(melody: Melody) -> Iterator[str]:
    """The tune from its meter on."""
    layout.check_octaves(melody, "ABC")
    first = melody.bars[0]
    yield f"M:{_meter(first.meter)}"
    yield "L:1/8"
    if melody.tempo:
        yield f"Q:1/4={min(round(melody.tempo), 999)}"
    if order := part_order(melody):
        yield f"P:{order}"
    key, tonic = _key(first.key)
    yield f"K:{key}{' clef=bass' * layout.needs_bass_clef(melody)}"
    if tonic:
        yield f"%%tunekin:tonic {tonic}"
    held = _held_notes(melody)
    sung = {index: (e.lyric, *e.verses) for index, e in enumerate(melody.events) if e.pitch and not e.grace}
    verses = [
        Verse({index: lyrics[n] for index, lyrics in sung.items() if n < len(lyrics) and lyrics[n]})
        for n in range(max(map(len, sung.values())))
    ]
    for music, span in _Music(melody).rows():
        yield re.sub("^([A-Za-z]) :", r"\g<1>1 :", music)  # or it would look like a field
        notes = [index for index in span if index in sung]
        rows = [verse.row(notes, held) for verse in verses]
        while rows and not rows[-1]:
            rows.pop()
        yield from (f"w:{row or UNSUNG}" for row in rows)


def key_name(tonic: int, mode: str) -> str:
    pitch = Pitch(0, tonic)
    suffix = {"major": "", "minor": "m", "": " modeless"}.get(mode, mode[:3].title())
    return f"{pitch.letter}{'#' * pitch.alter}{'b' * -pitch.alter}{suffix}"


def _meter(meter: Meter | None) -> str:
    if meter and meter.groups:
        return f"({meter.numerator})/{meter.unit}"
    return str(meter or "none")


def _key(key: Key) -> tuple[str, str]:
    """What follows K:, and the real tonic and mode if that does not give them."""
    key = layout.signature(key)
    if key == Key():
        return "none", ""
    if key.tonic is not None and key.mode and key.tonic - MODES[key.mode] == key.sharps:
        return key_name(key.tonic, key.mode), ""
    named = key.tonic is not None and abs(key.tonic - MODES.get(key.mode, 0)) <= 7
    return key_name(key.sharps, "major"), key_name(key.tonic or 0, key.mode) if named else "none"


def _held_notes(melody: Melody) -> set[int]:
    """The events that a tie or a slur leads to."""
    held, reached = set(layout.ties(melody).values()), 0
    for start, stop in layout.slurs(melody):
        held.update(range(max(start, reached) + 1, stop + 1))
        reached = max(reached, stop)
    return held


class _Music:
    def __init__(self, melody: Melody) -> None:
        self._melody = melody
        self._ties = layout.ties(melody)
        self._altered: set[str] = set()  # the letters that have had an accidental in this bar
        self._ending = ""  # the one that a reader takes to be going on

    def rows(self) -> Iterator[tuple[str, range]]:
        """Each row of music, with its events."""
        melody = self._melody
        breaks = {*melody.line_starts[1:], len(melody.events)}
        words: list[str] = []
        before, row_start, bar_start = None, 0, 0
        for measure in layout.measures(melody, melody.line_starts):
            bar, stop = measure.bar, measure.span.stop
            if measure.opens_bar:
                self._open_bar(words, before, bar)
                before, bar_start = bar, measure.span.start
            words.append("".join(self._notes(measure)).strip())
            if measure.closes_bar:
                words.append(":" * (bar.plays - 2) * (bar.barline == "repeat") + _BARLINES[bar.barline])
            if stop not in breaks:
                continue
            so_far = Fraction(melody.onsets[stop] - melody.onsets[bar_start], melody.ticks)
            if not measure.closes_bar and bar.meter and so_far == bar.meter.quarters:
                words.append("$")  # the end of a row would close this bar, which is too long
                continue
            yield " ".join(filter(None, words)), range(row_start, stop)
            words, row_start = [], stop
            self._ending = self._ending if self._ending == "1" else ""

    def _open_bar(self, words: list[str], before: Bar | None, bar: Bar) -> None:
        self._altered.clear()
        words += _part_labels(self._melody, bar.start)
        if bar.opens_repeat and words[-1:] in (["|"], [":|"]):
            words[-1] = "|:" if words[-1] == "|" else "::"
        elif bar.opens_repeat:
            words.append("|:")
        if bar.opens_repeat or (before and before.barline in SECTION_ENDS):
            self._ending = ""
        numbers = [str(number) for number in ending_numbers(bar.ending) if number < 10]
        ending = (
            bar.ending if len(numbers) > 1 and bar.ending == "-".join(numbers[:: len(numbers) - 1]) else ""
        )
        ending = ending or ",".join(numbers)
        if ending != self._ending:
            words.append(f"[{ending}" if ending else "[r:tunekin:ending-stops]")
        self._ending = ending
        if before and bar.meter != before.meter:
            words.append(f"[M:{_meter(bar.meter)}]")
        if before and bar.key != before.key:
            key, tonic = _key(bar.key)
            words += [f"[K:{key}]", tonic and f"[r:tunekin:tonic {tonic}]"]

    def _notes(self, measure: layout.LaidOutBar) -> Iterator[str]:
        events, key = self._melody.events, layout.signature(measure.bar.key)
        beamed = {index for beam in measure.beams if not events[beam[0]].grace for index in beam[1:]}
        tuplets = {tuplet[0]: tuplet for tuplet in measure.tuplets}
        graces = ""
        for index in measure.span:
            event = events[index]
            if event.jumps and index != measure.bar.start:
                yield from _part_labels(self._melody, index)
            if event.grace:
                graces += self._note(index, key) if event.pitch else ""
                continue
            yield "" if index in beamed else " "
            if index in tuplets:
                yield _tuplet(event.value, sum(not events[member].grace for member in tuplets[index]))
            yield (f"{{{graces}}}" if graces else "") + self._note(index, key)
            graces = ""
        if graces:
            yield f"{{{graces}}}"

    def _note(self, index: int, key: Key) -> str:
        event = self._melody.events[index]
        signs = "".join(f"!{_JUMPS[jump]}!" for jump in event.jumps if jump in _JUMPS)
        signs += "" if event.grace else _signs(event.marks)
        if event.pitch is None:
            return f"{signs}{'x' if 'hidden' in event.marks else 'z'}{_length(event.value)}"
        note = f"{self._accidental(event.pitch, key)}{_letter(event.pitch)}{_length(event.value)}"
        return f"{'(' * event.slur_starts}{signs}{note}{'-' * (index in self._ties)}{')' * event.slur_stops}"

    def _accidental(self, pitch: Pitch, key: Key) -> str:
        """No note leans on an earlier accidental: programs differ in its reach, and it may be corrected."""
        if pitch.exact_alter != key.alter(pitch.letter):
            self._altered.add(pitch.letter)
        return _ACCIDENTALS[pitch.exact_alter] if pitch.letter in self._altered else ""


def _part_labels(melody: Melody, index: int) -> list[str]:
    return [f"[P:{sign[-1]}]" for sign in melody.events[index].jumps if sign.startswith(PART)]


def _signs(marks: Iterable[str]) -> str:
    return "".join(_SIGNS.get(mark, f"!{mark}!") for mark in marks)


@lru_cache(maxsize=1024)
def _letter(pitch: Pitch) -> str:
    if pitch.octave > 4:
        return pitch.letter.lower() + "'" * (pitch.octave - 5)
    return pitch.letter + "," * (4 - pitch.octave)


@lru_cache(maxsize=1024)
def _length(value: Value) -> str:
    count, parts = (2 * Value(value.halvings, value.dots).quarters).as_integer_ratio()
    return (str(count) if count > 1 else "") + (f"/{parts}" if parts > 1 else "")


def _tuplet(value: Value, notes: int) -> str:
    return (
        "(3"
        if (value.actual, value.normal, notes) == (3, 2, 3)
        else f"({value.actual}:{value.normal}:{notes}"
    )
