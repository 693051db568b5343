from collections.abc import Sequence
from os.path import realpath
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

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
@click.option("--collection", default="", metavar="NAME", help="The collection that the melodies belong to.")
@click.option("--prefix", default="", metavar="TEXT", help="Put before each id, such as essen-.")
@import_options
def command(
    paths: tuple[Path, ...], labels_path: Path | None, collection: str, prefix: str, **choices: Any
) -> None:
    """Store melodies, norms and reference melodies. Safe to repeat and to interrupt."""
    given = paths or ([labels_path] if labels_path else [])
    if not given:
        raise click.UsageError("Name music files or folders, a labels file with --labels, or both.")

    def importer(sources: Sequence["Source"], run: "Run") -> list["Outcome"]:
        from corpus.importing.labels_files import LabelsFile, is_table, read_labels_file
        from corpus.importing.melodies import import_with_labels
        from groundwork.errors import Refused
        from groundwork.tables.errors import TableError
        from groundwork.text import storable

        if labels_path is None:
            return import_with_labels(sources, LabelsFile({}), run)
        try:
            labels = read_labels_file(storable(str(labels_path)), labels_path.read_bytes(), run.encoding)
        except (TableError, OSError) as error:
            raise Refused(f"{labels_path}: {error}") from error
        others = [s for s in sources if not (is_table(s) and realpath(s.name) == realpath(labels_path))]
        return import_with_labels(others if paths else [], labels, run)

    run_import(importer, given, settings={"collection": collection, "prefix": prefix}, **choices)
