from collections.abc import Collection
from pathlib import Path

import click

from corpus.notation.melody import Melody
from corpus.tabular.labels import read_labels
from groundwork.tables.table import Table
from similarity.evaluation import retrieval
from similarity.evaluation.ranking_file import read_ranking
from similarity.measures import Measure
from tunekin.commands._measures import measure_option, threads_option
from tunekin.commands._output import print_table
from tunekin.commands._process import collect_garbage_seldom
from tunekin.commands._reading import paths_argument, read_melodies, with_progress
from tunekin.commands._tables import FILE, read_table_file


@click.command()
@paths_argument
@click.option("--labels", type=FILE, help="A table of melody,norm. Only the melodies in it take part.")
@click.option("--split", help="Only the melodies with this value in the labels' split column.")
@click.option("--ranking", type=FILE, help="In place of labels: a table of query,melody,group; 1 is closest.")
@measure_option
@threads_option
def command(
    paths: tuple[Path, ...],
    labels: Path | None,
    split: str | None,
    ranking: Path | None,
    measure: Measure,
    threads: int,
) -> None:
    """Test how well a measure finds each melody's relatives."""
    collect_garbage_seldom()
    if labels and not ranking:
        melodies, truth = _by_labels(paths, labels, split)
    elif ranking and not labels and split is None:
        melodies, truth = _by_ranking(paths, ranking)
    else:
        raise click.UsageError("Give either --labels, with --split if you like, or --ranking.")
    if not truth:
        raise click.ClickException(
            f"None of the {len(melodies):,} melodies that take part has a relative among them."
        )
    if measure.needs_rhythm and (lacking := sum(not melody.has_rhythm for melody in melodies)):
        cause = f"{measure.name} needs a rhythm, which {lacking:,} of the {len(melodies):,} melodies lack."
        if lacking == len(melodies):
            raise click.ClickException(f"{cause} Choose another measure, such as align.")
        click.echo(f"{cause} They rank last.", err=True)
    rows = zip(
        with_progress(list(truth), "Ranking"),
        retrieval.query_rows(measure.prepare(melodies), truth, threads),
        strict=True,
    )
    metrics = retrieval.mean_metrics((row for _, row in rows), truth)
    note = f"{measure.name}: {len(truth):,} queries among {len(melodies):,} melodies."
    print_table(Table(("metric", "value"), list(metrics.items()), notes=[note]))


def _by_labels(
    paths: tuple[Path, ...], file: Path, split: str | None
) -> tuple[list[Melody], retrieval.Truth]:
    labels = read_table_file(read_labels, file)
    if split is not None:
        splits = sorted({label.split for label in labels.values()} - {""})
        labels = {name: label for name, label in labels.items() if label.split.casefold() == split.casefold()}
        if not labels:
            present = f"Its splits are {', '.join(splits)}." if splits else "It has no split column."
            raise click.ClickException(f"{file}: No melody is in the split “{split}”. {present}")
    melodies = {name: melody for name, melody in read_melodies(paths) if name in labels}
    if missing := labels.keys() - melodies.keys():
        click.echo(f"{file}: {_not_found(missing)} They are left out.", err=True)
    ids = sorted(melodies)
    return [melodies[name] for name in ids], retrieval.truth_from_norms([labels[name].norm for name in ids])


def _by_ranking(paths: tuple[Path, ...], file: Path) -> tuple[list[Melody], retrieval.Truth]:
    ranking = read_table_file(read_ranking, file)
    melodies = dict(read_melodies(paths))
    if missing := set(ranking).union(*ranking.values()) - melodies.keys():
        raise click.ClickException(f"{file}: {_not_found(missing)}")
    places = {name: place for place, name in enumerate(sorted(melodies))}
    numbered = {
        places[query]: {places[name]: group for name, group in groups.items()}
        for query, groups in ranking.items()
    }
    return [melodies[name] for name in places], retrieval.truth_from_ranking(numbered)


def _not_found(ids: Collection[str]) -> str:
    return f"{len(ids):,} of its melodies are not in the paths given, such as {', '.join(sorted(ids)[:3])}."
