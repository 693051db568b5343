"""Whose material a download holds, in the way that each kind of file can say it.

A CSV has no place for that, so it comes with its credits only inside a zip.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from io import BytesIO
from textwrap import wrap
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree

from groundwork.tables.table import Cell, Table

CREDITS_FILE = "CREDITS.txt"
_SVG = "{http://www.w3.org/2000/svg}"
_SIZE, _LINE, _LETTER, _MARGIN = 10, 13, 5.8, 12  # of the text under a figure, in pixels


class Creditor(NamedTuple):
    """What an app knows of the things that downloads are about."""

    columns: Collection[str]  # of tables, that hold the ids of such things
    credits: Callable[[Collection[str] | None], list[str]]  # a paragraph each, for these ids or for all
    url_name: str  # where the API lists them


creditors: set[Creditor] = set()


def credits_for(ids: Collection[str] | None = None) -> list[str]:
    return sorted(credit for creditor in creditors for credit in creditor.credits(ids))


def credited_table(table: Table, ids: Collection[str] | None = None) -> Table:
    """Once its rows have been read, its notes end with the credits for what they name.

    A table that names nothing, such as one of averages, gets those for `ids`.
    """
    if not (credits := credits_for(ids)):
        return table
    naming = {column for creditor in creditors for column in creditor.columns}
    places = [place for place, column in enumerate(table.columns) if column in naming]
    notes = list(table.notes)

    def rows() -> Iterator[Sequence[Cell]]:
        named: set[Cell] = set()
        for row in table.rows:
            named.update([row[place] for place in places])
            yield row
        notes.extend(credits_for([str(cell) for cell in named]) if places else credits)

    return replace(table, rows=rows(), notes=notes)


def credits_text(paragraphs: Iterable[str]) -> bytes:
    return "".join(f"{paragraph}\n\n" for paragraph in paragraphs).encode()


class _Pipe(BytesIO):
    """It cannot seek, so a zip is written to it straight through, and can be taken out as it grows."""

    def tell(self) -> int:
        raise OSError

    def take(self) -> bytes:
        written = self.getvalue()
        self.truncate(self.seek(0))
        return written


def zip_with_credits(
    name: str, pieces: Iterable[bytes], credits: Sequence[str], level: int | None = None
) -> Iterator[bytes]:
    """One file, exactly as it is. `credits` is read after `pieces`. At `level` 0 nothing is compressed."""
    with ZipFile(pipe := _Pipe(), "w", ZIP_DEFLATED, compresslevel=level) as archive:
        with archive.open(name, "w", force_zip64=True) as member:
            for piece in pieces:
                member.write(piece)
                yield from filter(None, [pipe.take()])
        with archive.open(CREDITS_FILE, "w") as member:
            member.write(credits_text(credits))
    yield pipe.take()


def credited_svg(svg: str, ids: Collection[str] | None = None) -> str:
    """A figure of particular things shows their credits at its foot. Any other has them as its metadata."""
    if not (credits := credits_for(ids)):
        return svg
    figure = etree.fromstring(svg)
    etree.SubElement(figure, f"{_SVG}metadata").text = "\n".join(credits)
    if ids is not None:
        left, top, width, height = map(float, figure.attrib["viewBox"].split())
        room = max(int((width - 2 * _MARGIN) / _LETTER), 20)
        for line in (line for credit in credits for line in wrap(credit, room, break_on_hyphens=False)):
            height += _LINE
            place = {"x": f"{left + _MARGIN:g}", "y": f"{top + height - 4:g}", "font-size": str(_SIZE)}
            etree.SubElement(figure, f"{_SVG}text", place).text = line
        figure.attrib.update({"viewBox": f"{left:g} {top:g} {width:g} {height:g}", "height": f"{height:g}"})
    return etree.tostring(figure, encoding="unicode")
