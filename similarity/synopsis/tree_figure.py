"""A tree as a drawing, with its root on the left. Lengths are in pixels."""

from collections.abc import Iterator, Mapping
from itertools import accumulate

from groundwork.charts import svg
from groundwork.wording import shortened
from similarity.synopsis.figure import FONTS, PAGE, WIDTH, sheet, text_width
from similarity.synopsis.tree import CAUTION, Tree

WELL_SUPPORTED = 50  # per cent
_ROW, _LINE, _LEFT, _LETTER, _HEADING, _AXIS = 20, 13, 24, 7.4, 64, 36
_SUPPORT = f"Numbers are bootstrap support in per cent. Groups below {WELL_SUPPORTED} are dotted."


def draw_tree(
    tree: Tree, labels: Mapping[str, str] = {}, title: str = "", branches: float = 300, fonts: str = FONTS
) -> str:
    """`branches` is their width. With a `title`, it also says how it is to be read.

    Without one it is for a narrow column, and a long name takes several lines.
    """
    return _Drawing(tree, labels, title, branches).sheet(range(len(tree.ids)), fonts)


def tree_pages(tree: Tree, labels: Mapping[str, str], title: str) -> list[str]:
    """For `to_pdf`. The branches run on from each page to the next."""
    drawing, leaves = _Drawing(tree, labels, title, 400), range(len(tree.ids))
    drawing.width = max(drawing.width, 800)
    fitting = int((drawing.width * PAGE / WIDTH - _HEADING - _AXIS) // _ROW)
    return [drawing.sheet(leaves[first : first + fitting], FONTS) for first in leaves[::fitting]]


class _Drawing:
    def __init__(self, tree: Tree, labels: Mapping[str, str], title: str, branches: float) -> None:
        self.tree, self.title, self.distances = tree, title, tree.distances()
        order = tree.leaves()[-1]
        step = 0.1 if branches > 200 else 0.2
        self.scale = svg.Scale(0, self.distances[-1] or 1, step, _LEFT + branches, _LEFT)
        names = [" · ".join(filter(None, [tree.ids[leaf], labels.get(tree.ids[leaf])])) for leaf in order]
        names = [shortened(name, 120) for name in names]
        self.lines = [[name] if title else svg.lines_of(name) for name in names]
        self.tops = list(accumulate((_ROW + _LINE * (len(lines) - 1) for lines in self.lines), initial=0))
        self.heights = {leaf: (self.tops[n] + self.tops[n + 1]) / 2 for n, leaf in enumerate(order)}
        for node, group in enumerate(tree.groups, len(order)):
            self.heights[node] = (self.heights[group.children[0]] + self.heights[group.children[-1]]) / 2
        longest = max(text_width(line) for lines in self.lines for line in lines)
        self.width = round(self.scale(0) + 10 + _LETTER * max(8, longest))
        if title:
            self.width = max(self.width, 560, min(11 * text_width(title), 2200))

    def sheet(self, rows: range, fonts: str) -> str:
        top, low, high = _HEADING * bool(self.title), self.tops[rows.start], self.tops[rows.stop]
        names = (
            svg.text(self.scale(0) + 5, self.tops[row] + _ROW / 2 + _LINE * n, line, font_size=12)
            for row in rows
            for n, line in enumerate(self.lines[row])
        )
        drawn = "".join([*self._branches(low, high), *names, *self._axis(high + 4)])
        parts = [svg.element("g", drawn, transform=f"translate(0 {top - low})")]
        if self.title:
            parts.append(svg.text(0, 12, self.title, font_size=18, font_weight=700))
            parts += [svg.text(0, y, words, fill=svg.MUTED) for y, words in ((32, CAUTION), (48, _SUPPORT))]
        return sheet(self.title or "Tree of the variants", self.width, top + high - low + _AXIS, parts, fonts)

    def _branches(self, low: float, high: float) -> Iterator[str]:
        """What lies between these heights."""
        tree, heights, scale = self.tree, self.heights, self.scale
        supports = [None] * len(tree.ids) + [group.support for group in tree.groups]
        strong, weak, numbers = [], list[str](), []
        for group in tree.groups:
            x = scale(group.distance)
            first, last = max(heights[group.children[0]], low), min(heights[group.children[-1]], high)
            if first < last:
                strong.append(f"M{x:.1f} {first:.1f}V{last:.1f}")
            for child in (child for child in group.children if low <= heights[child] < high):
                y, end, support = heights[child], scale(self.distances[child]), supports[child]
                is_weak = support is not None and support < WELL_SUPPORTED
                (weak if is_weak else strong).append(f"M{x:.1f} {y:.1f}H{end:.1f}")
                if support and not is_weak:
                    numbers.append(svg.text(end - 2, y - 7, str(support), "end", font_size=10))
        yield svg.element("path", d="".join(strong), fill="none", stroke=svg.INK, stroke_linecap="square")
        yield svg.element("path", d="".join(weak), fill="none", stroke=svg.INK, stroke_dasharray="2 1.5")
        # The white outline keeps a number legible where a branch passes behind it.
        yield svg.element(
            "g", "".join(numbers), fill=svg.ACCENT, stroke="#fff", stroke_width=3, paint_order="stroke"
        )

    def _axis(self, y: float) -> Iterator[str]:
        scale = self.scale
        yield svg.element("path", d=f"M{_LEFT} {y}H{scale(0):g}", stroke=svg.MUTED)
        for tick in (tick for tick in scale.ticks if tick <= scale.high):
            yield svg.element("path", d=f"M{scale(tick):.1f} {y}v4", stroke=svg.MUTED)
            yield svg.text(scale(tick), y + 11, f"{tick:.1f}", "middle", font_size=10, fill=svg.MUTED)
        yield svg.text(scale(0) + 14, y + 11, "distance", font_size=10, fill=svg.MUTED)
