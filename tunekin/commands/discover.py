from pathlib import Path

import click

from corpus.tabular.labels import read_labels
from similarity.clustering.labels import discover_labels
from tunekin.commands._measures import threads_option
from tunekin.commands._output import print_table
from tunekin.commands._process import collect_garbage_seldom
from tunekin.commands._reading import paths_argument, read_melodies
from tunekin.commands._tables import FILE, check_labelled, read_table_file


@click.command()
@paths_argument
@click.option(
    "--labels",
    "labels_path",
    type=FILE,
    help="A table of melody and norm. Its norms stay, and may gain melodies.",
)
@threads_option
def command(paths: tuple[Path, ...], labels_path: Path | None, threads: int) -> None:
    """Sort melodies into norms, and print them as a labels file.

    A melody with no relatives has an empty norm. The confidence is the share of the norm's other melodies
    that are expected to be its relatives.
    """
    collect_garbage_seldom()
    labels = read_table_file(read_labels, labels_path) if labels_path else {}
    melodies = dict(read_melodies(paths))
    if not melodies:
        raise click.ClickException("There are no melodies to sort.")
    if labels_path and (labelled := [melody for melody, label in labels.items() if label.norm]):
        check_labelled(labelled, melodies, labels_path)
    print_table(discover_labels(melodies, labels, threads))
