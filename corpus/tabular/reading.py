"""Reads a table as people save it: CSV with any usual separator and encoding, or an Excel workbook.

The header is looked for, not assumed: it is the first row that names all the required columns. That settles
the separator, and skips titles and `sep=` lines. Letter case, and space against underscore, do not matter.
"""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

from corpus.notation.text import decode_text
from corpus.tabular.errors import TableError
from corpus.tabular.formulas import restore

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

MAX_ROWS = 5_000_000
_HEADER_WITHIN = 50
_END = "\0"  # put after the text; only a quotation that is never closed runs into it
_SEPARATORS = ",;\t|"
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_YES = {"yes", "y", "true", "1", "x", "ja", "waar", "wahr", "oui", "vrai"}
_NO = {"no", "n", "false", "0", "nee", "nein", "onwaar", "falsch", "non", "faux"}

Place = int | str  # completes "row ...": a number, with the sheet's name where a workbook has several
Row = tuple[Place, Sequence[str]]


class _Grid(NamedTuple):
    """One sheet of a workbook, or one way to split a text into cells."""

    top: list[Row]
    rest: Iterator[Row]


def read_rows(
    data: bytes, required: Sequence[str], optional: Sequence[str] = (), *, headerless: bool = False
) -> Iterator[Row]:
    """Each row that is not empty, with its cells in the order `required`, `optional`, as trimmed text.

    An optional column that the file lacks reads as empty. With `headerless`, a file with no header and
    just the required columns is read too. Every sheet with the header is read. Raises `TableError`.
    """
    is_workbook = data.startswith(_WORKBOOK_SIGNATURES)
    grids = [
        _Grid(list(islice(rows, _HEADER_WITHIN)), rows)
        for rows in (_sheets if is_workbook else _splits)(data)
    ]
    found: Sequence[tuple[list[str], Iterator[Row]]]
    found = [table for grid in grids if (table := _below_header(grid, required))]
    if not found and headerless:
        found = [(list(required), chain(*grid)) for grid in grids if _is_headerless(grid, required)][:1]
    if not found:
        raise TableError(_why_no_header(grids, required))
    count = 0
    for header, rows in found if is_workbook else found[:1]:
        for row in _select(header, rows, [*required, *optional]):
            count += 1
            if count > MAX_ROWS:
                raise _too_long()
            yield row


def parse_yes_no(text: str) -> bool | None:
    """Yes or no as people and spreadsheets write it. None if the text is neither."""
    word = text.casefold()
    return True if word in _YES else False if word in _NO else None


def _too_long() -> TableError:
    return TableError(f"The table has more than {MAX_ROWS:,} rows, which is the limit.")


def _splits(data: bytes) -> list[Iterator[Row]]:
    if max(map(data.rstrip().count, (b"\n", b"\r"))) > MAX_ROWS:  # one line more is for the header
        raise _too_long()
    text = normalize("NFC", decode_text(data)).strip("\ufeff\x1a").encode()
    if b"\0" in text:
        raise TableError("This is not a table. Save it as CSV (UTF-8) or as an Excel workbook (.xlsx).")
    text += f"\n{_END}".encode()
    return [_split(text, separator) for separator in _SEPARATORS]


def _split(text: bytes, separator: str) -> Iterator[Row]:
    lines = io.TextIOWrapper(io.BytesIO(text), encoding="utf-8", newline="")
    has_apostrophes, number = b"'" in text, 0
    try:
        for number, raw in enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=True), 1):
            if raw and raw[-1].endswith(_END):
                if raw != [_END]:
                    yield number, [_END]
                return
            cells = list(map(str.strip, map(restore, raw) if has_apostrophes else raw))
            if any(cells):
                yield number, cells
    except csv.Error:  # a cell grew past all reason, which matters only if this is the right separator
        yield number + 1, [_END]


def _sheets(data: bytes) -> list[Iterator[Row]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [book.get_sheet_by_name(name, load_merged_cells=True) for name in book.sheet_names]
    except CalamineError as error:
        raise TableError(f"This is not an Excel workbook that can be read ({error}).") from error
    return [_sheet(sheet, sheet.name if len(sheets) > 1 else "") for sheet in sheets]


def _sheet(sheet: "CalamineSheet", name: str) -> Iterator[Row]:
    rows = sheet.to_python(skip_empty_area=False)
    # A cell merged down several rows, such as a norm beside its melodies, holds for each of them.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    for number, raw in enumerate(rows, 1):
        cells = [
            f"{cell:.15g}"
            if isinstance(cell, float)
            else normalize("NFC", str(cell)).replace("\0", "").strip()
            for cell in raw
        ]
        if any(cells):
            yield (f"{number} of sheet {name}" if name else number), cells


def _names(cells: Sequence[str]) -> list[str]:
    return [re.sub(r"[\s_-]+", "_", cell.casefold()) for cell in cells]


def _below_header(grid: _Grid, required: Sequence[str]) -> tuple[list[str], Iterator[Row]] | None:
    for index, (_, cells) in enumerate(grid.top):
        if set(required) <= set(header := _names(cells)):
            return header, chain(grid.top[index + 1 :], grid.rest)
    return None


def _is_headerless(grid: _Grid, required: Sequence[str]) -> bool:
    """A first row that names one of the columns is a header with a mistake, not data."""
    widths = [max(index for index, cell in enumerate(cells, 1) if cell) for _, cells in grid.top]
    return max(widths, default=0) == len(required) and not set(_names(grid.top[0][1])) & set(required)


def _why_no_header(grids: Sequence[_Grid], required: Sequence[str]) -> str:
    rows = [_names(cells) for grid in grids for _, cells in grid.top]
    if not rows:
        return "The file is empty."
    missing = min(([name for name in required if name not in row] for row in rows), key=len)
    return f"No header with the column {', '.join(missing)}. The columns needed are {', '.join(required)}."


def _select(header: list[str], rows: Iterator[Row], wanted: Sequence[str]) -> Iterator[Row]:
    if doubled := [name for name in wanted if header.count(name) > 1]:
        raise TableError(f"The header has the column {doubled[0]} more than once.")
    width = len(header)
    pick = itemgetter(*(header.index(name) if name in header else width for name in wanted), width)
    padding = [""] * (width + 1)
    first = header[0]
    for place, cells in rows:
        if cells[0] == _END:
            raise TableError(f"Row {place} has a quotation mark that is not closed.")
        if len(cells) > width and any(cells[width:]):
            raise TableError(
                f"Row {place} has more cells than the {width} columns. "
                "Put quotation marks around text that contains the separator."
            )
        # Files joined end to end repeat their header.
        if cells[0].casefold() != first or _names(cells) != header:
            yield place, pick([*cells, *padding])[:-1]
