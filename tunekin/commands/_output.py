"""Where commands put their tables."""

import io
import sys

import click

from groundwork.tables.table import Table
from groundwork.tables.writing import write_csv


def print_table(table: Table) -> None:
    """The table as UTF-8 CSV on standard output, whatever the locale, and its notes on standard error."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # With PYTHONUNBUFFERED, which containers often set, each row would be written on its own.
        sys.stdout.reconfigure(encoding="utf-8", newline="", write_through=False)
    try:
        write_csv(table, sys.stdout)
        sys.stdout.flush()
    except BrokenPipeError:
        raise  # click ends quietly
    except OSError as error:
        raise click.ClickException(f"The table cannot be written: {error.strerror}.") from error
    for note in table.notes:
        click.echo(note, err=True)
