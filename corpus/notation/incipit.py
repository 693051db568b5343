"""A melody's opening as a small SVG, for lists.

Verovio takes too long and writes too much for fifty melodies on a page, so an incipit is drawn here, with
Verovio's glyphs and without lyrics, slurs, ornaments or grace notes. A staff space is 10 units, and the top
line is at 0.
"""

from functools import cache
from itertools import accumulate, groupby
from operator import itemgetter
from typing import NamedTuple

from msgspec.structs import replace

from corpus.notation.glyphs import (
    ACCIDENTALS,
    BASS_CLEF,
    EIGHTH_FLAG,
    FLAT_STEPS,
    SHARP_STEPS,
    TREBLE_CLEF,
    WHOLE_REST,
    outlines,
)
from corpus.notation.melody import Bar, Event, Melody
from corpus.notation.pitch import LETTERS
from corpus.notation.rhythm import Meter
from corpus.notation.writers import layout

MOST_EVENTS = 14
WIDTH = 470
PIXELS = 0.6  # to a unit
_HEAD, _STEM, _BEAM_GAP, _ACCIDENTAL, _DOT, _BARLINE, _DIGIT = 12, 33, 7, 12, 6, 10, 17
_LEAST_GAP, _MOST_GAP = 4, 16  # after an eighth note
_MIDDLE = 20

# Each glyph's code point in SMuFL, by its id on the page.
_GLYPHS = {
    "G": TREBLE_CLEF,
    "F": BASS_CLEF,
    "plus": 0xE08D,
    **{f"d{digit}": 0xE080 + digit for digit in range(10)},
    **{"n-1": 0xE0A0, "n0": 0xE0A2, "n1": 0xE0A3, "n2": 0xE0A4},
    **{f"r{halvings}": WHOLE_REST + halvings for halvings in range(-1, 6)},
    **{f"f{flags}{way}": EIGHTH_FLAG + 2 * (flags - 1) + (way == "d") for flags in (1, 2, 3) for way in "ud"},
    **{f"a{alter:g}": code for alter, code in ACCIDENTALS.items()},
}
# The heights of a treble staff's sharps and flats.
_SHARPS, _FLATS = ([40 - 5 * step for step in steps] for steps in (SHARP_STEPS, FLAT_STEPS))


@cache
def glyphs() -> str:
    """An invisible SVG that a page with incipits holds once."""
    paths = [
        f'<path id="_{name}" transform="scale(.04 -.04)" d="{outline}"/>'
        for name, outline in zip(_GLYPHS, outlines(_GLYPHS.values()), strict=True)
    ]
    return f'<svg class="visually-hidden" aria-hidden="true"><defs>{"".join(paths)}</defs></svg>'


def opening(melody: Melody) -> Melody:
    """The first notes and rests, from the first bar that sounds."""
    first = next(index for index, event in enumerate(melody.events) if event.pitch and not event.grace)
    starts = [bar.start for bar in melody.bars if bar.start <= first]
    start = max(starts[-1], first - MOST_EVENTS // 2)
    events: list[Event] = []
    bars: list[Bar] = []
    later = iter(melody.bars[len(starts) :])
    bar, following = melody.bars[len(starts) - 1], next(later, None)
    opens = True
    for index in range(start, len(melody.events)):
        while following and following.start <= index:
            bar, following, opens = following, next(later, None), True
        if (event := melody.events[index]).grace:
            continue
        # A bar of which only one note would show is left out.
        if len(events) >= MOST_EVENTS - opens:
            break
        if opens:
            bars.append(replace(bar, start=len(events)))
        events.append(event)
        opens = False
    return replace(melody, events=tuple(events), bars=tuple(bars), line_starts=(0,))


def draw(melody: Melody) -> str:
    """Of an `opening`. Each note's head has the index of its sounding note in `data-note`."""
    return _Incipit(melody).svg()


class _Signs(NamedTuple):
    """What stands before a bar's first note: glyphs with their places, counted from the left of the first."""

    placed: list[tuple[str, int, int]]
    width: int


class _Incipit:
    def __init__(self, melody: Melody) -> None:
        self.melody, self.events = melody, melody.events
        self.bars = list(layout.measures(melody))
        self.bass = layout.needs_bass_clef(melody)
        top_line = 26 if self.bass else 38  # A3 or F5, in steps from C0
        self.ys = [
            5 * (top_line - 7 * e.pitch.octave - LETTERS.index(e.pitch.letter)) if e.pitch else _MIDDLE
            for e in self.events
        ]
        self.signs = [
            self._signs(bar, before) for bar, before in zip(melody.bars, (None, *melody.bars), strict=False)
        ]
        self.xs, self.bar_xs, self.end = self._spread()
        self.shapes: list[str] = []
        self.lines: list[str] = []
        self.fills: list[str] = []
        self.heights = [-6, 46]
        self.tips = list(self.ys)  # where each stem ends

    def _signs(self, bar: Bar, before: Bar | None) -> _Signs:
        placed, x = [], _BARLINE
        if not before:
            placed, x = [("F", 4, 10) if self.bass else ("G", 4, 30)], 36
        sharps = layout.signature(bar.key).sharps
        was = layout.signature(before.key).sharps if before else 0
        if sharps != was:
            shown, name = (sharps, "a1" if sharps > 0 else "a-1") if sharps else (was, "a0")
            for y in _SHARPS[:shown] if shown > 0 else _FLATS[:-shown]:
                placed.append((name, x, y + 10 * self.bass))
                x += 9
            x += 5
        if bar.meter and self.melody.has_rhythm and bar.meter != (before and before.meter):
            rows = _meter_rows(bar.meter)
            most = max(map(len, rows))
            for row, y in zip(rows, (10, 30), strict=True):
                left = x + (most - len(row)) * _DIGIT // 2
                placed += [(name, left + place * _DIGIT, y) for place, name in enumerate(row)]
            x += most * _DIGIT + 5
        return _Signs(placed, x + 4 * (not before))

    def _spread(self) -> tuple[list[int], list[int], int]:
        """Where each note's head and each bar begin, and where the staff ends."""
        leads = [0] * len(self.events)
        for bar, signs in zip(self.bars, self.signs, strict=True):
            leads[bar.span.start] += signs.width
            for index in bar.accidentals:
                leads[index] += _ACCIDENTAL
        widths = [_HEAD + _DOT * event.value.dots for event in self.events]
        springs = [1.5 ** (3 - min(max(event.value.halvings, 0), 4)) for event in self.events]
        gap = min((WIDTH - sum(leads) - sum(widths)) / sum(springs), _MOST_GAP)
        widths = [width + max(round(gap * s), _LEAST_GAP) for width, s in zip(widths, springs, strict=True)]
        edges = list(accumulate(map(sum, zip(leads, widths, strict=True)), initial=0))
        xs = [edge + lead for edge, lead in zip(edges, leads, strict=False)]
        return xs, [edges[bar.span.start] for bar in self.bars], edges[-1]

    def svg(self) -> str:
        sounding = dict(zip(self.melody.notes.event, range(len(self.melody)), strict=True))
        note = 0
        for bar, signs, x in zip(self.bars, self.signs, self.bar_xs, strict=True):
            if x:
                self.lines.append(f"M{x} 0v40")
            for name, right, y in signs.placed:
                self._glyph(name, x + right, y)
            for index in bar.span:
                note = sounding.get(index, note)
                self._event(index, note, index in bar.accidentals)
            if self.melody.has_rhythm:
                self._stems(bar)
        for start, stop in layout.ties(self.melody).items():
            self._tie(start, stop)
        top, bottom = min(self.heights) - 9, max(self.heights) + 11
        width, height = max(self.end, WIDTH), bottom - top
        staff = "".join(f"M0 {y}h{self.end}" for y in range(0, 50, 10))
        return (
            f'<svg viewBox="0 {top} {width} {height}" width="{WIDTH * PIXELS:.0f}" '
            f'height="{height * PIXELS * WIDTH / width:.0f}" role="img" aria-label="Opening notes">'
            f'<path class="lines" d="{staff}"/><path class="stems" d="{"".join(self.lines)}"/>'
            f'<path d="{"".join(self.fills)}"/>{"".join(self.shapes)}</svg>'
        )

    def _glyph(self, name: str, x: int, y: int, more: str = "") -> None:
        self.shapes.append(f'<use href="#_{name}" x="{x}" y="{y}"{more}/>')

    def _event(self, index: int, note: int, has_accidental: bool) -> None:
        event, x, y = self.events[index], self.xs[index], self.ys[index]
        halvings = max(event.value.halvings, -1)
        if "hidden" in event.marks and not event.pitch:
            return
        if event.pitch:
            self._glyph(f"n{min(halvings, 2)}", x, y, f' data-note="{note}"')
            self.heights.append(y)
            if has_accidental:
                self._glyph(f"a{event.pitch.exact_alter:g}", x - _ACCIDENTAL + 1, y)
            for ledger in (*range(-10, y - 1, -10), *range(50, y + 1, 10)):
                self.lines.append(f"M{x - 3} {ledger}h{_HEAD + 6 + 4 * (halvings < 1)}")
        else:
            self._glyph(f"r{min(halvings, 5)}", x, y - 10 * (halvings == 0))
        for dot in range(event.value.dots):
            left = x + _HEAD + 3 + 4 * (halvings < 1) + _DOT * dot
            self.fills.append(f"M{left} {y - 5 * (y % 10 == 0)}a2 2 0 1 0 0-.1z")

    def _stems(self, bar: layout.LaidOutBar) -> None:
        beamed = {index for beam in bar.beams for index in beam}
        for beam in bar.beams:
            self._beam(beam)
        for index in bar.span:
            event = self.events[index]
            if event.pitch and event.value.halvings > 0 and index not in beamed:
                x, y, up = self.xs[index], self.ys[index], self.ys[index] > _MIDDLE
                x, end = (x + _HEAD, min(y - _STEM, _MIDDLE)) if up else (x, max(y + _STEM, _MIDDLE))
                self._stem(index, x, end)
                if (flags := min(event.value.halvings - 2, 3)) > 0:
                    self._glyph(f"f{flags}{'u' if up else 'd'}", x, end)
        for tuplet in bar.tuplets:
            x = (self.xs[tuplet[0]] + self.xs[tuplet[-1]] + _HEAD) // 2
            y = min(-4, *(min(self.ys[index] - 9, self.tips[index] - 4) for index in tuplet))
            self.shapes.append(f'<text x="{x}" y="{y}">{self.events[tuplet[0]].value.actual}</text>')
            self.heights.append(y - 4)

    def _stem(self, index: int, x: int, end: int) -> None:
        self.lines.append(f"M{x} {self.ys[index]}V{end}")
        self.tips[index] = end
        self.heights.append(end + (7 if end < self.ys[index] else -8))

    def _beam(self, notes: range) -> None:
        ys = [self.ys[index] for index in notes]
        way = -1 if min(ys) + max(ys) > 2 * _MIDDLE else 1  # of the stems: -1 is up
        xs = [self.xs[index] + _HEAD * (way < 0) for index in notes]
        levels = [min(self.events[index].value.halvings - 2, 3) for index in notes]
        slope = max(-8, min((ys[-1] - ys[0]) / 2, 8)) / (xs[-1] - xs[0])
        shortest = _STEM - 8 + 4 * max(levels)
        base = way * max(way * (y - slope * x) + shortest for x, y in zip(xs, ys, strict=True))
        for index, x in zip(notes, xs, strict=True):
            self._stem(index, x, round(base + slope * x))
        for level in range(max(levels)):
            for has, run in groupby(zip(xs, [own > level for own in levels], strict=True), itemgetter(1)):
                left, *others = [x for x, _ in run]
                right = others[-1] if others else left + (9 if left == xs[0] else -9)
                y, rise = round(base + slope * left - way * _BEAM_GAP * level), round(slope * (right - left))
                if has:
                    self.fills.append(f"M{left} {y}l{right - left} {rise}v{-5 * way}l{left - right} {-rise}z")

    def _tie(self, start: int, stop: int) -> None:
        way = 1 if self.ys[start] > _MIDDLE else -1
        left, span = self.xs[start] + 8, self.xs[stop] - self.xs[start] - 4
        y, half = self.ys[start] + 7 * way, span // 2
        self.fills.append(f"M{left} {y}q{half} {10 * way} {span} 0q{-half} {6 * way} {-span} 0")


def _meter_rows(meter: Meter) -> list[list[str]]:
    return [
        ["plus" if sign == "+" else f"d{sign}" for sign in row] for row in (meter.numerator, str(meter.unit))
    ]
