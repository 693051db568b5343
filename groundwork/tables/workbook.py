"""A `Table` as an Excel workbook, with real numbers, and text that is never a formula."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import partial
from numbers import Integral
from tempfile import TemporaryFile
from typing import TYPE_CHECKING

from groundwork.tables.table import Cell, Table

if TYPE_CHECKING:  # XlsxWriter is slow to import, and commands write CSV
    from xlsxwriter import Workbook
    from xlsxwriter.format import Format
    from xlsxwriter.worksheet import Worksheet

EXCEL_ROWS = 1_048_576
EXCEL_COLUMNS = 16_384
EXCEL_CHARACTERS = 32_767  # in a cell, counted in UTF-16
_LONG_TEXTS = "Long texts"


def workbook_pieces(table: Table) -> Iterator[bytes]:
    from xlsxwriter import Workbook

    with TemporaryFile() as file:
        with Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
            _Book(book, table).fill()
        file.seek(0)
        yield from iter(partial(file.read, 1 << 20), b"")


class _Book:
    """What does not fit in a sheet or a cell continues on a further sheet. The notes come last."""

    def __init__(self, book: Workbook, table: Table) -> None:
        self.book, self.table = book, table
        # A fixed date makes the same table the same bytes.
        book.set_properties({"title": table.title, "created": datetime(2000, 1, 1)})
        self.bold, self.text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
        self.decimal = book.add_format({"num_format": f"{0:.{table.decimals}f}"})
        self.long_texts: list[tuple[str, str]] = []  # the cell, and all of its text

    def fill(self) -> None:
        sheets = self.add_table_sheets("Table")
        for number, row in enumerate(self.table.rows):
            full_sheets, place = divmod(number, EXCEL_ROWS - 1)
            if full_sheets and not place:
                sheets = self.add_table_sheets(f"Table {full_sheets + 1}")
            for sheet, cells in zip(sheets, _side_by_side(row), strict=False):
                self.write_row(sheet, place + 1, cells)
        notes = list(self.table.notes)
        if len(sheets) > 1:
            notes.append(
                f"A sheet holds {EXCEL_COLUMNS:,} columns, so the table continues on further sheets, "
                "each of which repeats the first column."
            )
        if self.long_texts:
            sheet = self.add_sheet(_LONG_TEXTS, ["cell", "text, in parts"])
            for number, (cell, text) in enumerate(self.long_texts, 1):
                self.write_row(sheet, number, [cell, *_parts(text)])
        if notes:
            sheet = self.add_sheet("Notes", [self.table.title or "Notes"])
            for number, part in enumerate((part for note in notes for part in _parts(note)), 1):
                self.write_row(sheet, number, [part])

    def add_table_sheets(self, name: str) -> list[Worksheet]:
        return [
            self.add_sheet(f"{name}, part {number}" if number > 1 else name, columns)
            for number, columns in enumerate(_side_by_side(self.table.columns), 1)
        ]

    def add_sheet(self, name: str, columns: Sequence[Cell]) -> Worksheet:
        sheet = self.book.add_worksheet(name)
        sheet.freeze_panes(1, 0)
        for index, column in enumerate(map(str, columns)):
            sheet.set_column(index, index, min(max(14, len(column) + 2), 255))
            self.write_text(sheet, 0, index, column, self.bold)
        return sheet

    def write_row(self, sheet: Worksheet, number: int, cells: Sequence[Cell]) -> None:
        for index, cell in enumerate(cells):
            if cell is None or cell != cell or cell == "":
                continue
            if isinstance(cell, str) or math.isinf(cell):
                self.write_text(sheet, number, index, str(cell), self.text)
            else:
                sheet.write_number(number, index, cell, None if isinstance(cell, Integral) else self.decimal)

    def write_text(self, sheet: Worksheet, row: int, column: int, text: str, style: Format) -> None:
        if len(text) > EXCEL_CHARACTERS // 2 and len(text.encode("utf-16-le")) > 2 * EXCEL_CHARACTERS:
            from xlsxwriter.utility import xl_rowcol_to_cell

            self.long_texts.append((f"{sheet.name}!{xl_rowcol_to_cell(row, column)}", text))
            text = f"[Too long for a cell: all of it is on the sheet “{_LONG_TEXTS}”.] {text[:1000]}…"
        sheet.write_string(row, column, text, style)


def _side_by_side(row: Sequence[Cell]) -> list[Sequence[Cell]]:
    """The row's cells for each sheet. Each sheet starts with the first, which names the row."""
    if len(row) <= EXCEL_COLUMNS:
        return [row]
    width = EXCEL_COLUMNS - 1
    return [[row[0], *row[start : start + width]] for start in range(1, len(row), width)]


def _parts(text: str) -> list[str]:
    size = EXCEL_CHARACTERS // 2  # a character can count twice
    return [text[start : start + size] for start in range(0, len(text), size)]
