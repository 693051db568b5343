"""A system: some melodies beneath the consensus and the stability, over a stretch of columns.

The page and the printed figure are both put together from these parts. Lengths are in pixels.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from corpus.notation.melody import Melody
from corpus.notation.pitch import Key
from groundwork.charts import svg
from similarity.synopsis.marks import Mark
from similarity.synopsis.staves import EXTRA, FOLLOWER, HEAD, OTHER, SAME, DrawnStaff, draw_notes, events_of
from similarity.synopsis.synopsis import Synopsis, Variant

COLUMN = 28
STABILITY = 44  # the height of the bars, with the numbers of the columns
MARK_COLOURS = ("#0072b2", "#00795a", "#a8447c", "#8a6d00", "#5b4ba8", "#1c1a17")
_LANE = 11
_MIDDLE_C_LESS_A_THIRD = 57


class Row(NamedTuple):
    melody: Melody  # transposed
    columns: list[int]
    kinds: list[str]
    marks: Sequence[Mark] = ()

    def notes_within(self, columns: Sequence[int]) -> range:
        return range(bisect_left(self.columns, columns[0]), bisect_right(self.columns, columns[-1]))

    def key_at(self, column: int) -> Key:
        note = min(bisect_left(self.columns, column), len(self.columns) - 1)
        return self.melody.bars[self.melody.notes.bar[note]].key


def consensus_row(synopsis: Synopsis, consensus: Melody) -> Row:
    return Row(consensus, synopsis.consensus_columns.tolist(), [SAME] * len(consensus))


def variant_row(variant: Variant, melody: Melody, consensus: Row, marks: Iterable[Mark] = ()) -> Row:
    shown, columns = melody.transposed_by(variant.transposition), variant.columns
    usual = dict(zip(consensus.columns, consensus.melody.exact_midi, strict=True))
    kinds = [
        EXTRA if column not in usual else SAME if usual[column] == pitch else OTHER
        for column, pitch in zip(columns, shown.exact_midi, strict=True)
    ]
    return Row(shown, columns, kinds, [mark for mark in marks if mark.melody == variant.id])


def is_low(synopsis: Synopsis) -> bool:
    """Whether the staves take a bass clef."""
    return bool(np.median(synopsis.commonest[synopsis.consensus_columns]) < 2 * _MIDDLE_C_LESS_A_THIRD)


def column_widths(rows: Iterable[Row]) -> dict[int, float]:
    """Of the columns in which one of these has a note, in order, with room for rests and ties after it."""
    widths: dict[int, float] = {}
    for row in rows:
        for note, column in enumerate(row.columns):
            width = COLUMN + FOLLOWER * (len(events_of(row.melody, note)) - 1)
            widths[column] = max(width, widths.get(column, 0))
    return dict(sorted(widths.items()))


class System(NamedTuple):
    places: dict[int, float]  # of each column's noteheads
    width: float
    bass: bool

    @classmethod
    def of(cls, widths: Iterable[tuple[int, float]], bass: bool) -> "System":
        places, x = {}, 12.0
        for column, width in widths:
            places[column], x = x, x + width
        return cls(places, x - 6, bass)

    def staff(self, row: Row) -> DrawnStaff:
        columns = list(self.places)
        places = {note: self.places[row.columns[note]] for note in row.notes_within(columns)}
        staff = draw_notes(row.melody, places, row.kinds, row.key_at(columns[0]), self.bass)
        brackets = list(_brackets(row.marks, places, staff.bottom))
        bottom = staff.bottom + _LANE * max((lane + 1 for lane, _ in brackets), default=0)
        return DrawnStaff(staff.drawing + "".join(drawing for _, drawing in brackets), staff.top, bottom)

    def guides(self, consensus: Row, top: float, bottom: float) -> str:
        """A pale band down each column of the consensus."""
        middles = [self.places[column] + HEAD / 2 for column in consensus.columns if column in self.places]
        moves = "".join(f"M{x:.1f} {top:g}V{bottom:g}" for x in middles)
        return f'<path d="{moves}" stroke="#f1ede3" stroke-width="11"/>'

    def stability(self, synopsis: Synopsis, consensus: Row) -> str:
        """A bar for each column, from 0 down to `STABILITY`. The first column of each line is numbered."""
        full, usual = STABILITY - 14, set(consensus.columns)
        parts = [svg.element("path", d=f"M0 2H{self.width:g}M0 {full + 2}H{self.width:g}", stroke=svg.RULE)]
        numbered = line_openings(consensus)
        for place, (column, x) in enumerate(self.places.items()):
            share = float(synopsis.stability[column])
            parts.append(
                f'<rect x="{x - 2:g}" y="{2 + full * (1 - share):.1f}" width="13" height="{full * share:.1f}"'
                f' fill="{svg.ACCENT if column in usual else svg.SERIES_COLOURS[1]}">'
                f"<title>Column {column}: {share:.0%} have the commonest pitch</title></rect>"
            )
            if column in numbered or not place:
                parts.append(svg.text(x + HEAD / 2, full + 8, str(column), "middle", font_size=9))
        return "".join(parts)


def line_openings(row: Row) -> set[int]:
    """The columns in which its lines begin."""
    lines = row.melody.notes.line
    return {row.columns[bisect_left(lines, line)] for line in set(lines)}


def _brackets(marks: Iterable[Mark], places: dict[int, float], top: float) -> Iterator[tuple[int, str]]:
    """Each in the first lane that is free, with as many lanes as that takes."""
    ends: dict[int, int] = {}
    for mark in sorted(marks, key=lambda mark: mark.first):
        if not (notes := [note for note in range(mark.first, mark.last + 1) if note in places]):
            continue
        lane = next((lane for lane, end in ends.items() if end < notes[0]), len(ends))
        ends[lane], colour = notes[-1], MARK_COLOURS[mark.colour % len(MARK_COLOURS)]
        left, right, y = places[notes[0]] - 3, places[notes[-1]] + HEAD + 3, top + _LANE * (lane + 1) - 2
        bracket = f"M{left:g} {y - 6:g}v6H{right:g}v-6"
        drawing = svg.element("path", d=bracket, fill="none", stroke=colour, stroke_width=1.4)
        drawing += svg.text(left + 3, y - 6, mark.label, fill=colour, font_size=9)
        yield lane, f'<g class="mark">{drawing}</g>'
