from collections.abc import Sequence
from dataclasses import replace
from os.path import realpath
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from groundwork.errors import refusing
from tunekin.commands._importing import import_options, run_import
from tunekin.commands._tables import FILE

if TYPE_CHECKING:
    from corpus.importing.kinds import Run
    from corpus.importing.outcomes import Outcome
    from corpus.notation.sources import Source


@click.command("import")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(path_type=Path))
@click.option(
    "--labels", "labels_path", metavar="FILE", help="A table of melody, norm and reference.", type=FILE
)
@click.option(
    "--fields",
    "catalogues",
    multiple=True,
    metavar="FILE",
    type=FILE,
    help="A catalogue: a table with a column of ids. Its other columns become fields.",
)
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="HEADING=USE",
    help="Take a catalogue's column as id, text, number, number-decimal-comma, date or date-month-first, "
    "or skip it.",
)
@click.option("--collection", default="", metavar="NAME", help="The collection that the melodies belong to.")
@click.option("--prefix", default="", metavar="TEXT", help="Put before each id, such as essen-.")
@import_options
def command(
    paths: tuple[Path, ...],
    labels_path: Path | None,
    catalogues: tuple[Path, ...],
    columns: tuple[str, ...],
    collection: str,
    prefix: str,
    **choices: Any,
) -> None:
    """Store melodies, norms, reference melodies and fields. Safe to repeat and to interrupt."""
    tables = [*filter(None, [labels_path]), *catalogues]
    if not (given := paths or tables):
        raise click.UsageError("Name music files or folders, --labels, --fields, or several of these.")

    def importer(sources: Sequence["Source"], run: "Run") -> list["Outcome"]:
        from corpus.importing.catalogue_columns import read_choices
        from corpus.importing.labels_files import CatalogueFile, LabelsFile, is_table, read_labels_file
        from corpus.importing.melodies import import_with_labels
        from groundwork.tables.errors import TableError
        from groundwork.text import storable

        read_choices(columns)  # a mistake is refused before any melody is stored
        labels = LabelsFile({})
        for path in tables:
            with refusing((TableError, OSError), f"{path}: "):
                name, data = storable(str(path)), path.read_bytes()
                if path is labels_path:
                    labels = read_labels_file(name, data, run.encoding)
                elif name != labels.name:
                    labels = labels._replace(catalogues=[*labels.catalogues, CatalogueFile(name, data)])
        named = set(map(realpath, tables))
        others = [s for s in sources if not (is_table(s) and realpath(s.name) in named)]
        return import_with_labels(others if paths else [], labels, replace(run, columns=columns))

    run_import(importer, given, settings={"collection": collection, "prefix": prefix}, **choices)
