"""The map, or a part of it, as an SVG picture."""

from collections.abc import Iterator

import numpy as np

from groundwork.charts import svg
from groundwork.wording import shortened
from similarity.map.colouring import UNKNOWN, Colouring
from similarity.map.shown import NONE

_SIDE, _MARGIN, _MOST_NAMED, _MOST_LABELS = 900, 12, 24, 60
_LEFT_OUT = "#e6e1d6"
_LARGE_DOT = 3  # from this radius on, single dots matter, and a label moves aside for them
_ASIDE = sorted(range(-60, 65, 4), key=abs)


def map_picture(
    title: str, points: np.ndarray, colouring: Colouring, passing: np.ndarray, view: np.ndarray | None = None
) -> str:
    """`view` has the lowest and the highest x and y. Melodies whose rows are not in `passing` are faint."""
    low, high = (points.min(0) - 1, points.max(0) + 1) if view is None else view
    inside = ((low <= points) & (points <= high)).all(1)
    lit = inside & np.isin(np.arange(len(points)), passing)
    scale = _SIDE / (high - low).max()
    pixels = np.column_stack([points[:, 0] - low[0], high[1] - points[:, 1]]) * scale + (_MARGIN, svg.TOP)
    width, height = (high - low) * scale + (2 * _MARGIN, svg.TOP + _MARGIN)
    radius = float(np.clip(220 / np.sqrt(inside.sum() + 1), 0.8, 5))
    colours = np.array([*colouring.colours, UNKNOWN])[colouring.groups]
    parts = [_dots(pixels[inside & ~lit], radius, _LEFT_OUT)]
    parts += [
        _dots(pixels[lit & (colours == colour)], radius, colour)
        for colour in dict.fromkeys([UNKNOWN, *colouring.colours])
    ]
    counts = np.bincount(colouring.groups[lit] - NONE, minlength=len(colouring.names) + 1)
    groups = np.flatnonzero(counts[1:])
    if len(colouring.labelled):
        groups = groups[np.argsort(-counts[1:][groups], kind="stable")]
        named = [group for group in groups[: 10 * _MOST_LABELS] if inside[colouring.labelled[group]]]
        wanted = [(colouring.names[g], *pixels[colouring.labelled[g]]) for g in named]
        parts += _labels(wanted, pixels[lit & (radius >= _LARGE_DOT)], radius, width, height)
    entries = [(colouring.names[g], colouring.colours[g], counts[g + 1]) for g in groups[:_MOST_NAMED]]
    entries += [(colouring.unknown, UNKNOWN, counts[0])] if counts[0] else []
    names, y = [f"{name[:100]} ({count:,})" for name, _, count in entries], float(svg.TOP)
    for name, (_, colour, _) in zip(names, entries, strict=True):
        middle, y = y + svg.height_for(name) / 2, y + svg.height_for(name)
        parts += [
            _dots(np.array([[width + 8, middle]]), 5, colour),
            svg.label(width + 20, middle, name, "start"),
        ]
    if len(groups) > _MOST_NAMED:
        names.append(f"and {len(groups) - _MOST_NAMED:,} smaller norms")
        parts.append(svg.text(width + 20, y + svg.ROW / 2, names[-1], fill=svg.MUTED))
    return svg.document(title, width + 20 + svg.room_for(names), max(height, y + svg.ROW), parts)


def _dots(pixels: np.ndarray, radius: float, colour: str) -> str:
    circles = "".join(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}"/>' for x, y in pixels.tolist())
    if colour == UNKNOWN:
        return svg.element("g", circles, fill="none", stroke=colour, stroke_width=min(radius / 2, 1.2))
    return svg.element("g", circles, fill=colour)


def _labels(
    wanted: list[tuple[str, float, float]], dots: np.ndarray, radius: float, width: float, height: float
) -> Iterator[str]:
    """In their order, clear of `dots` if there is room. One that would touch an earlier one is left out."""
    taken: list[tuple[float, float, float]] = []
    for whole, centre, middle in wanted:
        name = shortened(whole, 28)
        half = svg.room_for([name]) / 2
        x = min(max(centre, half), width - half)
        heights = dots[abs(dots[:, 0] - x) < half + radius, 1]
        tried = (middle + by for by in _ASIDE if svg.TOP <= middle + by <= height)
        y = next((y for y in tried if (abs(heights - y + 14.5) >= 8 + radius).all()), middle)
        if len(taken) < _MOST_LABELS and all(abs(x - a) > half + h or abs(y - b) > 24 for a, b, h in taken):
            taken.append((x, y, half))
            plate = {"x": x - half + 5, "y": y - 22, "width": 2 * half - 10, "height": 15}
            yield svg.element("rect", "", **plate, fill="#fff", fill_opacity=0.8)
            yield svg.text(x, y - 15, name, "middle")
