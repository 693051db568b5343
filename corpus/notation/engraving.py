"""One SVG staff for each line of a melody. Verovio only ever sees MEI that Tunekin wrote."""

from bisect import bisect_right
from importlib.resources import files
from itertools import groupby

from lxml import etree
from msgspec.structs import replace

from corpus.notation.errors import NotationError
from corpus.notation.melody import Melody
from corpus.notation.svg import compact
from corpus.notation.verses import with_only_verse
from corpus.notation.writers import mei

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
}


def engrave_lines(melody: Melody) -> list[str]:
    """Staves at one scale, in `currentColor`, that can be inlined in a page any number of times.

    Each sounding note, and each note tied to it, is a group with class `note` and its index in `data-note`.
    """
    import verovio

    verovio.enableLog(verovio.LOG_OFF)
    verovio.setDefaultResourcePath(str(files("verovio") / "data"))  # it is kept for each thread
    toolkit = verovio.toolkit()
    starts = mei.page_starts(melody)
    count = len(starts)
    toolkit.setOptions(_OPTIONS | {"breaks": "encoded" if count > 1 else "none"})
    document = mei.document(replace(with_only_verse(melody, 0), title="", metadata=()), paged=True)
    if not toolkit.loadData(etree.tostring(document, encoding="unicode")) or toolkit.getPageCount() != count:
        raise NotationError("The melody could not be engraved.")
    notes = {
        f"e{index}": bisect_right(melody.notes.event, index) - 1
        for index, event in enumerate(melody.events)
        if event.pitch and not event.grace
    }
    lines = groupby(range(1, count + 1), lambda page: bisect_right(melody.line_starts, starts[page - 1]))
    return [compact(map(toolkit.renderToSVG, pages), notes, f"Notation of line {n}") for n, pages in lines]
