from functools import partial
from pathlib import Path

import click

from annotations.scale import Scale
from annotations.statistics.correlations import correlate_table, correlations
from annotations.statistics.file import alike_names, read_ratings
from annotations.statistics.pooling import pooling_notes, why_not_pooled
from annotations.statistics.ratings import Ratings
from annotations.statistics.scoring import score_ratings
from groundwork.tables.errors import PROBLEMS_SHOWN
from similarity.measures import Measure
from tunekin.commands._measures import measures_option
from tunekin.commands._output import print_table
from tunekin.commands._process import collect_garbage_seldom
from tunekin.commands._reading import paths_argument, read_melodies, report_failure
from tunekin.commands._tables import FILE, read_table_file, scale_option


@click.command()
@click.argument("file", metavar="RATINGS", type=FILE)
@paths_argument
@scale_option
@click.option("--round", "rounds", multiple=True, help="Only this round. May be repeated.")
@measures_option
def command(
    file: Path,
    paths: tuple[Path, ...],
    scale: Scale | None,
    rounds: tuple[str, ...],
    measures: tuple[Measure, ...],
) -> None:
    """Correlate each measure with the mean ratings of a ratings file. PATH holds the melodies."""
    collect_garbage_seldom()
    ratings = _chosen(read_table_file(partial(read_ratings, scale=scale), file).ratings, rounds)
    for note in *alike_names(ratings), *pooling_notes(ratings):
        click.echo(f"{file}: {note}", err=True)
    if not ratings.counted.any():
        raise click.ClickException(f"{file}: It has no submitted rating that is a number.")
    rated = {name for compared in ratings.comparisons for name in (compared.reference, compared.variant)}
    melodies = {name: melody for name, melody in read_melodies(paths) if name in rated}
    scored, problems = score_ratings(ratings, melodies, measures)
    for problem in problems[:PROBLEMS_SHOWN]:
        report_failure(f"{file}: {problem} Those ratings are left out.")
    if len(problems) > PROBLEMS_SHOWN:
        report_failure(f"{file}: And {len(problems) - PROBLEMS_SHOWN:,} more such.")
    if len(scored.passages):
        print_table(correlate_table(correlations(scored)))


def _chosen(ratings: Ratings, rounds: tuple[str, ...]) -> Ratings:
    present = ratings.names["round"][0]
    if unknown := [name for name in rounds if name not in present]:
        raise click.UsageError(f"“{unknown[0]}” is not among the file's rounds: {', '.join(present)}.")
    ratings = ratings.where(rounds=rounds)
    if len(ratings.rounds_by_scale) > 1:
        raise click.UsageError("Rounds on different scales are never pooled. Name one with --round.")
    if not rounds and (why := why_not_pooled(ratings)):
        raise click.UsageError(f"{why} Name those that you want with --round.")
    return ratings
