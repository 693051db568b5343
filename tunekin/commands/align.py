from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

import click

from corpus.notation.melody import Melody
from corpus.tabular.labels import read_labels
from groundwork.tables.table import Table
from similarity.multiple.columns import MAX_MELODIES, align_all
from tunekin.commands._output import print_table
from tunekin.commands._reading import paths_argument, read_melodies, with_progress
from tunekin.commands._tables import FILE, read_table_file

Norms = Mapping[str, Mapping[str, Melody]]


@click.command()
@paths_argument
@click.option("--labels", type=FILE, help="A table of melody,norm. Each norm is aligned on its own.")
def command(paths: tuple[Path, ...], labels: Path | None) -> None:
    """Align melodies note by note: notes of one norm with the same column correspond.

    Notes and columns count from 0. Without labels, all melodies are aligned together.
    """
    norms = _by_norm(paths, labels) if labels else {"": dict(read_melodies(paths))}
    for norm, melodies in norms.items():
        if len(melodies) > MAX_MELODIES:
            cause = (
                f"“{norm}” has {len(melodies):,}."
                if norm
                else f"Divide these {len(melodies):,} with --labels."
            )
            raise click.ClickException(f"One alignment can hold {MAX_MELODIES:,} melodies. {cause}")
    print_table(Table(("norm", "melody", "note", "column"), _rows(norms)))


def _by_norm(paths: tuple[Path, ...], file: Path) -> Norms:
    labels = {
        melody: label.norm for melody, label in read_table_file(read_labels, file).items() if label.norm
    }
    norms: defaultdict[str, dict[str, Melody]] = defaultdict(dict)
    unclassified = []
    for name, melody in read_melodies(paths):
        if name in labels:
            norms[labels.pop(name)][name] = melody
        else:
            unclassified.append(name)
    if not norms:
        raise click.ClickException(f"{file} gives a norm to none of the melodies that were read.")
    for cause, names in (("Labelled but not read", labels), ("In no norm", unclassified)):
        if names:
            click.echo(f"{cause}, and so left out: {len(names):,}, such as {min(names)}.", err=True)
    return norms


def _rows(norms: Norms) -> Iterator[tuple[str, str, int, int]]:
    """Sorted by id, so that the order of the files has no effect."""
    for norm in with_progress(sorted(norms), "Aligning"):
        names = sorted(norms[norm])
        for name, columns in zip(names, align_all([norms[norm][n] for n in names]).columns, strict=True):
            yield from ((norm, name, note, column) for note, column in enumerate(columns))
