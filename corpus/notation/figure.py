"""A comparison as one SVG for a paper: the reference on the left, the variant on the right."""

from collections.abc import Sequence
from copy import deepcopy

from lxml import etree

from corpus.notation.engraving import engrave_lines
from corpus.notation.melody import Melody
from corpus.notation.svg import FONT, NAMESPACE, staff_top
from corpus.notation.writers.layout import printable

# In pixels. No letter of a title is wider, on average, than _LETTER_WIDTH.
_MARGIN, _NUMBER_WIDTH, _GUTTER, _ROW_GAP, _TITLE_SIZE, _LETTER_WIDTH = 12, 24, 32, 14, 16, 8.5


def comparison_svg(
    reference: Melody,
    variant: Melody,
    pairs: Sequence[tuple[int | None, int | None]],
    titles: tuple[str, str],
) -> str:
    """One row for each pair of a reference line and a variant line, from 0. Either can be None."""
    staves = [[etree.fromstring(svg) for svg in engrave_lines(melody)] for melody in (reference, variant)]
    widths = [
        max(len(title) * _LETTER_WIDTH, *[float(staff.get("width")) for staff in column])
        for title, column in zip(titles, staves, strict=True)
    ]
    lefts = _MARGIN + _NUMBER_WIDTH, _MARGIN + 2 * _NUMBER_WIDTH + widths[0] + _GUTTER
    figure = etree.Element(f"{{{NAMESPACE}}}svg", {"font-family": FONT, "color": "black"}, {None: NAMESPACE})
    y: float = _MARGIN + _TITLE_SIZE
    for left, title in zip(lefts, titles, strict=True):
        _text(figure, printable(title), left, y, {"font-size": str(_TITLE_SIZE), "font-weight": "bold"})
    for pair in pairs:
        row = [
            (left, line, column[line])
            for left, line, column in zip(lefts, pair, staves, strict=True)
            if line is not None
        ]
        top_line = y + _ROW_GAP + max((staff_top(staff) for _, _, staff in row), default=0)
        for left, line, staff in row:
            _text(figure, str(line + 1), left - 8, top_line + 20, {"font-size": "13", "text-anchor": "end"})
            top = top_line - staff_top(staff)
            figure.append(deepcopy(staff))
            figure[-1].attrib.update({"x": f"{left:.1f}", "y": f"{top:.1f}"})
            y = max(y, top + float(staff.get("height")))
    width, height = f"{lefts[1] + widths[1] + _MARGIN:.0f}", f"{y + _MARGIN:.0f}"
    figure.attrib.update({"viewBox": f"0 0 {width} {height}", "width": width, "height": height})
    return etree.tostring(figure, encoding="unicode")


def _text(figure: etree._Element, text: str, x: float, y: float, font: dict[str, str]) -> None:
    etree.SubElement(figure, f"{{{NAMESPACE}}}text", font, x=f"{x:.1f}", y=f"{y:.1f}").text = text
