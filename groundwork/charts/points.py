"""Charts of points."""

from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

from groundwork.charts import svg


class Estimate(NamedTuple):
    label: str
    value: float | None
    low: float | None = None
    high: float | None = None


def dots_and_intervals(
    title: str, estimates: Sequence[Estimate], x_label: str = "", include: Sequence[float] = (0,)
) -> str:
    """A row for each estimate: a dot, on a line if it has an interval. The axis reaches `include`."""
    labels, left, middles, bottom = svg.named_rows([estimate.label for estimate in estimates], svg.TOP)
    scale = svg.Scale.covering(
        [*include, *(x for estimate in estimates for x in estimate[1:])], left, svg.NARROW - 18
    )
    parts = [svg.x_axis(scale, svg.TOP, bottom, x_label), labels]
    for y, (name, value, low, high) in zip(middles, estimates, strict=True):
        below = y + svg.ROW / 2  # a rule there keeps the dot with its own name
        parts.append(svg.element("line", x1=left, x2=scale.end, y1=below, y2=below, stroke=svg.RULE))
        if not svg.known(value):
            parts.append(svg.text(left + 6, y, "undefined", fill=svg.MUTED, font_style="italic"))
            continue
        tip = f"{name}: {value:.3g}"
        if svg.known(low) and svg.known(high):
            tip += f" ({low:.3g} to {high:.3g})"
            x1, x2 = scale(low), scale(high)
            parts.append(svg.element("line", x1=x1, x2=x2, y1=y, y2=y, stroke=svg.ACCENT, stroke_width=2))
        parts.append(svg.element("circle", svg.tooltip(tip), cx=scale(value), cy=y, r=4.5, fill=svg.ACCENT))
    return svg.document(title, svg.NARROW, bottom + 42, parts)


def scatter(
    title: str,
    xs: Sequence[float | None],
    ys: Sequence[float | None],
    x_label: str = "",
    y_label: str = "",
    labels: Sequence[str] | None = None,
) -> str:
    """Translucent dots, so that those that coincide show darker. `labels` appear under the pointer."""
    across, up = svg.Scale.covering(xs, 60, 480), svg.Scale.covering(ys, 300, svg.TOP)
    dots = "".join(
        svg.element("circle", name and svg.tooltip(name), cx=across(x), cy=up(y), r=3.5)
        for x, y, name in zip(xs, ys, repeat("") if labels is None else labels, strict=False)
        if svg.known(x) and svg.known(y)
    )
    parts = [
        svg.x_axis(across, up.end, up.start, x_label),
        svg.y_axis(up, across.start, across.end, y_label),
        svg.element("g", dots, fill=svg.ACCENT, fill_opacity="0.35"),
    ]
    return svg.document(title, across.end + 18, up.start + 42, parts)
