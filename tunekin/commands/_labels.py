"""What every command that takes --labels shares."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from corpus.tabular.labels import Label


def read_labels_file(path: Path) -> dict[str, "Label"]:
    from corpus.tabular.errors import TableError
    from corpus.tabular.labels import read_labels

    try:
        return read_labels(path.read_bytes())
    except (TableError, OSError) as error:
        raise click.ClickException(f"{path}: {error}") from error
