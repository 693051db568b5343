"""A `Table` as CSV, Excel or LaTeX. CSV and Excel keep every digit; a missing value is an empty cell."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import chain, islice
from numbers import Integral
from typing import TextIO

from corpus.tabular.formulas import protect
from corpus.tabular.table import Cell, Table

EXCEL_ROWS = 1_048_576
_LATEX = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        **{sign: f"{{{sign}}}" for sign in "[]*"},  # a row that starts so would be read as an option of \\
        **dict.fromkeys("\r\n", " "),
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


def numeric_columns(columns: Sequence[str], rows: Sequence[Sequence[Cell]]) -> list[bool]:
    """Which columns hold no text, and so are set flush right."""
    return [not any(isinstance(row[index], str) for row in rows) for index in range(len(columns))]


class _UnixLines:
    """`csv` quotes a carriage return in a cell only if lines end in one, so it writes CRLF and this trims."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream

    def write(self, line: str) -> None:
        self.stream.write(line[:-2] + "\n")


def write_csv(table: Table, stream: TextIO) -> None:
    """Writes row by row, so the rows can come from a generator."""
    csv.writer(_UnixLines(stream)).writerows(
        [protect(cell) if isinstance(cell, str) else cell if cell == cell else None for cell in row]
        for row in chain([table.columns], table.rows)
    )


def to_csv(table: Table) -> bytes:
    stream = io.StringIO()
    write_csv(table, stream)
    return stream.getvalue().encode()


def to_xlsx(table: Table) -> bytes:
    """Rows past Excel's limit continue on further sheets. The notes get a sheet of their own."""
    from xlsxwriter import Workbook

    output = io.BytesIO()
    with Workbook(output, {"constant_memory": True, "use_zip64": True}) as book:
        # A fixed date makes the same table the same bytes.
        book.set_properties({"title": table.title, "created": datetime(2000, 1, 1)})
        bold, text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
        decimal = book.add_format({"num_format": f"{0:.{table.decimals}f}"})

        def add_sheet(name: str, columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            for index, column in enumerate(columns):
                sheet.set_column(index, index, max(14, len(column) + 2))
                sheet.write_string(0, index, column, bold)
            for number, row in enumerate(rows, 1):
                for index, cell in enumerate(row):
                    if cell is None or cell != cell or cell == "":
                        continue
                    if isinstance(cell, str) or math.isinf(cell):
                        sheet.write_string(number, index, str(cell), text)
                    else:
                        sheet.write_number(
                            number, index, cell, None if isinstance(cell, Integral) else decimal
                        )

        rows = iter(table.rows)
        add_sheet("Table", table.columns, islice(rows, EXCEL_ROWS - 1))
        for part, first in enumerate(rows, 2):
            add_sheet(f"Table {part}", table.columns, chain([first], islice(rows, EXCEL_ROWS - 2)))
        if table.notes:
            add_sheet("Notes", [table.title or "Notes"], [[note] for note in table.notes])
    return output.getvalue()


def to_latex(table: Table) -> bytes:
    """A `table` environment for the booktabs package."""

    def escape(text: str) -> str:
        return re.sub(r"-(?=-)", "-{}", text.translate(_LATEX))

    def line(cells: Sequence[Cell]) -> str:
        return " & ".join(escape(display(cell, table.decimals)) for cell in cells) + r" \\"

    rows = list(table.rows)
    alignment = "".join("r" if numeric else "l" for numeric in numeric_columns(table.columns, rows))
    lines = [
        r"% Needs \usepackage{booktabs}",
        r"\begin{table}",
        r"\centering",
        *([rf"\caption{{{escape(table.title)}}}"] if table.title else []),
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        line(table.columns),
        r"\midrule",
        *map(line, rows),
        r"\bottomrule",
        r"\end{tabular}",
        *(rf"\par{{\footnotesize {escape(note)}}}" for note in table.notes),
        r"\end{table}",
    ]
    return "".join(f"{text}\n" for text in lines).encode()


WRITERS = {"csv": to_csv, "xlsx": to_xlsx, "tex": to_latex}
