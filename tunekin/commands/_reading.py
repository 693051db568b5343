"""What every command that takes PATH... shares."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from os.path import realpath
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

if TYPE_CHECKING:
    from corpus.notation.melody import Melody
    from corpus.notation.sources import Source

T = TypeVar("T")

paths_argument = click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path)
)


def list_sources(paths: Iterable[str | Path]) -> list["Source"]:
    from corpus.notation.sources import find_sources

    sources = []
    for path in paths:
        found = list(find_sources([path]))
        if not found:
            report_failure(f"{path}: There are no music files in it.")
        sources += found
    return sources


def read_melodies(paths: Iterable[str | Path]) -> Iterator[tuple[str, "Melody"]]:
    """Each melody with its id. A bad file is named, and makes the command's exit status 1 when it ends."""
    origins: dict[str, str] = {}
    for source in with_progress(list_sources(paths), "Reading"):
        readings = source.read()
        for melody_id, melody, error, tune in readings:
            where = f"{source.name}, tune {tune + 1}" if len(readings) > 1 else source.name
            if melody is None:
                report_failure(f"{where}: {error}")
            elif melody_id not in origins:
                origins[melody_id] = where
                yield melody_id, melody
            elif realpath(origins[melody_id]) != realpath(where):
                report_failure(f"{where}: The id {melody_id} is already taken by {origins[melody_id]}.")


def with_progress(items: Sequence[T], description: str) -> Iterator[T]:
    """The items, with a progress bar if standard error is a terminal."""
    if len(items) < 50 or not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        yield from progress.track(items, description=description)


def report_failure(message: str) -> None:
    """Say what went wrong and carry on. The command then ends with exit status 1."""
    print(message, file=sys.stderr)
    context = click.get_current_context()
    if not context.meta.get("tunekin.failed"):
        context.meta["tunekin.failed"] = True
        context.call_on_close(_exit_failed)


def _exit_failed() -> None:
    if sys.exception() is None:  # an error on its way out has its own message and status
        sys.exit(1)
