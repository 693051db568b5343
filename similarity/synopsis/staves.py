"""Staves whose notes stand in given places. Verovio spaces notes by their length, so these are drawn here.

Notes have Verovio's Leipzig glyphs, flags and no beams, as in vocal music, and no lyrics. Lengths are in
pixels, and a step is half a staff space, counted up from the bottom line. A document needs `glyphs()` once.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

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
from corpus.notation.melody import Event, Melody
from corpus.notation.pitch import LETTERS, Key, Pitch

SAME, OTHER, EXTRA = "same", "other", "extra"  # a note, against the consensus
COLOURS = {SAME: "#000", OTHER: "#b85c00", EXTRA: "#77726a"}
FOLLOWER = 21  # the room of a rest or a tied note
_STEP, HEAD, _STEM = 3.5, 8.8, 23
_SCALE = 8 * _STEP / 1000  # a glyph's em is the height of the staff
_CLEF, _SIGN = 26, 7
# SMuFL code points.
_DOT, _WHOLE_HEAD = 0xE1E7, 0xE0A2
_CODES = [TREBLE_CLEF, BASS_CLEF, _DOT, *ACCIDENTALS.values()]
_CODES += [*range(0xE0A1, 0xE0A5), *range(0xE4E2, 0xE4EB), *range(0xE240, 0xE24A)]


@cache
def glyphs() -> str:
    paths = "".join(
        f'<path id="glyph-{code:X}" transform="scale({_SCALE} -{_SCALE})" d="{outline}"/>'
        for code, outline in zip(_CODES, outlines(_CODES), strict=True)
    )
    return f"<defs>{paths}</defs>"


class DrawnStaff(NamedTuple):
    """A drawing whose bottom line is at 0."""

    drawing: str
    top: float
    bottom: float


def events_of(melody: Melody, note: int) -> list[int]:
    """What is drawn for a note: itself, and the tied notes and rests after it."""
    struck, events = melody.notes.event, melody.events
    after = range(struck[note] + 1, struck[note + 1] if note + 1 < len(struck) else len(events))
    return [struck[note], *(n for n in after if not events[n].grace and "hidden" not in events[n].marks)]


def opening_width(key: Key) -> float:
    return _CLEF + _SIGN * abs(key.sharps) + 4


def draw_opening(key: Key, width: float, bass: bool) -> str:
    """The lines of a staff, with its clef and signature."""
    code, steps = (ACCIDENTALS[1], SHARP_STEPS) if key.sharps > 0 else (ACCIDENTALS[-1], FLAT_STEPS)
    signs = (_glyph(code, _CLEF + _SIGN * n, at - 2 * bass) for n, at in enumerate(steps[: abs(key.sharps)]))
    return (
        draw_lines(width) + (_glyph(BASS_CLEF, 3, 6) if bass else _glyph(TREBLE_CLEF, 3, 2)) + "".join(signs)
    )


def draw_lines(width: float) -> str:
    return _lines("".join(f"M0 {-_STEP * step}H{width:.1f}" for step in range(0, 10, 2)), 0.6)


def draw_notes(
    melody: Melody, places: Mapping[int, float], kinds: Sequence[str], key: Key, bass: bool
) -> DrawnStaff:
    """`places` are those of consecutive notes. `kinds` has one of `COLOURS` for each note of the melody."""
    drawn = [
        (note, index, x + FOLLOWER * n)
        for note, x in places.items()
        for n, index in enumerate(events_of(melody, note))
    ]
    steps = [_step(pitch, bass) if (pitch := melody.events[index].pitch) else 4 for _, index, _ in drawn]
    top, bottom = -_STEP * (max([*steps, 11]) + 2.5), -_STEP * (min([*steps, -2]) - 2.5)
    return DrawnStaff("".join(_music(melody, drawn, steps, kinds, key)), top, bottom)


def _music(
    melody: Melody, drawn: list[tuple[int, int, float]], steps: list[int], kinds: Sequence[str], key: Key
) -> Iterator[str]:
    bars = {
        bar.start
        for before, bar in zip(melody.bars, melody.bars[1:], strict=False)
        if before.barline != "none"
    }
    altered: dict[int, float] = {}
    previous = (drawn[0][1] if drawn else 0), 0.0
    for (note, index, x), step in zip(drawn, steps, strict=True):
        event = melody.events[index]
        if not bars.isdisjoint(range(previous[0] + 1, index + 1)):
            altered.clear()
            yield _lines(f"M{x - 9.5:.1f} 0v{-8 * _STEP}", 0.9)
        if event.pitch:
            drawing, alter = _note(event, x, step), event.pitch.exact_alter
            if index != melody.notes.event[note]:
                drawing += _tie(previous[1], x, step)
            elif alter != altered.get(step, key.alter(event.pitch.letter)):
                altered[step] = alter
                drawing += _glyph(ACCIDENTALS[alter], x - 8.5 - 4 * (alter < -1), step)
            if kinds[note] == OTHER:  # a frame, for those who cannot tell the colours apart
                drawing += _lines(f"M{x - 2:.1f} {-_STEP * step - 5.5}h{HEAD + 4}v11h{-HEAD - 4}z", 0.8)
            yield _ledger_lines(x, step)
            yield (
                f'<g class="note {kinds[note]}" data-note="{note}" color="{COLOURS[kinds[note]]}"'
                f' fill="currentColor">{drawing}</g>'
            )
        else:
            halvings = min(max(event.value.halvings, -1), 7)
            yield _glyph(WHOLE_REST + halvings, x, 4 if halvings else 6) + _lengthening(event, x, step)
        previous = index, x


def _note(event: Event, x: float, step: int) -> str:
    halvings, down = event.value.halvings, step >= 4
    drawing = _glyph(_WHOLE_HEAD + min(max(halvings, -1), 2), x, step) + _lengthening(event, x, step)
    stem, length = (x + 0.4, _STEM) if down else (x + HEAD - 0.4, -_STEM)
    if halvings > 0:
        drawing += _lines(f"M{stem:.1f} {-_STEP * step}v{length}", 0.9)
    if halvings > 2:
        drawing += _glyph(EIGHTH_FLAG + 2 * min(halvings - 3, 4) + down, stem, step - length / _STEP)
    return drawing


def _lengthening(event: Event, x: float, step: int) -> str:
    """The dots and, on the side away from the stem, the number of the tuplet."""
    drawing = "".join(_glyph(_DOT, x + 12.5 + 4 * n, step | 1) for n in range(event.value.dots))
    if event.value.actual > 1:
        y = -_STEP * step + (-6 if step >= 4 else 12)
        drawing += (
            f'<text x="{x + 2:.1f}" y="{y}" font-size="9" font-style="italic">{event.value.actual}</text>'
        )
    return drawing


def _tie(start: float, end: float, step: int) -> str:
    span, side = end - start - HEAD, -1 if step >= 4 else 1
    return _lines(f"M{start + HEAD:.1f} {-_STEP * step + 3 * side}q{span / 2:.1f} {7 * side} {span:.1f} 0", 1)


def _ledger_lines(x: float, step: int) -> str:
    steps = [*range(-2, step - 1, -2), *range(10, step + 1, 2)]
    return _lines("".join(f"M{x - 2.5:.1f} {-_STEP * s}h{HEAD + 5}" for s in steps), 0.8) if steps else ""


def _step(pitch: Pitch, bass: bool) -> int:
    return 7 * pitch.octave + LETTERS.index(pitch.letter) - (18 if bass else 30)


def _glyph(code: int, x: float, step: float) -> str:
    return f'<use href="#glyph-{code:X}" x="{x:.1f}" y="{-_STEP * step:.1f}"/>'


def _lines(moves: str, thickness: float) -> str:
    return f'<path d="{moves}" fill="none" stroke="currentColor" stroke-width="{thickness}"/>'
