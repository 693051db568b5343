from pathlib import Path

import click

from corpus.tabular.labels import read_labels
from similarity.characteristic.finding import characteristic_motifs
from similarity.characteristic.motif import occurrences_table
from tunekin.commands._output import print_table
from tunekin.commands._reading import paths_argument, read_melodies
from tunekin.commands._tables import FILE, check_labelled, read_table_file


@click.command()
@paths_argument
@click.option(
    "--labels",
    "labels_path",
    required=True,
    type=FILE,
    help="A table of melody and norm. Melodies that it leaves out count among the others.",
)
def command(paths: tuple[Path, ...], labels_path: Path) -> None:
    """Print the figures that most melodies of each norm share, and that are rare elsewhere.

    A row is one occurrence. Notes count from 0, the last included. A higher score is more characteristic.
    """
    labels = read_table_file(read_labels, labels_path)
    norms = {melody: label.norm for melody, label in labels.items() if label.norm}
    melodies = dict(read_melodies(paths))
    check_labelled(norms, melodies, labels_path)
    found = characteristic_motifs(melodies, norms)
    if bare := [norm for norm, motifs in found.items() if not motifs]:
        click.echo(
            f"Norms with no motif: {len(bare):,}, such as {bare[0]}. A motif needs two melodies, must be in "
            "most of its norm's, and must be rare in the others.",
            err=True,
        )
    print_table(occurrences_table(found))
