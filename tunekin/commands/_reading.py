"""What every command that takes PATH... shares."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from os.path import realpath
from pathlib import Path
from typing import Any, TypeVar

import click

from corpus.notation.melody import Melody
from corpus.notation.sources import NO_MUSIC, Source, all_sources, left_out, read_sources
from groundwork.text import EncodingError, encoding_named

NAME_ENCODING = "If letters are wrong, name another encoding with --encoding."
T = TypeVar("T")
Command = TypeVar("Command", bound=Callable[..., Any])
_ENCODING = "tunekin.encoding"


def _note_encoding(context: click.Context, option: click.Parameter, name: str | None) -> None:
    if name:
        try:
            context.meta[_ENCODING] = encoding_named(name)
        except EncodingError as error:
            raise click.BadParameter(str(error)) from error


encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    expose_value=False,
    callback=_note_encoding,
    help="Of files that are not Unicode, such as cp1250. By default it is guessed.",
)


def named_encoding() -> str:
    """The value of `encoding_option`, which holds for every file that the command reads."""
    return click.get_current_context().meta.get(_ENCODING, "")


def paths_argument(command: Command) -> Command:
    """PATH..., with --encoding."""
    paths = click.argument(
        "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path)
    )
    return paths(encoding_option(command))


def read_melodies(paths: Iterable[str | Path]) -> Iterator[tuple[str, Melody]]:
    """Each melody with its id. A bad file is named, and makes the command's exit status 1 when it ends."""
    origins: dict[str, str] = {}
    guessed: defaultdict[str, list[str]] = defaultdict(list)
    sources = [source for path in paths for source in _music_in(path)]
    for source, readings in read_sources(with_progress(sources, "Reading"), named_encoding()):
        if readings[0].encoding and not named_encoding():
            guessed[readings[0].encoding].append(source.name)
        for reading in readings:
            where = reading.where(source.name, len(readings))
            if reading.melody is None:
                report_failure(f"{where}: {reading.error}")
            elif reading.id not in origins:
                origins[reading.id] = where
                yield reading.id, reading.melody
            elif realpath(origins[reading.id]) != realpath(where):
                report_failure(f"{where}: The id {reading.id} is already taken by {origins[reading.id]}.")
    for encoding, (first, *others) in guessed.items():
        files = f"{first} and {len(others):,} more" if others else first
        click.echo(f"{files}: The text is not Unicode, and was read as {encoding}. {NAME_ENCODING}", err=True)


def _music_in(path: str | Path) -> list[Source]:
    music = []
    for source in all_sources([path]):
        if not (why := left_out(source)):
            music.append(source)
        elif why.is_music:
            click.echo(f"{source.name}: {why.cause}", err=True)
    if not music:
        report_failure(f"{path}: {NO_MUSIC}")
    return music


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
