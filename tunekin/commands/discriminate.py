from pathlib import Path

import click

from corpus.tabular.labels import read_labels
from similarity.features import compute_features
from similarity.features.discrimination import discriminate
from similarity.features.subsets import best_subset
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
@click.option(
    "--subset", metavar="NORM", help="Instead, find the few features that together best separate this norm."
)
@click.option(
    "--size", type=click.IntRange(1, 20), default=5, show_default=True, help="Features in that subset."
)
def command(paths: tuple[Path, ...], labels_path: Path, subset: str | None, size: int) -> None:
    """Print how well each feature tells each norm from all other melodies.

    The measure is the intersection of the two normalised histograms: the lower, the better.
    """
    labels = read_table_file(read_labels, labels_path)
    norms = {melody: label.norm for melody, label in labels.items() if label.norm}
    if subset is not None and subset not in norms.values():
        raise click.ClickException(f"{labels_path} has no norm named “{subset}”.")
    matrix = compute_features(read_melodies(paths))
    check_labelled(norms, matrix.melodies, labels_path)
    if subset is None:
        print_table(discriminate(matrix, norms))
        return
    try:
        print_table(best_subset(matrix, [m for m in norms if norms[m] == subset], size).table())
    except ValueError as error:
        raise click.ClickException(str(error)) from error
