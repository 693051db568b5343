"""Reads a table as people save it: CSV with any usual separator and encoding, or an Excel workbook.

The header is looked for, not assumed: it is the first row that names all the required columns. That settles
the separator, and skips titles and `sep=` lines. Letter case, and space against underscore, do not matter.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from xlsxwriter.utility import xl_col_to_name

from groundwork.tables.account import Account, Place
from groundwork.tables.errors import NoHeader, TableError
from groundwork.tables.grids import MARK, UNCLOSED, Grid, Numbered, error_in, sheet_grids, text_grids
from groundwork.tables.sheets import SIGNATURES

MAX_ROWS = 5_000_000
_YES = {"yes", "y", "true", "1", "x", "ja", "waar", "wahr", "oui", "vrai"}
_NO = {"no", "n", "false", "0", "nee", "nein", "onwaar", "falsch", "non", "faux"}
_NUMBER = re.compile(r"\+?[0-9]{1,9}([.,][0-9]{0,30})?([eE][-+]?[0-9]{1,2})?")
_FENCE = re.compile(r"(```|~~~)[`~]*\s*\w*")
_RULE = re.compile(r"(:?-{3,}:?)?")

Row = tuple[Place, Sequence[str]]


class _Found(NamedTuple):
    """A table in a grid."""

    grid: Grid
    header: list[str]  # as written
    header_row: int  # 0 if it has none
    rows: Iterator[Numbered]  # from the top of the grid


def read_rows(
    data: bytes,
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    headerless: bool = False,
    encoding: str = "",
    account: Account | None = None,
    na_is_empty: Collection[str] = (),
    verbatim: Collection[str] = (),
) -> Iterator[Row]:
    """Each row that is not empty, with its cells in the order `required`, `optional`, as trimmed text.

    An optional column that the file lacks reads as empty. With `headerless`, a file with no header and
    just the required columns is read too. Every visible sheet with the header is read. In the columns
    `na_is_empty`, R's bare NA reads as empty. A cell among `verbatim` is not trimmed. Raises `TableError`.
    """
    account = account or Account()
    if is_workbook := data.startswith(SIGNATURES):
        grids = sheet_grids(data, verbatim, account)
    elif max(map(data.rstrip().count, (b"\n", b"\r"))) > MAX_ROWS:  # one line more is for the header
        raise _too_long()
    else:
        grids = text_grids(data, encoding, verbatim, account)
    found = [table for grid in grids if (table := _with_header(grid, required))]
    if not found and headerless:
        found = [table for grid in grids if (table := _without_header(grid, required))][:1]
    if not found:
        raise NoHeader(_why_no_header(grids, required, account))
    if is_workbook:
        read, why = {table.grid.sheet for table in found}, f"it has no header with {', '.join(required)}"
        account.other_sheets |= {grid.sheet: why for grid in grids if grid.top and grid.sheet not in read}
    count = 0
    for table in found if is_workbook else found[:1]:
        for row in _select(table, [*required, *optional], na_is_empty, is_workbook, account):
            count += 1
            if count > MAX_ROWS:
                raise _too_long()
            account.taken += 1
            yield row


def has_header(data: bytes, required: Sequence[str]) -> bool:
    """Whether `read_rows` would find these columns. Of a text, its start is enough to tell by."""
    try:
        is_workbook = data.startswith(SIGNATURES)
        grids = sheet_grids(data, (), Account()) if is_workbook else text_grids(data, "", (), Account())
    except TableError:
        return False
    return any(_with_header(grid, required) for grid in grids)


def first_rows(data: bytes, encoding: str = "") -> list[list[list[str]]]:
    """For whoever does not know the columns: the rows at the top of each sheet, or under each separator."""
    is_workbook = data.startswith(SIGNATURES)
    grids = sheet_grids(data, (), Account()) if is_workbook else text_grids(data, encoding, (), Account())
    return [[cells for _, cells in grid.top if not _is_markdown(cells)] for grid in grids]


def parse_yes_no(text: str) -> bool | None:
    """Yes or no as people and spreadsheets write it. None if the text is neither."""
    word = text.casefold()
    return True if word in _YES else False if word in _NO else None


def parse_whole_number(text: str) -> int | None:
    """A whole number from 0 up, as in 2, 2.0, 2,0 and 2E+00. None for any other text."""
    if not _NUMBER.fullmatch(text):
        return None
    number = Decimal(text.replace(",", "."))
    return int(number) if number == int(number) < 10**9 else None


def _too_long() -> TableError:
    return TableError(f"The table has more than {MAX_ROWS:,} rows, which is the limit.")


def column_names(cells: Sequence[str]) -> list[str]:
    """The names by which `read_rows` knows the columns of this header."""
    return [re.sub(r"[\s_-]+", "_", cell.casefold()) for cell in cells]


def _is_markdown(cells: Sequence[str]) -> bool:
    """A fence around a table that was copied from a page, or the rule under its header."""
    return bool(_FENCE.fullmatch(cells[0]) and not any(cells[1:])) or all(map(_RULE.fullmatch, cells))


def _with_header(grid: Grid, required: Sequence[str]) -> _Found | None:
    for number, cells in grid.top:
        if set(required) <= set(column_names(cells)):
            return _Found(grid, cells, number, chain(grid.top, grid.rest))
    return None


def _without_header(grid: Grid, required: Sequence[str]) -> _Found | None:
    """A first row that names one of the columns is a header with a mistake, not data."""
    top = [cells for _, cells in grid.top if not _is_markdown(cells)]
    widths = [max(index for index, cell in enumerate(cells, 1) if cell) for cells in top]
    if max(widths, default=0) != len(required) or set(column_names(top[0])) & set(required):
        return None
    return _Found(grid, list(required), 0, chain(grid.top, grid.rest))


def _why_no_header(grids: Sequence[Grid], required: Sequence[str], account: Account) -> str:
    rows = [column_names(cells) for grid in grids for _, cells in grid.top]
    hidden = " Hidden sheets are not read." if account.other_sheets else ""
    if not rows:
        return f"The file is empty.{hidden}"
    missing = min(([name for name in required if name not in row] for row in rows), key=len)
    needed = f"The columns needed are {', '.join(required)}."
    return f"No header with the column {', '.join(missing)}. {needed}{hidden}"


def _body(table: _Found, account: Account) -> Iterator[tuple[Place, list[str]]]:
    """The rows below the header that hold data."""
    header, last = column_names(table.header), 0
    for number, cells in table.rows:
        for empty in range(last + 1, number):
            account.pass_over(table.grid.place(empty), "empty")
        last, place, first = number, table.grid.place(number), cells[0]
        if number == table.header_row:
            continue
        if first[:1] in "`~-:" and _is_markdown(cells):
            account.pass_over(place, "Markdown around the table")
        elif number < table.header_row:
            account.pass_over(place, "above the header")
        elif first == UNCLOSED:
            raise TableError(f"Row {place} has a quotation mark that is not closed.")
        elif first.casefold() == header[0] and column_names(cells) == header:  # files joined end to end
            account.pass_over(place, "a repeated header")
        else:
            yield place, cells


def _select(
    table: _Found, wanted: Sequence[str], na_is_empty: Collection[str], is_workbook: bool, account: Account
) -> Iterator[Row]:
    header = column_names(table.header)
    if doubled := [name for name in wanted if header.count(name) > 1]:
        raise TableError(f"The header has the column {doubled[0]} more than once.")
    account.columns += [name for name in wanted if name in header and name not in account.columns]
    width = len(header)
    indexes = [header.index(name) if name in header else -1 for name in wanted]
    pick, padding = itemgetter(*indexes, -1), [""] * (width + 1)
    nullable = [(header.index(name), name) for name in na_is_empty if name in header]
    unnamed = [index for index, name in enumerate(header) if not name]
    filled: set[int] = set()  # the columns with no heading that hold something
    for place, cells in _body(table, account):
        if len(cells) > width and any(cells[width:]):
            if not is_workbook:
                raise TableError(
                    f"Row {place} has more cells than the {width} columns. "
                    "Put quotation marks around text that contains the separator."
                )
            filled.update(index for index, cell in enumerate(cells[width:], width) if cell)
        cells += padding
        if unnamed:
            filled.update(index for index in unnamed if cells[index])
        for index, name in nullable:
            if cells[index] == "NA":
                cells[index] = ""
                account.note(place, f"NA in the column {name} is R's missing value, and was read as empty")
        row = pick(cells)[:-1]
        if table.grid.marked and MARK in "".join(row):
            row = [_unmarked(cells[index], place, index, table.header) for index in indexes]
        if any(row):
            yield place, row
        else:
            account.pass_over(place, "empty in the columns that are read")
    others = [
        f"“{written.replace(MARK, '')}”"
        for written, name in zip(table.header, header, strict=True)
        if name and name not in wanted
    ]
    others += [f"{xl_col_to_name(index)} (no heading)" for index in sorted(filled)]
    account.other_columns = list(dict.fromkeys([*account.other_columns, *others]))


def _unmarked(cell: str, place: Place, index: int, header: Sequence[str]) -> str:
    if error := error_in(cell):
        raise TableError(
            f"Cell {xl_col_to_name(index)}{place}, in the column {header[index]}, holds the spreadsheet's "
            f"error {error}. Correct the cell, or empty it."
        )
    return cell.replace(MARK, "")
