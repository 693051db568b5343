"""Bar charts."""

from collections.abc import Mapping, Sequence
from itertools import cycle

from groundwork.charts import svg


def stacked_shares(
    title: str,
    rows: Sequence[tuple[str, Sequence[float | None]]],
    colours: Mapping[str, str] = svg.VALUE_COLOURS,
) -> str:
    """A bar for each (label, percentages), with a part for each of `colours`: by default 0, 1 and 2."""
    labels, left, middles, bottom = svg.named_rows([name for name, _ in rows], svg.TOP + 16)
    span = svg.NARROW - 4 - left
    margin = max(min(left, left + span - svg.legend_width(colours)), 2)
    parts = [svg.legend(margin, svg.TOP, dict(colours)), labels]
    for middle, (name, shares) in zip(middles, rows, strict=True):
        x, y = left, middle - 9
        for (part, colour), share in zip(colours.items(), shares, strict=True):
            if not svg.known(share) or share <= 0:
                continue
            width = share / 100 * span
            tip = svg.tooltip(f"{name}, {part}: {share:.1f}%")
            parts.append(
                svg.element("rect", tip, x=x, y=y, width=width, height=18, fill=colour, stroke="#fff")
            )
            for words in (f"{part}: {share:.0f}%", part):
                if svg.room_for([words]) - 10 <= width:
                    parts.append(svg.text(x + width / 2, y + 9, words, "middle", fill=svg.ink_on(colour)))
                    break
            x += width
    return svg.document(title, max(svg.NARROW, svg.legend_width(colours)), bottom + 4, parts)


def grouped_bars(
    title: str,
    categories: Sequence[str],
    series: Mapping[str, Sequence[float | None]],
    x_label: str = "",
    y_label: str = "",
) -> str:
    """Upright bars, one for each series in each category. With bins as the categories it is a histogram."""
    left, right, top, bottom = 60, 540, svg.TOP + 20, 250
    scale = svg.Scale.covering([0, *(value for values in series.values() for value in values)], bottom, top)
    colours = dict(zip(series, cycle(svg.SERIES_COLOURS)))
    slot = (right - left) / max(len(categories), 1)
    width = slot * 0.84 / max(len(series), 1)
    parts = [svg.legend(left, svg.TOP, colours), svg.y_axis(scale, left, right, y_label)]
    for order, (name, colour) in enumerate(colours.items()):
        for index, (category, value) in enumerate(zip(categories, series[name], strict=True)):
            if svg.known(value):
                upper, lower = sorted((scale(value), scale(0)))
                x = left + slot * (index + 0.08) + width * order
                tip = svg.tooltip(f"{name}, {category}: {value:.4g}")
                bar = svg.element("rect", tip, x=x, y=upper, width=width, height=lower - upper, fill=colour)
                parts.append(bar)
    room = svg.room_for(categories)
    slanted = room - 12 > slot
    for index, category in enumerate(categories):
        x, y = left + slot * (index + 0.5), bottom + 12
        turn = f"rotate({-45 if slanted else 0} {x:.1f} {y})"
        parts.append(
            svg.label(x, y, category, "end" if slanted else "middle", fill=svg.MUTED, transform=turn)
        )
    foot = bottom + 32 + (room * 0.65 - 10 if slanted else 0)
    parts.append(svg.text((left + right) / 2, foot, x_label, "middle", fill=svg.MUTED))
    return svg.document(title, right + 10, foot + 12, parts)
