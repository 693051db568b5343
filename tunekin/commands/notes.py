import csv
import sys
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tunekin.commands._reading import paths_argument, read_melodies

if TYPE_CHECKING:
    from corpus.notation.melody import Melody

COLUMNS = ("melody", "line", "onset", "duration", "midi", "pitch", "lyric")


@click.command()
@paths_argument
def command(paths: tuple[Path, ...]) -> None:
    """List the sounding notes of melodies. PATH is a file, a folder or a zip."""
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(COLUMNS)
    for melody_id, melody in read_melodies(paths):
        writer.writerows(_rows(melody_id, melody))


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
            event.lyric,
        )


@lru_cache(maxsize=16384)
def _quarters(time: int, ticks: int) -> str:
    return str(Fraction(time, ticks))
