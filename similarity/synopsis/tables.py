"""An alignment as tables. Notes and columns count from 0, as in the `align` command."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache

import numpy as np

from corpus.notation.pitch import Pitch
from groundwork.tables.table import Cell, Table
from similarity.synopsis.synopsis import Synopsis, pitch_of
from similarity.synopsis.tree import CAUTION, Tree

DEGREES = ("1", "♭2", "2", "♭3", "3", "4", "♯4", "5", "♭6", "6", "♭7", "7")
_TONICS = ("C", "C♯", "D", "E♭", "E", "F", "F♯", "G", "A♭", "A", "B♭", "B")
_QUARTER_TONES = 24


def degree_name(above_tonic: int) -> str:
    """For a number of quarter tones. One between two semitones is named after the plain degree beside it."""
    below, above = (DEGREES[(above_tonic + half) // 2 % 12] for half in (0, 1))
    if below == above:
        return below
    return f"{above}↓" if above.isdigit() else f"{below}↑"


def about_degrees(synopsis: Synopsis) -> str:
    return f"Degrees count from {_TONICS[synopsis.tonic]}, and are named as in a major scale."


@lru_cache(maxsize=4096)
def _quarters(length: float) -> str:
    return str(Fraction(length).limit_denominator(100_000))


def notes_table(synopsis: Synopsis, part: slice = slice(None)) -> Table:
    """A row for each note, or for a `part` of them."""
    lengths = [len(variant.notes) for variant in synopsis.variants]
    owners = np.repeat(range(len(lengths)), lengths)
    numbers = np.arange(len(owners)) - (np.cumsum(lengths) - lengths)[owners]
    notes = synopsis.notes[part][["column", "midi", "fifths", "quarter_tone", "onset", "duration"]]

    def rows() -> Iterator[Sequence[Cell]]:
        for row, number, note in zip(owners[part].tolist(), numbers[part].tolist(), notes, strict=True):
            column, midi, fifths, quarter_tone, onset, duration = note.item()
            variant, degree = synopsis.variants[row], degree_name(2 * (midi - synopsis.tonic) + quarter_tone)
            yield (
                *(variant.id, number, column, _quarters(onset), _quarters(duration)),
                *(midi, str(Pitch(midi, fifths, quarter_tone)), degree, variant.transposition.semitones),
            )

    columns = ("melody", "note", "column", "onset", "duration", "midi", "pitch", "degree", "transposition")
    remarks = ["Pitches are transposed by `transposition` semitones.", about_degrees(synopsis)]
    return Table(columns, rows(), "Notes and columns", remarks)


def positions_table(synopsis: Synopsis) -> Table:
    places, pitches, filled = synopsis.cells
    commonest, in_consensus = synopsis.commonest, set(synopsis.consensus_columns.tolist())
    examples = (filled & (pitches == commonest)).argmax(axis=0)
    rows = [
        (
            column,
            int(synopsis.coverage[column]),
            str(pitch_of(synopsis.notes[places[examples[column], column]])),
            degree_name(int(commonest[column]) - 2 * synopsis.tonic),
            float(synopsis.stability[column]),
            "yes" if column in in_consensus else "no",
        )
        for column in np.flatnonzero(synopsis.coverage).tolist()
    ]
    return Table(
        ("column", "melodies", "commonest_pitch", "degree", "stability", "in_consensus"),
        rows,
        "Stability of each position",
        ["Stability is the share of all variants that have the commonest pitch.", about_degrees(synopsis)],
    )


def replacements_table(synopsis: Synopsis) -> Table:
    """A row for each degree of the consensus, with how often the variants have each degree in its place."""
    columns, tonic = synopsis.consensus_columns, 2 * synopsis.tonic
    ours = (synopsis.commonest[columns] - tonic) % _QUARTER_TONES
    theirs = (synopsis.cells.pitch[:, columns] - tonic) % _QUARTER_TONES
    counts = np.zeros((_QUARTER_TONES, _QUARTER_TONES + 1), int)
    np.add.at(counts, (ours, np.where(synopsis.cells.filled[:, columns], theirs, _QUARTER_TONES)), 1)
    used = np.flatnonzero(counts[:, :-1].any(axis=0)).tolist()
    rows = [
        (degree_name(degree), *row[[*used, -1]].tolist(), float(100 * row[degree] / row.sum()))
        for degree, row in enumerate(counts)
        if row.any()
    ]
    return Table(
        ("consensus", *map(degree_name, used), "no_note", "percent_kept"),
        rows,
        "Which scale degrees replace which",
        [
            "Each row is a degree of the consensus, and counts what the variants have in its place.",
            about_degrees(synopsis),
        ],
        decimals=0,
    )


def tree_table(tree: Tree) -> Table:
    """A row for each melody and then each group, with the group that it is part of."""
    count = len(tree.ids)
    parents = {child: count + n for n, group in enumerate(tree.groups) for child in group.children}
    rows: list[Sequence[Cell]] = [(n, parents.get(n), name, 0.0, None) for n, name in enumerate(tree.ids)]
    rows += [(n, parents.get(n), None, one.distance, one.support) for n, one in enumerate(tree.groups, count)]
    return Table(("node", "parent", "melody", "distance", "support"), rows, "Tree of the variants", [CAUTION])
