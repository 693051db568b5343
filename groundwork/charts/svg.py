"""The parts that all charts share. Lengths are in pixels."""

import math
import re
import textwrap
from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple, TypeGuard

INK, MUTED, RULE, ACCENT = "#1c1a17", "#625d54", "#ddd7ca", "#7a2340"
VALUE_COLOURS = {"0": "#d55e00", "1": "#f0c84b", "2": "#0072b2"}
SERIES_COLOURS = (ACCENT, "#a8a08f", "#009e73", "#56b4e9", "#cc79a7", INK)
TOP = 34  # below the title
ROW = 22
NARROW = 420  # a chart this wide fits on a phone
_WIDEST_MARGIN = 170
_LETTER = 7.7
_LINE = 13
_LONGEST_LINE = 36
_TITLE_LETTER, _TITLE_LINE = 8.4, 17


def known(value: float | None) -> TypeGuard[float]:
    return value is not None and math.isfinite(value)


def plain(words: str) -> str:
    """Text as it can stand in XML, which has no way to write control characters."""
    return escape(re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", words))


def element(name: str, content: str = "", **attributes: str | float) -> str:
    written = "".join(f' {key.replace("_", "-")}="{_attribute(value)}"' for key, value in attributes.items())
    return f"<{name}{written}>{content}</{name}>"


def _attribute(value: str | float) -> str:
    return plain(value) if isinstance(value, str) else f"{round(value, 1):.10g}"


def tooltip(words: str) -> str:
    return f"<title>{plain(words)}</title>"


def text(x: float, y: float, words: str, anchor: str = "start", **attributes: str | float) -> str:
    """Text whose vertical middle is at `y`."""
    return element("text", plain(words), x=x, y=y + 4, text_anchor=anchor, **attributes)


def label(x: float, y: float, words: str, anchor: str = "end", **attributes: str | float) -> str:
    """A name, whole, on as many lines as it takes. Their middle is at `y`."""
    lines = lines_of(words)
    first = y - (len(lines) - 1) * _LINE / 2
    return "".join(text(x, first + n * _LINE, line, anchor, **attributes) for n, line in enumerate(lines))


def room_for(labels: Iterable[str]) -> float:
    return max((len(line) for words in labels for line in lines_of(words)), default=0) * _LETTER + 14


def height_for(words: str, least: float = ROW) -> float:
    """Of the row that has this label."""
    return least + (len(lines_of(words)) - 1) * _LINE


class Rows(NamedTuple):
    labels: str
    left: float
    middles: list[float]
    bottom: float


def named_rows(names: Sequence[str], top: float) -> Rows:
    """The rows of a narrow chart. Their names stand to the left if all are short, and otherwise above."""
    beside = room_for(names) <= _WIDEST_MARGIN
    left = room_for(names) if beside else 14
    labels, middles = [], []
    for name in names:
        if beside:
            labels.append(text(left - 8, top + ROW / 2, name, "end"))
        else:
            top += 4
            for line in lines_of(name, int((NARROW - left) / _LETTER)):
                labels.append(text(left, top + _LINE / 2, line))
                top += _LINE
        middles.append(top + ROW / 2)
        top += ROW
    return Rows("".join(labels), left, middles, top)


def lines_of(words: str, longest: int = _LONGEST_LINE) -> list[str]:
    """Broken after a space or an underscore. Only a word that is longer than a line is broken itself."""
    if len(words) <= longest:
        return [words]
    lines = [""]
    for word in re.findall(rf"[^ _]{{1,{longest}}}[ _]?|[ _]", words):
        if lines[-1] and len(lines[-1] + word.rstrip()) > longest:
            lines.append("")
        lines[-1] += word
    return [line.strip() for line in lines]


def ink_on(colour: str) -> str:
    """Black or white, whichever has the higher contrast (WCAG) with this ground."""
    red, green, blue = ((channel / 255) ** 2.2 for channel in bytes.fromhex(colour[1:]))
    return "#000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 else "#fff"


def legend(x: float, y: float, colours: dict[str, str]) -> str:
    parts = []
    for name, colour in colours.items():
        parts += [
            element("rect", x=x, y=y - 6, width=12, height=12, fill=colour),
            label(x + 16, y, name, "start"),
        ]
        x += legend_width([name])
    return "".join(parts)


def legend_width(names: Iterable[str]) -> float:
    return sum(16 + room_for([name]) for name in names)


class Scale(NamedTuple):
    """Maps values from `low` to `high` onto pixels from `start` to `end`."""

    low: float
    high: float
    step: float
    start: float
    end: float

    @classmethod
    def covering(cls, values: Iterable[float | None], start: float, end: float) -> "Scale":
        """A scale with round ends and about five round steps."""
        numbers = [value for value in values if known(value)] or [0]
        low, high = min(numbers), max(numbers)
        if math.isclose(low, high, abs_tol=1e-12):
            high = low + (abs(low) or 1)
        power = 10 ** math.floor(math.log10((high - low) / 6))
        step = next(factor * power for factor in (1, 2, 5, 10, 20) if (high - low) / (factor * power) <= 6)
        return cls(
            math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step, step, start, end
        )

    def __call__(self, value: float) -> float:
        return self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start)

    @property
    def ticks(self) -> list[float]:
        return [n * self.step for n in range(round(self.low / self.step), round(self.high / self.step) + 1)]


def x_axis(scale: Scale, top: float, bottom: float, name: str) -> str:
    return text((scale.start + scale.end) / 2, bottom + 30, name, "middle", fill=MUTED) + "".join(
        element("line", x1=scale(tick), x2=scale(tick), y1=top, y2=bottom, stroke=RULE if tick else MUTED)
        + text(scale(tick), bottom + 12, f"{tick:g}", "middle", fill=MUTED)
        for tick in scale.ticks
    )


def y_axis(scale: Scale, left: float, right: float, name: str) -> str:
    middle = (scale.start + scale.end) / 2
    return text(12, middle, name, "middle", fill=MUTED, transform=f"rotate(-90 12 {middle:g})") + "".join(
        element("line", x1=left, x2=right, y1=scale(tick), y2=scale(tick), stroke=RULE if tick else MUTED)
        + text(left - 6, scale(tick), f"{tick:g}", "end", fill=MUTED)
        for tick in scale.ticks
    )


def document(title: str, width: float, height: float, parts: Sequence[str], role: str = "img") -> str:
    """A long title takes more lines, since a wider drawing would be shown smaller."""
    heading = textwrap.wrap(title, max(int((width - 8) / _TITLE_LETTER), _LONGEST_LINE))
    width = math.ceil(max(width, *(len(line) * _TITLE_LETTER + 8 for line in heading), 0))
    lower = _TITLE_LINE * max(len(heading) - 1, 0)
    height += lower
    lines = (
        text(2, 12 + n * _TITLE_LINE, line, font_weight=600, font_size=13) for n, line in enumerate(heading)
    )
    drawing = element("g", "".join(parts), transform=f"translate(0 {lower})") if lower else "".join(parts)
    return element(
        "svg",
        tooltip(title) + "".join(lines) + drawing,
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=math.ceil(height),
        viewBox=f"0 0 {width} {math.ceil(height)}",
        role=role,
        aria_label=title,
        font_family="system-ui, Helvetica, Arial, sans-serif",
        font_size=12,
        fill=INK,
    )
