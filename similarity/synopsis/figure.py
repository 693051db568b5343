"""An alignment as a figure to print: one tall SVG, or the pages of a PDF. Lengths are in pixels."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple
from unicodedata import east_asian_width

from corpus.notation.melody import Melody
from groundwork.charts import svg
from similarity.synopsis.consensus import consensus_of
from similarity.synopsis.marks import Mark
from similarity.synopsis.staves import draw_lines, draw_opening, glyphs, opening_width
from similarity.synopsis.synopsis import Synopsis
from similarity.synopsis.systems import (
    STABILITY,
    Row,
    System,
    column_widths,
    consensus_row,
    is_low,
    line_openings,
    variant_row,
)

WIDTH, PAGE = 1000, 1440  # the shape of A4 within its margins; a staff is then 5 mm high
FONTS = "Libertinus Serif, Georgia, serif"
_LABEL, _LETTERS, _HEADING, _BETWEEN = 150, 21, 56, 26
_LEGEND = (
    "Bars: the share of the {count:,} variants that have the commonest pitch. Framed notes differ from the "
    "consensus, and grey ones are not in it."
)


class Part(NamedTuple):
    drawing: str  # from 0 down
    height: float


class PrintedSystem(NamedTuple):
    head: Part  # repeated if the staves go on on another page
    staves: list[Part]


def printed_systems(
    synopsis: Synopsis,
    melodies: Mapping[str, Melody],
    labels: Mapping[str, str] = {},
    marks: Sequence[Mark] = (),
) -> list[PrintedSystem]:
    """Draws these `melodies` in their order. The consensus and the stability are those of the synopsis."""
    variants, consensus = {one.id: one for one in synopsis.variants}, consensus_of(synopsis)
    head = consensus_row(synopsis, consensus)
    rows = {name: variant_row(variants[name], melody, head, marks) for name, melody in melodies.items()}
    opening = max(opening_width(bar.key) for row in [head, *rows.values()] for bar in row.melody.bars)
    widths, systems = column_widths([head, *rows.values()]), []
    for columns in _stretches(widths, line_openings(head), WIDTH - _LABEL - opening - 8):
        system = System.of(((column, widths[column]) for column in columns), is_low(synopsis))
        bars = _moved(system.stability(synopsis, head), _LABEL + opening, 0)
        bars += svg.text(0, 17, "Stability", fill=svg.MUTED)
        top = _staff(system, head, head, opening, ["Consensus"], weight=700)
        staves = [
            _staff(
                system,
                row,
                head,
                opening,
                _label(name, labels.get(name, ""), variants[name].transposition.semitones),
            )
            for name, row in rows.items()
            if row.notes_within(columns)
        ]
        systems.append(
            PrintedSystem(Part(bars + _moved(top.drawing, 0, STABILITY), STABILITY + top.height + 4), staves)
        )
    return systems


def figure_svg(title: str, synopsis: Synopsis, systems: Sequence[PrintedSystem]) -> str:
    return next(_sheets(title, synopsis, systems, float("inf")))


def figure_pages(title: str, synopsis: Synopsis, systems: Sequence[PrintedSystem]) -> list[str]:
    return list(_sheets(title, synopsis, systems, PAGE))


def _stretches(widths: Mapping[int, float], openings: set[int], room: float) -> Iterator[list[int]]:
    """As many whole lines as fit. A line is divided only if the system would stay less than half full."""
    columns: list[int] = []
    for column in widths:
        columns.append(column)
        while len(columns) > 1 and sum(widths[one] for one in columns) > room:
            cuts = [n for n, one in enumerate(columns) if one in openings and 2 * n >= len(columns) - 1 and n]
            cut = cuts[-1] if cuts else len(columns) - 1
            yield columns[:cut]
            columns = columns[cut:]
    yield columns


def _label(name: str, label: str, semitones: int) -> list[str]:
    below = [*_wrapped(label), *([f"transposed {semitones:+d}"] if semitones else [])]
    return [*_wrapped(name), *below]


def text_width(words: str) -> int:
    """In Latin letters."""
    return sum(1 + (east_asian_width(letter) in "WF") for letter in words)


def _wrapped(words: str, letters: int = _LETTERS) -> list[str]:
    """At spaces where there are any. What would take more than four lines is cut short."""
    lines = [""] if words else []
    for letter in " ".join(words.split()):
        if text_width(lines[-1] + letter) > letters:
            before, space, rest = (lines[-1] + letter).rpartition(" ")
            lines[-1:] = [before, rest] if space else [lines[-1], letter]
        else:
            lines[-1] += letter
    return lines if len(lines) <= 4 else [*lines[:3], f"{lines[3][:-1]}…"]


def _staff(system: System, row: Row, head: Row, opening: float, label: list[str], weight: int = 400) -> Part:
    drawing, top, bottom = system.staff(row)
    height = max(bottom - top, 13 * len(label) + 6)
    bottom = top + height
    music = system.guides(head, top, bottom) + draw_lines(system.width) + drawing
    staff = draw_opening(row.key_at(next(iter(system.places))), opening, system.bass) + _moved(
        music, opening, 0
    )
    first = max(-top - 14 - 6.5 * (len(label) - 1), 9)
    words = "".join(svg.text(0, first + 13 * n, line, font_weight=weight) for n, line in enumerate(label))
    return Part(words + _moved(staff, _LABEL, -top), height)


def _moved(drawing: str, x: float, y: float) -> str:
    return f'<g transform="translate({x:g} {y:g})">{drawing}</g>'


def _sheets(title: str, synopsis: Synopsis, systems: Sequence[PrintedSystem], room: float) -> Iterator[str]:
    lines = _wrapped(title, 90)
    parts = [svg.text(0, 12 + 24 * n, line, font_size=20, font_weight=700) for n, line in enumerate(lines)]
    y: float = _HEADING + 24 * (len(lines) - 1)
    parts.append(svg.text(0, y - 20, _LEGEND.format(count=len(synopsis.variants)), fill=svg.MUTED))
    for number, (head, staves) in enumerate(systems):
        whole = head.height + sum(staff.height for staff in staves)
        needed = whole if whole <= room else head.height + staves[0].height
        if number and y + needed > room:
            yield sheet(title, WIDTH, y, [glyphs(), *parts])
            parts, y = [], 0
        for part in [head, *staves]:
            if y + part.height > room:
                yield sheet(title, WIDTH, y, [glyphs(), *parts])
                parts, y = [head.drawing], head.height
            parts.append(_moved(part.drawing, 0, y))
            y += part.height
        y += min(_BETWEEN, room - y)
    yield sheet(title, WIDTH, y, [glyphs(), *parts])


def sheet(title: str, width: float, height: float, parts: Sequence[str], fonts: str = FONTS) -> str:
    return svg.element(
        "svg",
        svg.tooltip(title) + "".join(parts),
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {width:g} {height:g}",
        role="img",
        aria_label=title,
        font_family=fonts,
        font_size=13,
        color="#000",
    )
