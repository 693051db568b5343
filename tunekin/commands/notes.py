from collections.abc import Iterable, Iterator
from itertools import chain, starmap
from pathlib import Path

import click

from corpus.notation.errors import NotationError
from corpus.notation.listing import NOTE_COLUMNS, note_rows
from corpus.notation.melody import Melody
from corpus.notation.repeats import played
from groundwork.tables.table import Table
from tunekin.commands._output import print_table
from tunekin.commands._process import collect_garbage_seldom
from tunekin.commands._reading import paths_argument, read_melodies, report_failure


@click.command()
@paths_argument
@click.option("--played", "as_played", is_flag=True, help="Write out repeats, endings and da capos.")
def command(paths: tuple[Path, ...], as_played: bool) -> None:
    """List the sounding notes of melodies. PATH is a file, a folder or a zip."""
    collect_garbage_seldom()
    melodies = _played(read_melodies(paths)) if as_played else read_melodies(paths)
    print_table(Table(NOTE_COLUMNS, chain.from_iterable(starmap(note_rows, melodies))))


def _played(melodies: Iterable[tuple[str, Melody]]) -> Iterator[tuple[str, Melody]]:
    for melody_id, melody in melodies:
        try:
            yield melody_id, played(melody)
        except NotationError as error:
            report_failure(f"{melody_id}: {error}")
