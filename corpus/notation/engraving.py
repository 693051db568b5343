"""One SVG staff for each line of a melody. Verovio only ever sees MEI that Tunekin wrote."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import groupby
from threading import Lock
from typing import Any

from lxml import etree
from msgspec.structs import replace

from corpus.notation.errors import NotationError
from corpus.notation.melody import Melody
from corpus.notation.svg import compact
from corpus.notation.verses import with_only_verse
from corpus.notation.writers import layout, mei

_OPTIONS = {
    "inputFrom": "mei",
    "header": "none",
    "footer": "none",
    "adjustPageHeight": True,
    "adjustPageWidth": True,
    "noJustification": True,
    "expandNever": True,
    "pageMarginTop": 4,
    "pageMarginBottom": 4,
    "pageMarginLeft": 0,
    "pageMarginRight": 4,
    "spacingStaff": 0,
    "spacingDurDetection": True,
    "staffLineWidth": 0.2,
    "measureMinWidth": 4,
    "lyricSize": 3.8,
    "lyricWordSpace": 1.5,
    "lyricNoStartHyphen": True,
    "svgFormatRaw": True,
    "svgRemoveXlink": True,
    "smuflTextFont": "none",
    "mmOutput": True,  # leaves out each page's style sheet, which takes as long to make as its notes
}
_engraving = Lock()


@cache
def _toolkit() -> Any:
    """One for the process, since making it means reading its fonts."""
    import verovio

    verovio.enableLog(verovio.LOG_OFF)
    verovio.setDefaultResourcePath(str(files("verovio") / "data"))  # it is kept for each thread
    return verovio.toolkit()


def engrave_lines(melody: Melody, known: Mapping[int, str] = {}) -> list[str]:
    """Staves at one scale, in `currentColor`, that can be inlined in a page any number of times.

    Each sounding note, and each note tied to it, is a group with class `note` and its index in `data-note`.
    The lines in `known`, counted from 1, are not drawn again.
    """
    starts = mei.page_starts(melody)
    count = len(starts)
    document = mei.document(replace(with_only_verse(melody, 0), title="", metadata=()), paged=True)
    text = etree.tostring(document, encoding="unicode")
    notes = {
        f"e{index}": bisect_right(melody.notes.event, index) - 1
        for index, event in enumerate(melody.events)
        if event.pitch and not event.grace
    }
    lines = groupby(range(1, count + 1), lambda page: bisect_right(melody.line_starts, starts[page - 1]))
    with _engraving:
        toolkit = _toolkit()
        toolkit.setOptions(_OPTIONS | {"breaks": "encoded" if count > 1 else "none"})
        if not toolkit.loadData(text) or toolkit.getPageCount() != count:
            raise NotationError("The melody could not be engraved.")
        return [
            known.get(n) or compact(map(toolkit.renderToSVG, pages), notes, f"Notation of line {n}")
            for n, pages in lines
        ]


def lines_left_alone(before: Melody, staves: Sequence[str], after: Melody) -> dict[int, str]:
    """Of the staves of `before`, those that also show `after`, with their notes numbered anew."""

    def renumbered(staff: str, by: int) -> str:
        return re.sub(r'(?<=<g class="note" data-note=")\d+', lambda note: str(int(note[0]) + by), staff)

    lines = enumerate(zip(_looks(before), _looks(after), staves, strict=False), 1)
    return {n: renumbered(staff, now - was) for n, ((was, old), (now, new), staff) in lines if old == new}


def _looks(melody: Melody) -> Iterator[tuple[int, object]]:
    """Each line's first sounding note, and what it is drawn from: its music, and all that reaches into it."""
    bar_starts, words = [bar.start for bar in melody.bars], layout.directions(melody)
    curves = [*layout.ties(melody).items(), *layout.slurs(melody)]
    crossed = {
        line
        for first, last in curves
        for line in range(*(bisect_right(melody.line_starts, end) for end in (first, last)))
    }
    whole = layout.needs_bass_clef(melody), len(melody.line_starts)
    for number, (start, stop) in enumerate(melody.line_spans, 1):
        first, last = bisect_right(bar_starts, start) - 1, bisect_left(bar_starts, stop)
        edges = [*bar_starts[last : last + 1], len(melody.events)]
        music = melody.events[bar_starts[first] : edges[0]], start - bar_starts[first], stop - start
        around = [replace(bar, start=0) for bar in melody.bars[max(first - 1, 0) : last + 1]]
        bars = [at - start for at in bar_starts[first:last]], around
        look = whole, music, bars, [words.get(index) for index in range(start, stop)]
        # A slur or tie to another line depends on both its ends.
        yield bisect_left(melody.notes.event, start), object() if {number - 1, number} & crossed else look
