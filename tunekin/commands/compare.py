from pathlib import Path

import click

from similarity.measures import Measure
from similarity.measures.pairs import compare_lines, compare_melodies
from tunekin.commands._measures import measures_option
from tunekin.commands._output import print_table
from tunekin.commands._process import collect_garbage_seldom
from tunekin.commands._reading import encoding_option, read_melodies, report_failure


@click.command()
@click.argument("paths", metavar="A B", nargs=2, type=click.Path(path_type=Path))
@click.option("--lines", is_flag=True, help="Score each line of A against each line of B.")
@measures_option
@encoding_option
def command(paths: tuple[Path, Path], lines: bool, measures: tuple[Measure, ...]) -> None:
    """Score two melodies by every measure. A higher score is closer."""
    collect_garbage_seldom()
    melodies = []
    for path in paths:
        found = [melody for _, melody in read_melodies([path])]
        if len(found) > 1:
            report_failure(
                f"{path}: It holds {len(found)} melodies, not one. Use `tunekin matrix` for several."
            )
        else:
            melodies += found
    if len(melodies) == 2:
        print_table((compare_lines if lines else compare_melodies)(melodies[0], melodies[1], measures))
