from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import chain, starmap
from pathlib import Path
from typing import TYPE_CHECKING

import click

from corpus.tabular.table import Table
from tunekin.commands._output import print_table
from tunekin.commands._reading import paths_argument, read_melodies

if TYPE_CHECKING:
    from corpus.notation.melody import Melody

COLUMNS = ("melody", "line", "onset", "duration", "midi", "pitch", "lyric")


@click.command()
@paths_argument
def command(paths: tuple[Path, ...]) -> None:
    """List the sounding notes of melodies. PATH is a file, a folder or a zip."""
    print_table(Table(COLUMNS, chain.from_iterable(starmap(_rows, read_melodies(paths)))))


def _rows(melody_id: str, melody: "Melody") -> Iterator[tuple[str | int, ...]]:
    notes, ticks = melody.notes, melody.ticks
    for index, line, onset, duration, midi in zip(
        notes.event, notes.line, notes.onset, notes.duration, notes.midi, strict=True
    ):
        event = melody.events[index]
        yield (
            melody_id,
            line + 1,
            _quarters(onset, ticks),
            _quarters(duration, ticks),
            midi,
            str(event.pitch),
            event.lyric.lstrip("-"),  # a spreadsheet would take a leading hyphen for a formula
        )


@lru_cache(maxsize=16384)
def _quarters(time: int, ticks: int) -> str:
    return str(Fraction(time, ticks))
