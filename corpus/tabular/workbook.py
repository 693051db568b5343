"""A `Table` as an Excel workbook, with real numbers, and text that is never a formula."""

import math
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import partial
from numbers import Integral
from tempfile import TemporaryFile

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from corpus.tabular.table import Table

EXCEL_ROWS = 1_048_576


def workbook_pieces(table: Table) -> Iterator[bytes]:
    with TemporaryFile() as file:
        with Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
            _fill(book, table)
        file.seek(0)
        yield from iter(partial(file.read, 1 << 20), b"")


def _fill(book: Workbook, table: Table) -> None:
    """Rows past Excel's limit continue on further sheets. The notes get a sheet of their own."""
    # A fixed date makes the same table the same bytes.
    book.set_properties({"title": table.title, "created": datetime(2000, 1, 1)})
    bold, text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
    decimal = book.add_format({"num_format": f"{0:.{table.decimals}f}"})

    def add_sheet(name: str, columns: Sequence[str]) -> Worksheet:
        sheet = book.add_worksheet(name)
        sheet.freeze_panes(1, 0)
        for index, column in enumerate(columns):
            sheet.set_column(index, index, max(14, len(column) + 2))
            sheet.write_string(0, index, column, bold)
        return sheet

    sheet = add_sheet("Table", table.columns)
    for number, row in enumerate(table.rows):
        full_sheets, place = divmod(number, EXCEL_ROWS - 1)
        if full_sheets and not place:
            sheet = add_sheet(f"Table {full_sheets + 1}", table.columns)
        for index, cell in enumerate(row):
            if cell is None or cell != cell or cell == "":
                continue
            if isinstance(cell, str) or math.isinf(cell):
                sheet.write_string(place + 1, index, str(cell), text)
            else:
                sheet.write_number(place + 1, index, cell, None if isinstance(cell, Integral) else decimal)
    if table.notes:
        sheet = add_sheet("Notes", [table.title or "Notes"])
        for number, note in enumerate(table.notes, 1):
            sheet.write_string(number, 0, note, text)
