"""A `Table` as CSV, Excel or LaTeX. CSV and Excel keep every digit; a missing value is an empty cell."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import TextIO

from groundwork.tables.formulas import protect
from groundwork.tables.latex import latex_pieces
from groundwork.tables.table import Cell, Code, Table, batches
from groundwork.tables.workbook import workbook_pieces

_TO_QUOTE = "\r\0"  # `csv` quotes a cell for the first; the second is in no text, so both can be taken out


class _UnixLines:
    """`csv` quotes a carriage return in a cell only if lines end in one, so it writes CRLF and this trims."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream

    def write(self, line: str) -> None:
        self.stream.write(line[:-2].replace(_TO_QUOTE, "") + "\n")


def write_csv(table: Table, stream: TextIO) -> None:
    """Writes row by row, so the rows can come from a generator."""
    _write_rows(_all_rows(table), stream)


def _all_rows(table: Table) -> Iterator[Sequence[Cell]]:
    return chain([[Code(protect(column)) for column in table.columns]], table.rows)


def _as_text(cell: str) -> str:
    return f"NA{_TO_QUOTE}" if cell == "NA" else protect(cell)


def _write_rows(rows: Iterable[Sequence[Cell]], stream: TextIO) -> None:
    as_text = lru_cache(1000)(_as_text)
    csv.writer(_UnixLines(stream)).writerows(
        [
            as_text(cell)
            if isinstance(cell, str) and type(cell) is not Code
            else cell
            if cell == cell
            else None
            for cell in row
        ]
        for row in rows
    )


def csv_pieces(table: Table) -> Iterator[bytes]:
    for batch in batches(_all_rows(table)):
        stream = io.StringIO()
        _write_rows(batch, stream)
        yield stream.getvalue().encode()


def to_csv(table: Table) -> bytes:
    return b"".join(csv_pieces(table))


WRITERS = {"csv": csv_pieces, "xlsx": workbook_pieces, "tex": latex_pieces}
