"""The alignment as the page shows it: one long system, with each staff a drawing of its own."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from django.utils.safestring import SafeString

from corpus.melodies.engraving import sound_of
from corpus.melodies.records import melodies_of
from corpus.notation.melody import Melody
from groundwork.charts import svg
from groundwork.derived import derived
from similarity.aligned.selection import Selection
from similarity.synopsis.marks import Mark
from similarity.synopsis.staves import draw_lines, draw_opening, opening_width
from similarity.synopsis.synopsis import Synopsis
from similarity.synopsis.systems import (
    STABILITY,
    Row,
    System,
    column_widths,
    consensus_row,
    is_low,
    variant_row,
)

MOST_COLUMNS = 160


class ShownStaff(NamedTuple):
    melody: str
    label: str
    transposition: int
    opening: SafeString  # the clef and the signature, which stay in view
    music: SafeString
    sound: str
    notes: str  # JSON: the first note that is drawn, and the columns of all that are


class Strip(NamedTuple):
    stability: SafeString
    consensus: ShownStaff
    staves: list[ShownStaff]
    places: str  # JSON: each column, and where it is drawn
    earlier: int | None  # the column from which to show what does not fit
    later: int | None


def draw_strip(selection: Selection, ids: Sequence[str], start: int, marks: Sequence[Mark]) -> Strip:
    """From the column `start` on. Columns in which none of these variants has a note are left out."""
    versions = tuple((name, selection.alignment.versions[name]) for name in ids)
    labels = selection.labels(ids)
    strip = _unlabelled(selection.synopsis, selection.consensus, versions, start, tuple(marks))
    return strip._replace(staves=[staff._replace(label=labels[staff.melody]) for staff in strip.staves])


@derived()
def _unlabelled(
    synopsis: Synopsis,
    consensus: Melody,
    versions: Sequence[tuple[str, int]],
    start: int,
    marks: Sequence[Mark],
) -> Strip:
    variants, head = {one.id: one for one in synopsis.variants}, consensus_row(synopsis, consensus)
    melodies = melodies_of([version for _, version in versions])
    rows = {name: variant_row(variants[name], melodies[version], head, marks) for name, version in versions}
    widths = list(column_widths([head, *rows.values()]).items())
    first = min(sum(column < start for column, _ in widths), max(len(widths) - MOST_COLUMNS, 0))
    system = System.of(widths[first : first + MOST_COLUMNS], is_low(synopsis))
    columns = list(system.places)
    opening = max(opening_width(row.key_at(columns[0])) for row in [head, *rows.values()])

    def shown(row: Row, name: str, semitones: int = 0) -> ShownStaff:
        drawing, top, bottom = system.staff(row)
        notes = row.notes_within(columns)
        music = system.guides(head, top, bottom + 40) + draw_lines(system.width) + drawing
        return ShownStaff(
            name,
            "",
            semitones,
            _drawing(draw_opening(row.key_at(columns[0]), opening, system.bass), opening, top, bottom),
            _drawing(music, system.width, top, bottom, f"The notes of {name}"),
            sound_of(row.melody, notes) if notes else "",
            json.dumps({"first": notes.start, "columns": row.columns[notes.start : notes.stop]}),
        )

    step = MOST_COLUMNS - 10  # the parts overlap, so that a note can be moved across their edge
    return Strip(
        _drawing(
            system.stability(synopsis, head), system.width, 0, STABILITY, "The stability of each column"
        ),
        shown(head, "the consensus"),
        [shown(row, name, variants[name].transposition.semitones) for name, row in rows.items()],
        json.dumps(list(system.places.items())),
        widths[max(first - step, 0)][0] if first else None,
        widths[first + step][0] if first + MOST_COLUMNS < len(widths) else None,
    )


def _drawing(content: str, width: float, top: float, bottom: float, name: str = "") -> SafeString:
    meaning = {"role": "img", "aria_label": name} if name else {"aria_hidden": "true"}
    box = f"0 {top:g} {width:g} {bottom - top:g}"
    return SafeString(svg.element("svg", content, viewBox=box, width=width, height=bottom - top, **meaning))
