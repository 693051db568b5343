from pathlib import Path

import click

from tunekin.commands._reading import report_failure
from tunekin.commands._tables import FILE


@click.command("import-motifs")
@click.argument("file", type=FILE)
@click.option("--replace", is_flag=True, help="Change motifs that were imported before under the same id.")
def command(file: Path, replace: bool) -> None:
    """Store motifs from a file in the layout of MTC-ANN. Safe to repeat."""
    from corpus.errors import Refused
    from tunekin.database.site import open_site

    with open_site():
        from annotations.domain.motif_import import import_motifs

        try:
            report = import_motifs(file.read_bytes(), replace=replace, by=None)
        except Refused as refusal:
            raise click.ClickException(f"{file}: {refusal}") from refusal
    for problem in report.problems:
        report_failure(f"{file}: {problem}")
    click.echo(report, err=True)
