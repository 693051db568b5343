"""Verovio's SVG, rewritten to be inlined in a page: no ids, no styles, and only the notes as groups."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from html import escape

from lxml import etree

UNITS_PER_PIXEL = 22.5  # a staff space of 180 units is then a whole number of pixels
FONT = "Times,'Times New Roman','Liberation Serif',serif"  # Verovio spaces lyrics by the widths of Times
NAMESPACE = "http://www.w3.org/2000/svg"
_STRAIGHT = re.compile(r"M(-?\d+) (-?\d+) L(-?\d+) (-?\d+)")
_SHAPE = ("d", "points", "x", "y", "width", "height", "cx", "cy", "rx", "ry", "fill", "stroke-dasharray")


def compact(page: str, notes: Mapping[str, int], label: str) -> str:
    """`notes` gives the index of each sounding note by its id in the MEI."""
    root = etree.fromstring(page.replace(f' xmlns="{NAMESPACE}"', "", 1))
    glyphs = {f"#{glyph.get('id')}": glyph[0].get("d") for glyph in root.iterfind("defs/g")}
    _, _, width, height = map(int, root.find("svg").get("viewBox").split())
    margins = root.find("svg/g")
    left, top = map(int, re.findall(r"\d+", margins.get("transform")))
    return (
        f'<svg xmlns="{NAMESPACE}" viewBox="{-left} {-top} {width} {height}" '
        f'width="{width / UNITS_PER_PIXEL:.1f}" height="{height / UNITS_PER_PIXEL:.1f}" overflow="visible" '
        f'fill="currentColor" font-family="{FONT}" role="img" aria-label="{escape(label)}">'
        f"{_drawing(margins, glyphs, notes)}</svg>"
    )


def staff_top(staff: etree._Element) -> float:
    """How many pixels below its upper edge a compacted staff has its top line, which is drawn first."""
    return (int(staff[0].get("d").split()[1]) - int(staff.get("viewBox").split()[1])) / UNITS_PER_PIXEL


def _drawing(group: etree._Element, glyphs: Mapping[str, str], notes: Mapping[str, int]) -> str:
    parts = []
    rules = defaultdict(list)  # straight lines by their thickness, to be drawn as one path
    for element in _leaves(group, notes):
        if element.tag == "g":
            drawing = _drawing(element, glyphs, notes)
            parts.append(f'<g class="note" data-note="{notes[element.get("id")]}">{drawing}</g>')
        elif element.tag == "use":
            x, y, across, down = re.findall(r"-?[\d.]+", element.get("transform"))
            outline = glyphs[element.get("href")]
            parts.append(f'<path transform="matrix({across} 0 0 -{down} {x} {y})" d="{outline}"/>')
        elif element.tag == "text":
            parts.append(_text(element))
        elif (rule := _STRAIGHT.fullmatch(element.get("d", ""))) and not element.get("stroke-dasharray"):
            rules[element.get("stroke-width")].append("M{} {} {} {}".format(*rule.groups()))
        else:
            shape = "".join(f' {name}="{element.get(name)}"' for name in _SHAPE if element.get(name))
            parts.append(f"<{element.tag}{shape}{_stroke(element.get('stroke-width'))}/>")
    lines = [f'<path d="{"".join(moves)}"{_stroke(thickness)}/>' for thickness, moves in rules.items()]
    return "".join(lines + parts)


def _leaves(group: etree._Element, notes: Mapping[str, int]) -> Iterator[etree._Element]:
    for element in group:
        if element.tag != "g" or element.get("id") in notes:
            yield element
        elif "placeholder" not in element.get("class", ""):
            yield from _leaves(element, notes)


def _stroke(thickness: str | None) -> str:
    return f' stroke="currentColor" stroke-width="{thickness}"' if thickness else ""


def _text(element: etree._Element) -> str:
    sizes = [span.get("font-size") for span in element.iter("tspan") if span.get("font-size")] or ["0"]
    place = "".join(
        f' {name}="{element.get(name)}"' for name in ("x", "y", "text-anchor") if element.get(name)
    )
    words = escape("".join(element.itertext()), quote=False)
    return f'<text{place} font-size="{sizes[0].removesuffix("px")}">{words}</text>'
