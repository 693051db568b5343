"""What is found in a file."""

from typing import NamedTuple

from groundwork.errors import Refused

MOST_PAGES = 1000


class Facts(NamedTuple):
    media_type: str
    seconds: float | None = None  # of a recording
    pages: int | None = None  # of a scan


def scan_facts(media_type: str, pages: int) -> Facts:
    if pages > MOST_PAGES:
        raise Refused(f"It has {pages:,} pages, and the limit is {MOST_PAGES:,}. Split it.")
    return Facts(media_type, pages=pages)


def as_clock(seconds: float) -> str:
    """As in 3:07, or 1:02:03."""
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"
