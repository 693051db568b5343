"""A catalogue: a table with a column of melody ids, and any other columns under any names."""

import re
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from corpus.notation.reading import READERS, tidy_id
from groundwork.tables.account import Account, Place
from groundwork.tables.errors import NoHeader, TableError
from groundwork.tables.grids import MARK
from groundwork.tables.reading import column_names, first_rows, read_rows

MAX_COLUMNS = 250
MAX_CELLS = 20_000_000
_ID_HEADING = re.compile(
    r"((melody|tune|song|file)_?)?(id|name)|melody|tune|song|file|identifier|signatu+re?"
)
_LEADING_ZEROS = re.compile(r"(?<!\d)0+(?=\d)")


class Catalogue(NamedTuple):
    headings: list[str]  # as written
    places: list[Place]
    columns: list[list[str]]


class IdFinder:
    """Finds the melody that a cell means. `id_of` gives the site's id for an id as a file writes it."""

    def __init__(self, ids: Collection[str], id_of: Callable[[str], str] = str) -> None:
        self.ids, self._id_of = ids, id_of

    def exactly(self, cell: str) -> str | None:
        return melody_id if cell and (melody_id := self._id_of(cell)) in self.ids else None

    def __call__(self, cell: str) -> str | None:
        """Also as a file's name, in another letter case, or without the zeros that a spreadsheet drops."""
        if not cell or (melody_id := self.exactly(cell)):
            return melody_id if cell else None
        name = cell.replace("\\", "/").rpartition("/")[2]
        stem, dot, extension = name.rpartition(".")
        if dot + extension.lower() not in READERS:
            stem = cell
        return self.exactly(stem) or self._by_loose_id.get(_loose(self._id_of(stem)))

    @cached_property
    def _by_loose_id(self) -> dict[str, str | None]:
        """None where it could mean several."""
        found: dict[str, str | None] = {}
        for melody_id in self.ids:
            key = _loose(melody_id)
            found[key] = None if key in found else melody_id
        return found


def read_catalogue(data: bytes, find: IdFinder, encoding: str, account: Account) -> Catalogue:
    """Every column that has a heading. Raises `TableError`."""
    headings = _header(first_rows(data, encoding), find)
    if len(headings) > MAX_COLUMNS:
        raise TableError(f"The table has more than {MAX_COLUMNS} columns, which is the limit.")
    names = column_names(headings)
    catalogue = Catalogue(headings, [], [[] for _ in headings])
    shared: dict[str, str] = {}  # most values are repeated, and are then in memory once
    for place, cells in read_rows(data, names, encoding=encoding, account=account, na_is_empty=names):
        catalogue.places.append(place)
        if len(catalogue.places) * len(names) > MAX_CELLS:
            raise TableError(f"The table has more than {MAX_CELLS:,} cells, which is the limit.")
        for column, cell in zip(catalogue.columns, cells, strict=True):
            column.append(shared.setdefault(cell, cell))
    return catalogue


def id_column(catalogue: Catalogue, find: IdFinder, among: Sequence[int]) -> int | None:
    """The column `melody`, or else the one that names the most melodies. None if no column names any."""
    names = column_names(catalogue.headings)
    for index in among:
        if names[index] == "melody" and any(map(find, catalogue.columns[index])):
            return index

    def merit(index: int) -> tuple[int, int, bool]:
        cells = set(catalogue.columns[index])
        exact, loose = ({*map(way, cells)} - {None} for way in (find.exactly, find))
        return len(loose), len(exact), is_id_heading(names[index])

    merits = {index: merit(index) for index in among}
    return max((index for index in among if merits[index][0]), key=merits.__getitem__, default=None)


def is_id_heading(cell: str) -> bool:
    return _ID_HEADING.fullmatch(column_names([cell])[0]) is not None


def has_headings(data: bytes, encoding: str, find: IdFinder) -> bool:
    """Whether a table of two columns starts with headings, and not with a melody and its norm."""
    for top in first_rows(data, encoding):
        rows = [row for row in top if len(row) > 1 and row[0] and row[1]]
        above = list(takewhile(lambda row: not find(row[0]), rows))
        values = {row[1] for row in rows[len(above) :]}
        for first, second, *_ in above:
            if is_id_heading(first) or (values and second not in values and not _has_digit(first)):
                return True
    return False


def _header(tops: Sequence[list[list[str]]], find: IdFinder) -> list[str]:
    """The fullest row above the first that names a melody, under the separator that finds most melodies."""

    def merit(row: list[str]) -> tuple[bool, int, int]:
        filled = list(filter(None, row))
        return len(filled) > 1 and any(map(is_id_heading, filled)), len(filled), -sum(map(_has_digit, filled))

    def header_of(rows: list[list[str]]) -> list[str]:
        first = next((index for index, row in enumerate(rows) if any(map(find, row))), len(rows))
        return max(rows[:first] or [row for row in rows[:1] if merit(row)[0]], key=merit, default=[])

    def rank(rows: list[list[str]]) -> tuple[int, tuple[bool, int, int]]:
        return sum(any(map(find, row)) for row in rows), merit(header_of(rows))

    rows = max(tops, key=rank, default=[])
    if not rows:
        raise NoHeader("The file is empty.")
    headings = [cell for cell in header_of(rows) if cell and not cell.startswith(MARK)]
    if len(headings) < 2:
        raise NoHeader("A catalogue needs a row of headings: one above the ids, and one above each field.")
    return headings


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _loose(melody_id: str) -> str:
    return _LEADING_ZEROS.sub("", tidy_id(melody_id).casefold())
