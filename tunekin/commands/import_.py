import sys
from pathlib import Path

import click

from tunekin.commands._reading import list_sources, paths_argument, report_failure
from tunekin.commands._tables import FILE, read_table_file

UNKNOWN_SHOWN = 5


@click.command("import")
@paths_argument
@click.option(
    "--labels",
    "labels_path",
    metavar="FILE",
    help="A table of melody, norm and reference.",
    type=FILE,
)
@click.option(
    "--replace",
    is_flag=True,
    help="Apply different music, corrected titles, and labels that contradict earlier choices.",
)
def command(paths: tuple[Path, ...], labels_path: Path | None, replace: bool) -> None:
    """Store melodies, norms and reference melodies. Safe to repeat and to interrupt."""
    from rich.console import Console
    from rich.progress import Progress

    from corpus.domain.outcomes import FAILURES, RETITLED, Result, summary, tally
    from corpus.errors import Refused
    from corpus.tabular.labels import read_labels
    from tunekin.database.site import open_site

    labels = read_table_file(read_labels, labels_path) if labels_path else {}
    sources = list_sources(paths)
    bar = Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())
    with open_site(), bar:
        from corpus.domain.importing import import_melodies

        task = bar.add_task("Importing", total=len(sources))
        try:
            report = import_melodies(
                sources, labels, replace=replace, progress=lambda files, _: bar.advance(task, files)
            )
        except Refused as refusal:
            raise click.ClickException(str(refusal)) from refusal
    for outcome in report:
        if outcome.result in FAILURES:
            report_failure(f"{outcome.file or outcome.melody}: {outcome.detail}")
    if unknown := [outcome.melody for outcome in report if outcome.result is Result.UNKNOWN]:
        shown = ", ".join(unknown[:UNKNOWN_SHOWN]) + (", …" if len(unknown) > UNKNOWN_SHOWN else "")
        click.echo(f"{labels_path} names melodies that are not in the collection: {shown}", err=True)
    if corrected := [outcome for outcome in report if outcome.detail == RETITLED]:
        click.echo(f"{corrected[0].file}{' and others' * (len(corrected) > 1)}: {RETITLED}", err=True)
    counts = tally(report)
    click.echo(summary(counts), err=True)
    if counts[Result.CONFLICT] and not replace:
        click.echo("What is in conflict was left as it is. To apply it, add --replace.", err=True)
