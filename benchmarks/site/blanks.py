"""The requests by which a browser has a page's blank staves drawn, as static/js/melodies/awaited.js does."""

import re
from collections import defaultdict

from benchmarks.site.visits import Visit

_BLANK = re.compile(r'data-awaited="(/staves/)\?(line=(\d+_-?\d+)_[^"]+)"')


def visits_for_blanks(visit: Visit, page: bytes) -> list[Visit]:
    """They keep the page's name, so that the same person makes them."""
    lines = defaultdict(list)
    for path, line, score in _BLANK.findall(page.decode(errors="ignore")):
        lines[path, score].append(line)
    return [Visit(visit.name, f"{path}?{'&'.join(some)}") for (path, _), some in lines.items()]
