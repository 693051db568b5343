"""`Table`: the one form that every result takes on its way to a page, a file or the API."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

Cell = str | int | float | None


@dataclass(frozen=True)
class Table:
    """Numbers stay numbers until they are written. None is a missing or undefined value."""

    columns: Sequence[str]
    rows: Iterable[Sequence[Cell]]
    title: str = ""
    notes: Sequence[str] = ()  # what a reader must know to read it right
    decimals: int = 3  # shown on pages and in LaTeX
