"""`Table`: the one form that every result takes on its way to a page, a file or the API."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

Cell = str | int | float | None
Row = TypeVar("Row")


@dataclass(frozen=True)
class Table:
    """Numbers stay numbers until they are written. None is a missing or undefined value."""

    columns: Sequence[str]
    rows: Iterable[Sequence[Cell]]
    title: str = ""
    notes: Sequence[str] = ()  # what a reader must know to read it right
    decimals: int = 3  # shown on pages and in LaTeX


def batches(rows: Iterable[Row], size: int = 1000) -> Iterator[list[Row]]:
    remaining = iter(rows)
    while batch := list(islice(remaining, size)):
        yield batch
