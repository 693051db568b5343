"""A `Table` as LaTeX: one floating table if it fits a page, and otherwise tables that break over pages."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice

from groundwork.tables.cells import display, heading, numeric_columns
from groundwork.tables.latex_layout import GAP, ROOM, Column, Part, lay_out, lines_of
from groundwork.tables.latex_text import MAY_BREAK, definitions_for, escape, escape_in_latin, printable
from groundwork.tables.table import Cell, Table, batches

_LINES_ON_A_PAGE = 34
_ROWS_AT_ONCE = 1000
_escape = lru_cache(10_000)(escape)


def latex_pieces(table: Table) -> Iterator[bytes]:
    """Each thousand rows are laid out on their own, so a long table is never held whole."""
    table = table.for_people()
    notes = [_paragraph(note) for note in table.notes]
    rest = batches(table.rows, _ROWS_AT_ONCE)
    size, parts = _lay_out(table, next(rest, []), 0)
    texts = [table.title, *table.notes]
    height = sum(len(lines_of(text, ROOM["normalsize"])) for text in texts) + sum(map(_height, parts))
    if height <= _LINES_ON_A_PAGE:
        wraps = any("p{" in _alignment(part) for part in parts)
        yield _needs("array,booktabs" if wraps else "booktabs")
        yield _group(r"\begin{table}", _floating(table.title, size, parts, notes), r"\end{table}")
        return
    yield _needs("array,booktabs,longtable")
    later = (_lay_out(table, rows, done * _ROWS_AT_ONCE) for done, rows in enumerate(rest, 1))
    caption = _caption(table.title)
    for size, own in chain([(size, parts)], later):  # noqa: B020
        for part in own:
            yield _group(r"\begingroup", _long(caption, size, part), r"\endgroup")
            caption = ""
    if notes:
        yield _group(r"\begingroup", _notes(notes), r"\endgroup")


def _lay_out(table: Table, rows: Sequence[Sequence[Cell]], done: int) -> tuple[str, list[Part]]:
    def shown(cell: Cell) -> str:
        text = display(cell, table.decimals)
        return printable(text) if isinstance(cell, str) else text.replace("-", "−")

    numeric = numeric_columns(table.columns, rows)
    columns = [
        Column(printable(heading(name)), [shown(row[index]) for row in rows], numeric[index])
        for index, name in enumerate(table.columns)
    ]
    return lay_out(columns, done + 1)


def _height(part: Part) -> int:
    """In lines, counted only as far as it takes to fill a page."""
    rows = islice(part.rows(), _LINES_ON_A_PAGE)
    return 1 + max(map(len, _headings(part))) + sum(lines for _, lines in rows)


def _needs(packages: str) -> bytes:
    return f"% Needs \\usepackage{{{packages}}}\n".encode()


def _group(begin: str, lines: Iterator[str], end: str) -> bytes:
    source = "\n".join(lines)
    return "\n".join([begin, *definitions_for(source), source, end, ""]).encode()


def _floating(title: str, size: str, parts: Sequence[Part], notes: Sequence[str]) -> Iterator[str]:
    yield r"\centering"
    if title:
        yield _caption(title) + r"\smallskip"
    yield _type(size)
    for part in parts:
        yield rf"\begin{{tabular}}{{{_alignment(part)}}}"
        yield from (*_head(part), *_body(part), r"\bottomrule", r"\end{tabular}\par\medskip")
    yield from _notes(notes)


def _long(caption: str, size: str, part: Part) -> Iterator[str]:
    """Only the first part has a caption, if the table has a title. The others continue it."""
    yield _type(size) + r"\setlength{\LTcapwidth}{\linewidth}"
    if not caption:
        yield r"\addtocounter{table}{-1}"  # a longtable takes a number even without a caption
    yield rf"\begin{{longtable}}{{{_alignment(part)}}}"
    # An unprinted row as wide as the cells, so that the headings stand above them after one run of LaTeX.
    yield " & ".join(rf"\rule{{{width:.2f}em}}{{0pt}}" for width in _cell_widths(part)) + r" \kill"
    if caption:
        yield from (caption + r"\\", *_head(part), r"\endfirsthead")
    yield from (*_head(part), r"\endhead", *_body(part), r"\bottomrule", r"\end{longtable}")


def _cell_widths(part: Part) -> list[float]:
    return [min(column.widest_cell, room) for column, room in zip(part.columns, part.widths, strict=True)]


def _type(size: str) -> str:
    return rf"\{size}\setlength{{\tabcolsep}}{{{GAP / 2}em}}"


def _caption(title: str) -> str:
    text = _paragraph(title)
    listed = f"[{escape_in_latin(printable(title))}]" if definitions_for(text) else ""
    return rf"\caption{listed}{{{text}}}" if title else ""


def _notes(notes: Sequence[str]) -> Iterator[str]:
    return (rf"{{\footnotesize\raggedright {note}\par}}" for note in notes)


def _paragraph(text: str) -> str:
    return escape("".join(lines_of(printable(text), ROOM["normalsize"] / 2)).rstrip())


def _alignment(part: Part) -> str:
    def of(column: Column, room: float) -> str:
        if column.widest_cell > room:
            return rf">{{\raggedright\arraybackslash}}p{{{room:.2f}em}}"
        return "r" if column.is_numeric else "l"

    return f"@{{}}{''.join(map(of, part.columns, part.widths))}@{{}}"


def _headings(part: Part) -> list[list[str]]:
    return [
        [line.replace(MAY_BREAK, "").rstrip() for line in lines_of(column.heading, room + 1e-6)]
        for column, room in zip(part.columns, part.widths, strict=True)
    ]


def _head(part: Part) -> list[str]:
    def stacked(column: Column, lines: list[str]) -> str:
        text = r"\\".join(map(escape, lines))
        side = "r" if column.is_numeric else "l"
        return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{text}\end{{tabular}}" if lines[1:] else text

    return [r"\toprule", " & ".join(map(stacked, part.columns, _headings(part))) + r" \\", r"\midrule"]


def _body(part: Part) -> Iterator[str]:
    return (" & ".join(map(_escape, cells)) + r" \\" for cells, _ in part.rows())
