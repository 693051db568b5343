"""A motif, and where it occurs. Notes are a melody's sounding notes as they are written, counted from 0."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from groundwork.tables.table import Cell, Table
from groundwork.wording import with_and
from similarity.characteristic.notes import OPENS_LINE, OPENS_MELODY

NOTE_NUMBERS = "Notes count from 0, and the last is included."


class Aspects(NamedTuple):
    """What must agree between a figure and an occurrence."""

    intervals: bool = False
    lengths: bool = False
    accents: bool = False
    height: bool = False  # of the first note, measured from its melody's mean pitch


class Figure(NamedTuple):
    """A run of notes within a line, and the rule by which other runs count as the same."""

    aspects: Aspects
    notes: int
    changes: int  # how many inner notes may be replaced, added or dropped
    opens: int  # OPENS_MELODY, OPENS_LINE or ANY
    closes_line: bool
    steps: bytes  # as the kernel reads them

    @property
    def rule(self) -> str:
        """In words, such as "4 notes that open a line, with the same intervals but for 1 change"."""
        opens = {OPENS_MELODY: ["open the melody"], OPENS_LINE: ["open a line"]}.get(self.opens, [])
        place = " and ".join([*opens, *["close a line"] * self.closes_line])
        same = with_and(name for name, counts in self.aspects._asdict().items() if counts)
        changes = ("", " but for 1 change", " but for 2 changes")[self.changes]
        return f"{self.notes} notes{place and ' that '}{place}, with the same {same}{changes}"


class Occurrence(NamedTuple):
    melody: str
    first: int
    last: int  # included
    changes: int = 0


class Motif(NamedTuple):
    figure: Figure
    score: float  # its share of what all the norm's motifs weigh
    stability: float  # of the example's notes, from 0 to 1
    example: Occurrence  # from which the figure was taken
    occurrences: list[Occurrence]  # in the norm; those of one melody do not overlap
    inside: int  # the melodies that hold it, in the norm
    outside: int  # and outside it

    @property
    def kind(self) -> str:
        same = self.figure.aspects
        return "rhythmic" if not same.intervals else "melodic and rhythmic" if same.lengths else "melodic"


def name_of(place: int) -> str:
    """Of the motif at this place in its norm's list, counted from 0."""
    return f"M{place + 1}"


def occurrences_table(found: Mapping[str, Sequence[Motif]]) -> Table:
    """Of the motifs of each norm."""
    rows: Iterable[list[Cell]] = (
        [norm, name_of(place), *one[:3], motif.score, one.changes, motif.kind, motif.inside, motif.outside]
        for norm, motifs in found.items()
        for place, motif in enumerate(motifs)
        for one in motif.occurrences
    )
    columns = ["norm", "motif", "melody", "first", "last", "score", "changes", "kind", "inside", "outside"]
    notes = [NOTE_NUMBERS, "A higher score is more characteristic."]
    return Table(columns, rows, "Characteristic motifs", notes)
