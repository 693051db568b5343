"""A `Table` as an Excel workbook that leaves in pieces, while its rows are still being made.

XlsxWriter makes the workbook around the rows. It cannot send a part before it has the whole, and takes five
times as long for a cell, so the rows are written here.
"""

import io
import math
import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from html import escape
from itertools import chain, count, islice
from numbers import Integral
from types import SimpleNamespace
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name

from corpus.tabular.table import Cell, Table, batches

EXCEL_ROWS, EXCEL_LETTERS = 1_048_576, 32_767
_TEXT, _DECIMAL = 2, 3  # formats are numbered in the order in which `_frame` first uses them
_UNFIT_FOR_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")
_SIZE = re.compile(r"<dimension [^>]*>")


def workbook_pieces(table: Table) -> Iterator[bytes]:
    """Rows past Excel's limit continue on further sheets. The notes get a sheet of their own."""
    cells = "".join(f'<c r="{xl_col_to_name(n)}{{0}}"{{{n + 1}}}' for n in range(len(table.columns)))
    row_xml, cell_xml = f'<row r="{{0}}">{cells}</row>'.format, lru_cache(10_000, typed=True)(_cell)
    rows, outlet = iter(table.rows), bytearray()
    ahead = list(islice(rows, 1))
    with ZipFile(_unseekable(outlet), "w", ZIP_DEFLATED, compresslevel=1) as book:
        for sheet in count(1):
            frame, name = _frame(table, sheet), f"xl/worksheets/sheet{sheet}.xml"
            head, tail = re.split('<row r="2".*</row>', _SIZE.sub("", frame.read(name).decode()))
            with book.open(name, "w") as part:
                part.write(head.encode())
                for batch in batches(enumerate(chain(ahead, islice(rows, EXCEL_ROWS - 2)), 2)):
                    part.write("".join([row_xml(n, *map(cell_xml, row)) for n, row in batch]).encode())
                    yield bytes(outlet)
                    outlet.clear()
                part.write(tail.encode())
            if not (ahead := list(islice(rows, 1))):
                break
        for name in sorted({*frame.namelist()} - {*book.namelist()}):
            with book.open(name, "w") as part:
                part.write(frame.read(name))
    yield bytes(outlet)


def _unseekable(outlet: bytearray) -> Any:
    def write(data: bytes) -> int:
        outlet.extend(data)
        return len(data)

    return SimpleNamespace(write=write, flush=lambda: None)


def _cell(cell: Cell) -> str:
    """A cell's element, from after its address."""
    if cell is None or cell != cell or cell == "":
        return "/>"
    if isinstance(cell, str) or math.isinf(cell):
        text = _UNFIT_FOR_XML.sub(lambda sign: f"_x{ord(sign[0]):04X}_", str(cell)[:EXCEL_LETTERS])
        return f' s="{_TEXT}" t="inlineStr"><is><t xml:space="preserve">{escape(text, False)}</t></is></c>'
    return f"><v>{int(cell)}</v></c>" if isinstance(cell, Integral) else f' s="{_DECIMAL}"><v>{cell}</v></c>'


def _frame(table: Table, sheets: int) -> ZipFile:
    """The workbook with its headings and notes, and one row in place of each sheet's own."""
    output = io.BytesIO()
    with Workbook(output, {"constant_memory": True}) as book:
        # A fixed date makes the same table the same bytes.
        book.set_properties({"title": table.title, "created": datetime(2000, 1, 1)})
        bold, text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
        decimal = book.add_format({"num_format": f"{0:.{table.decimals}f}"})

        def add_sheet(name: str, columns: Sequence[str]) -> Any:
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            for index, column in enumerate(columns):
                sheet.set_column(index, index, max(14, len(column) + 2))
                sheet.write_string(0, index, column, bold)
            return sheet

        for number in range(1, sheets + 1):
            sheet = add_sheet(f"Table {number}" if number > 1 else "Table", table.columns)
            sheet.write_number(1, 0, 0, text)
            sheet.write_number(1, 1, 0, decimal)
        if table.notes:
            sheet = add_sheet("Notes", [table.title or "Notes"])
            for number, note in enumerate(table.notes, 1):
                sheet.write_string(number, 0, note, text)
    return ZipFile(output)
