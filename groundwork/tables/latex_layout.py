"""Fits a table into the text of an A4 page, as LaTeX's article class has it at 10, 11 or 12 points.

In this order, and only as far as needed: smaller type, headings on several lines, text on several lines,
and the columns in several parts. Lengths are in em.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import zip_longest

from groundwork.tables.latex_text import MAY_BREAK, width

ROOM = {"normalsize": 32.5, "small": 35.2, "footnotesize": 38.6}
GAP = 0.9  # between two columns
_LONGEST_WORD = 9.0  # a longer one may be broken
_LINES_IN_A_ROW = 20  # LaTeX cannot break a page inside a row


@dataclass(frozen=True)
class Column:
    heading: str
    cells: Sequence[str]
    is_numeric: bool

    @cached_property
    def widest_cell(self) -> float:
        return max(map(width, set(self.cells)), default=0)

    @cached_property
    def full_width(self) -> float:
        return max(self.widest_cell, width(self.heading), 1)

    @cached_property
    def least_width(self) -> float:
        """Text is set no narrower than its longest word, and long text gets more."""
        words = {*self.heading.split(), *(word for cell in set(self.cells) for word in cell.split())}
        longest = min(max(map(width, words), default=1), _LONGEST_WORD)
        for_cells = self.widest_cell if self.is_numeric else self.widest_cell / 3
        return max(longest, min(for_cells, 14), min(self.widest_cell, 7), 1)

    def pieces(self, room: float) -> Iterator[list[tuple[str, int]]]:
        """Of each cell, with their heights. Columns repeat their cells, so each is broken only once."""
        if self.widest_cell <= room:
            return ([(cell, 1)] for cell in self.cells)
        return map(cache(partial(_pieces, room=room)), self.cells)


@dataclass(frozen=True)
class Part:
    """Columns that stand side by side."""

    columns: Sequence[Column]
    widths: Sequence[float]

    def rows(self) -> Iterator[tuple[list[str], int]]:
        """Each row's cells and its height in lines. A very tall row continues in the next."""
        cells = [column.pieces(room) for column, room in zip(self.columns, self.widths, strict=True)]
        for row in zip(*cells, strict=True):
            for pieces in zip_longest(*row, fillvalue=("", 1)):
                yield [text for text, _ in pieces], max(height for _, height in pieces)


def lay_out(columns: Sequence[Column], first_row: int) -> tuple[str, list[Part]]:
    """The size of type, and the parts."""
    for size, room in ROOM.items():
        # Smaller type is better than broken lines, so only the smallest breaks cells.
        if _across([max(column.least_width, column.widest_cell) for column in columns]) <= room:
            return size, [_part(columns, room)]
    if _least(columns) <= room:
        return size, [_part(columns, room)]
    naming, rest = _naming_columns(columns, first_row, room)
    groups: list[list[Column]] = [[]]
    for column in rest:
        if _least([*naming, *groups[-1], column]) > room:
            groups.append([])
        groups[-1].append(column)
    return size, [_part([*naming, *group], room) for group in groups]


def lines_of(text: str, room: float) -> list[str]:
    """Lines that end in a space, or in `MAY_BREAK` where a word is too wide to stay whole."""
    lines, used = [""], 0.0
    for word in text.split():
        for piece in [f"{word} "] if width(word) <= room else _broken(word, room):
            size = width(piece.rstrip(f" {MAY_BREAK}"))
            if used + size > room and lines[-1]:
                lines.append("")
                used = 0
            lines[-1] += piece
            used += size + width(" ") * piece.endswith(" ")
    return lines


def _broken(word: str, room: float) -> list[str]:
    """Broken after punctuation if that is enough, and otherwise anywhere."""
    pieces = []
    for stretch in re.findall(r"[^-_/.,]*[-_/.,]+|.+", word):
        pieces.append("")
        used = 0.0
        for letter in stretch:
            if (used := used + width(letter)) > room and pieces[-1]:
                pieces.append("")
                used = width(letter)
            pieces[-1] += letter
    return [*(piece + MAY_BREAK for piece in pieces[:-1]), f"{pieces[-1]} "]


def _pieces(cell: str, room: float) -> list[tuple[str, int]]:
    lines = lines_of(cell, room)
    parts = (lines[start : start + _LINES_IN_A_ROW] for start in range(0, len(lines), _LINES_IN_A_ROW))
    return [("".join(part).rstrip(), len(part)) for part in parts]


def _across(widths: Sequence[float]) -> float:
    return sum(widths) + GAP * (len(widths) - 1)


def _least(columns: Sequence[Column]) -> float:
    return _across([column.least_width for column in columns])


def _part(columns: Sequence[Column], room: float) -> Part:
    """Spare room goes to the cells and then to the headings, first to those that need little."""
    widths = [column.least_width for column in columns]
    for wanted in [column.widest_cell for column in columns], [column.full_width for column in columns]:
        short = sorted((wanted[i] - has, i) for i, has in enumerate(widths) if wanted[i] > has)
        for served, (lacking, index) in enumerate(short):
            share = max(room - _across(widths), 0) / (len(short) - served)
            widths[index] = wanted[index] if lacking <= share else widths[index] + share
    return Part(columns, widths)


def _naming_columns(
    columns: Sequence[Column], first_row: int, room: float
) -> tuple[Sequence[Column], Sequence[Column]]:
    """Those that every part repeats, and the rest. If the first few do not tell rows apart, a number does."""
    count, rows = 1, len(columns[0].cells)
    while _least(columns[:count]) <= 0.65 * room:
        if len(set(zip(*(column.cells for column in columns[:count]), strict=True))) == rows:
            return columns[:count], columns[count:]
        count += 1
    return [Column("Row", [str(first_row + row) for row in range(rows)], True)], columns
