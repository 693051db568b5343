"""Cells and headings as people read them."""

from collections.abc import Sequence
from numbers import Integral

from groundwork.tables.table import Cell


def is_missing(cell: Cell) -> bool:
    return cell is None or cell != cell


def display(cell: Cell, decimals: int) -> str:
    """A cell as people read it, on a page or in print."""
    if is_missing(cell):
        return "–"
    return str(cell) if isinstance(cell, str | Integral) else f"{cell:z.{decimals}f}"


def heading(column: str) -> str:
    """A column's name as people read it. Names with capitals of their own, such as optiP, keep them."""
    return (column.capitalize() if column.islower() else column).replace("_", " ")


def numeric_columns(columns: Sequence[str], rows: Sequence[Sequence[Cell]]) -> list[bool]:
    """Which columns hold no text, and so are set flush right."""
    return [not any(isinstance(row[index], str) for row in rows) for index in range(len(columns))]
