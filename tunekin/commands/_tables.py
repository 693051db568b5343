"""What every command that is given a labels, ranking or ratings file shares."""

from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import TypeVar

import click

from annotations.scale import Scale
from groundwork.tables.account import Account
from groundwork.tables.errors import TableError
from tunekin.commands._reading import NAME_ENCODING, named_encoding

Content = TypeVar("Content")
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


scale_option = click.option(
    "--scale",
    metavar="S",
    type=Scale.parse,
    help="For ratings that name none: 1..7 for whole numbers, or 0.0..2.0 for a continuous scale.",
)


def read_table_file(read: Callable[..., Content], path: Path) -> Content:
    """What was not taken is told on standard error. `read` takes `encoding` and `account`."""
    account = Account()
    try:
        content = read(path.read_bytes(), encoding=named_encoding(), account=account)
    except (TableError, OSError) as error:
        raise click.ClickException(f"{path}: {error}") from error
    for remark in account.remarks():
        click.echo(f"{path}: {remark}", err=True)
    if account.encoding and not named_encoding():
        click.echo(f"{path}: {NAME_ENCODING}", err=True)
    return content


def check_labelled(labelled: Collection[str], read: Iterable[str], labels_path: Path) -> None:
    """Tells of melodies that have a norm in the labels file but were not read, and stops if none was."""
    absent = sorted(set(labelled).difference(read))
    if len(absent) == len(labelled):
        raise click.ClickException(f"{labels_path} gives a norm to none of the melodies that were read.")
    if absent:
        click.echo(f"Labelled but not read, and so left out: {len(absent):,}, such as {absent[0]}.", err=True)
