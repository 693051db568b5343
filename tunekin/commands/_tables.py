"""What every command that is given a labels, ranking or ratings file shares."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from corpus.tabular.errors import TableError

Content = TypeVar("Content")
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def read_table_file(read: Callable[[bytes], Content], path: Path) -> Content:
    try:
        return read(path.read_bytes())
    except (TableError, OSError) as error:
        raise click.ClickException(f"{path}: {error}") from error
