"""`Block`: a result table with its chart, and where its cells lead."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from groundwork.tables.table import Cell, Table

Row = Mapping[str, Any]


class Part(NamedTuple):
    """Some rows of a block, as a page shows them."""

    table: Table
    links: Mapping[tuple[int, str], str]
    chart: str


def _no_link(row: Row, column: str) -> None:
    return None


@dataclass(frozen=True)
class Block:
    name: str
    table: Table
    rows: Sequence[Row]  # the table's, in the page's order
    draw: Callable[[Sequence[Row]], str]
    link: Callable[[Row, str], str | None] = _no_link

    @property
    def chart_name(self) -> str:
        return f"{self.name}-chart"

    @property
    def chart(self) -> str:
        """Of all the rows."""
        return self.draw(self.rows)

    def part(self, start: int, stop: int) -> Part:
        if (start, stop) not in self._parts:
            rows = self.rows[start:stop]
            cells: list[list[Cell]] = [[row[column] for column in self.table.columns] for row in rows]
            links = {
                (index, column): address
                for index, row in enumerate(rows)
                for column in self.table.shown
                if (address := self.link(row, column))
            }
            self._parts[start, stop] = Part(replace(self.table, rows=cells), links, self.draw(rows))
        return self._parts[start, stop]

    @cached_property
    def _parts(self) -> dict[tuple[int, int], Part]:
        return {}


def records(table: Table) -> list[Row]:
    return [dict(zip(table.columns, row, strict=True)) for row in table.rows]
