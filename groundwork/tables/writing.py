"""A `Table` as CSV, Excel or LaTeX. CSV and Excel keep every digit; a missing value is an empty cell."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from numbers import Integral
from typing import TextIO

from groundwork.tables.formulas import protect
from groundwork.tables.table import Cell, Code, Table, batches
from groundwork.tables.workbook import workbook_pieces

_TO_QUOTE = "\r\0"  # `csv` quotes a cell for the first; the second is in no text, so both can be taken out

# pdfLaTeX knows Latin letters and punctuation, and stops at these.
_MATH = {"−": "-", "′": "'", "≤": r"\leq", "≥": r"\geq", "≈": r"\approx", "√": r"\surd"}
_MATH |= {"♯": r"\sharp", "♭": r"\flat", "♮": r"\natural"}
_GREEK = {"α": "alpha", "κ": "kappa", "ρ": "rho", "τ": "tau", "Σ": "Sigma"}
_SYMBOL = re.compile(rf"\b[{''.join(_GREEK)}]\b")  # not the letters of a Greek word
_LATEX = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        **{sign: f"{{{sign}}}" for sign in "[]*"},  # a row that starts so would be read as an option of \\
        **dict.fromkeys(map(chr, [*range(0x20), *range(0x7F, 0xA0)]), " "),
        **dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\ufeff", ""),
        **{sign: f"${command}$" for sign, command in _MATH.items()},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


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


def latex_pieces(table: Table) -> Iterator[bytes]:
    """A `table` environment for the booktabs package. The first rows decide how the columns are aligned."""
    table = table.for_people()

    @lru_cache(10_000, typed=True)
    def escape(cell: Cell) -> str:
        text = re.sub(r"-(?=-)", "-{}", display(cell, table.decimals).translate(_LATEX))
        return _SYMBOL.sub(lambda letter: f"$\\{_GREEK[letter[0]]}$", text)

    def line(cells: Sequence[Cell]) -> str:
        return " & ".join(map(escape, cells)) + r" \\"

    parts = batches(table.rows)
    first = next(parts, [])
    alignment = "".join("r" if numeric else "l" for numeric in numeric_columns(table.columns, first))
    head = [
        r"% Needs \usepackage{booktabs}",
        r"\begin{table}",
        r"\centering",
        *([rf"\caption{{{escape(table.title)}}}"] if table.title else []),
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        line(list(map(heading, table.columns))),
        r"\midrule",
    ]

    def tail() -> Iterator[str]:
        yield from (r"\bottomrule", r"\end{tabular}")
        yield from (rf"\par{{\footnotesize {escape(note)}}}" for note in table.notes)
        yield r"\end{table}"

    body = (list(map(line, batch)) for batch in chain([first], parts))
    for lines in chain([head], body, [tail()]):
        yield "".join(f"{text}\n" for text in lines).encode()


def to_csv(table: Table) -> bytes:
    return b"".join(csv_pieces(table))


WRITERS = {"csv": csv_pieces, "xlsx": workbook_pieces, "tex": latex_pieces}
