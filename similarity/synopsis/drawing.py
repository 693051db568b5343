"""Rows as SVG staves. Verovio spaces notes by their length, so these are drawn here, with its Leipzig glyphs.

Notes have flags and no beams, as in vocal music, and no lyrics. Lengths are in pixels, and a step is half a
staff space, counted up from the bottom line. A page needs `glyphs()` once.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from statistics import median

from lxml import etree

from corpus.notation.melody import Event, Melody
from corpus.notation.pitch import LETTERS, Pitch
from similarity.synopsis.layout import Row, place_columns, place_events

COLUMN = 30
_STEP, _HEAD, _STEM = 3.5, 8.8, 23
_SCALE = 8 * _STEP / 1000  # a glyph's em is the height of the staff
_CLEF, _SIGN = 26, 7
# SMuFL code points.
_TREBLE, _BASS, _DOT = 0xE050, 0xE062, 0xE1E7
_WHOLE_HEAD, _WHOLE_REST, _EIGHTH_FLAG = 0xE0A2, 0xE4E3, 0xE240
_ACCIDENTALS = {
    -2: 0xE264,
    -1: 0xE260,
    0: 0xE261,
    1: 0xE262,
    2: 0xE263,
    -1.5: 0xE281,
    -0.5: 0xE280,
    0.5: 0xE282,
    1.5: 0xE283,
}
_CODES = [_TREBLE, _BASS, _DOT, *_ACCIDENTALS.values()]
_CODES += [*range(0xE0A1, 0xE0A5), *range(0xE4E2, 0xE4EB), *range(0xE240, 0xE24A)]
_SHARP_STEPS, _FLAT_STEPS = (8, 5, 9, 6, 3, 7, 4), (4, 7, 3, 6, 2, 5, 1)


@cache
def glyphs() -> str:
    font = files("verovio") / "data" / "Leipzig"
    outlines = {code: etree.fromstring((font / f"{code:X}.xml").read_bytes())[0].get("d") for code in _CODES}
    paths = "".join(
        f'<path id="glyph-{code:X}" transform="scale({_SCALE} -{_SCALE})" d="{outline}"/>'
        for code, outline in outlines.items()
    )
    return f'<svg width="0" height="0" aria-hidden="true"><defs>{paths}</defs></svg>'


def draw_rows(reference: Melody, rows: Sequence[Row]) -> list[str]:
    """Staves of one width. Notes are groups as in `engrave_lines`, and the columns have the class `guide`."""
    columns = place_columns(rows)
    places = [place_events(row, columns) for row in rows]
    left = _CLEF + _SIGN * max(len(_signature(row)) for row in rows) + COLUMN * 0.6
    width = left + COLUMN * (max(own[-1] for own in places) + 1)
    guides = [left + COLUMN * column + _HEAD / 2 for column in columns.values()]
    bass = median(reference.notes.midi) < 57
    return [
        _staff(row, [left + COLUMN * place for place in own], width, guides, bass)
        for row, own in zip(rows, places, strict=True)
    ]


def _staff(row: Row, places: list[float], width: float, guides: list[float], bass: bool) -> str:
    events = [row.melody.events[index] for index in row.events]
    steps = [_step(event.pitch, bass) if event.pitch else 4 for event in events]
    top, bottom = -_STEP * (max(*steps, 11) + 2.5), -_STEP * (min(*steps, -2) - 2.5)
    parts = [
        f'<path class="guide" d="{"".join(f"M{x:.1f} {top}V{bottom}" for x in guides)}"/>',
        _lines("".join(f"M0 {-_STEP * step}H{width:.1f}" for step in range(0, 10, 2)), 0.6),
        _glyph(_BASS, 3, 6) if bass else _glyph(_TREBLE, 3, 2),
        *(_glyph(code, _CLEF + _SIGN * n, step - 2 * bass) for n, (code, step) in enumerate(_signature(row))),
        *_music(row, events, places, steps),
    ]
    size = f'viewBox="0 {top} {width:.1f} {bottom - top}" width="{width:.1f}" height="{bottom - top}"'
    label = f"Notes {row.notes.start + 1} to {row.notes.stop}"
    return f'<svg {size} fill="currentColor" role="img" aria-label="{label}">{"".join(parts)}</svg>'


def _music(row: Row, events: list[Event], places: list[float], steps: list[int]) -> Iterator[str]:
    melody = row.melody
    struck = {melody.notes.event[note]: note for note in row.notes}
    bars = {
        bar.start
        for before, bar in zip(melody.bars, melody.bars[1:], strict=False)
        if before.barline != "none"
    }
    key = melody.bars[melody.notes.bar[row.notes.start]].key
    altered: dict[int, float] = {}
    note, previous = row.notes.start, (row.events[0], 0.0)
    for index, event, x, step in zip(row.events, events, places, steps, strict=True):
        if not bars.isdisjoint(range(previous[0] + 1, index + 1)):
            altered.clear()
            yield _lines(f"M{x - 10.5:.1f} 0v{-8 * _STEP}", 0.9)
        if event.pitch:
            note = struck.get(index, note)
            drawing = _note(event, x, step)
            if index not in struck:
                drawing += _tie(previous[1], x, step)
            elif event.pitch.exact_alter != altered.get(step, key.alter(event.pitch.letter)):
                altered[step] = event.pitch.exact_alter
                drawing += _glyph(
                    _ACCIDENTALS[event.pitch.exact_alter], x - 7.5 - 4 * (event.pitch.exact_alter < -1), step
                )
            yield _ledger_lines(x, step)
            yield f'<g class="note" data-note="{note}">{drawing}</g>'
        else:
            halvings = min(max(event.value.halvings, -1), 7)
            yield _glyph(_WHOLE_REST + halvings, x, 4 if halvings else 6) + _lengthening(event, x, step)
        previous = index, x


def _note(event: Event, x: float, step: int) -> str:
    halvings, down = event.value.halvings, step >= 4
    drawing = _glyph(_WHOLE_HEAD + min(max(halvings, -1), 2), x, step) + _lengthening(event, x, step)
    stem, length = (x + 0.4, _STEM) if down else (x + _HEAD - 0.4, -_STEM)
    if halvings > 0:
        drawing += _lines(f"M{stem:.1f} {-_STEP * step}v{length}", 0.9)
    if halvings > 2:
        drawing += _glyph(_EIGHTH_FLAG + 2 * min(halvings - 3, 4) + down, stem, step - length / _STEP)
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
    span, side = end - start - _HEAD, -1 if step >= 4 else 1
    return _lines(
        f"M{start + _HEAD:.1f} {-_STEP * step + 3 * side}q{span / 2:.1f} {7 * side} {span:.1f} 0", 1
    )


def _ledger_lines(x: float, step: int) -> str:
    steps = [*range(-2, step - 1, -2), *range(10, step + 1, 2)]
    return _lines("".join(f"M{x - 2.5:.1f} {-_STEP * s}h{_HEAD + 5}" for s in steps), 0.8) if steps else ""


def _signature(row: Row) -> list[tuple[int, int]]:
    sharps = row.melody.bars[row.melody.notes.bar[row.notes.start]].key.sharps
    code, steps = (_ACCIDENTALS[1], _SHARP_STEPS) if sharps > 0 else (_ACCIDENTALS[-1], _FLAT_STEPS)
    return [(code, step) for step in steps[: abs(sharps)]]


def _step(pitch: Pitch, bass: bool) -> int:
    return 7 * pitch.octave + LETTERS.index(pitch.letter) - (18 if bass else 30)


def _glyph(code: int, x: float, step: float) -> str:
    return f'<use href="#glyph-{code:X}" x="{x:.1f}" y="{-_STEP * step:.1f}"/>'


def _lines(moves: str, thickness: float) -> str:
    return f'<path d="{moves}" fill="none" stroke="currentColor" stroke-width="{thickness}"/>'
