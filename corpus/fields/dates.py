"""Dates as archives write them. A date is a span of days, and a day is the number YYYYMMDD.

`ca. 1850`, `[1850]` and `1850?` are the year 1850: no margin is made up for them.
"""

import re
from calendar import monthrange
from typing import NamedTuple

FIRST_DAY, LAST_DAY = 101, 9999_12_31  # the open ends of "before 1900" and "after 1900"

# English, Dutch, German and French, without accents. Three letters or more of a name are enough.
_MONTHS = (
    "january januari januar janvier janner",
    "february februari februar fevrier",
    "march maart mrt marz maerz mars",
    "april avril",
    "may mei mai",
    "june juni juin",
    "july juli juillet",
    "august augustus aout",
    "september septembre",
    "october oktober octobre",
    "november novembre",
    "december dezember decembre",
)
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_PLAIN = str.maketrans("äéû–—−", "aeu---", "[]()?")
_ABOUT = re.compile(r"(?:\b(?:circa|ca|c|about|around|approx|um|rond|omstreeks|vers)(?![a-z])\.?|[~±])\s*")
_BEFORE = re.compile(r"(?:before|voor|vor|avant|ante|<)\s*(.+)")
_AFTER = re.compile(r"(?:after|nach|na|après|post|>)\s*(.+)")
_DECADE = re.compile(r"(\d{3})(?:0'?s|0er|[x-])")
_CENTURY = re.compile(
    r"(\d\d?)(?:st|nd|rd|th|de|ste|e|\.)?[ -]?(?:century|cent|c|eeuw|jahrhundert|jh|siècle)\.?"
)
_SHORT_RANGE = re.compile(r"(\d\d)(\d\d) ?[-/] ?(\d\d)")
_RANGE_SIGN = re.compile(r"\.\.|/-/|[-/]| (?:to|and|or|tot|bis|à) ")
_TIME = re.compile(r"[ t]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:z| ?[ap]m)?$")
_PARTS = re.compile(r"(\d{1,4})(?:st|nd|rd|th|er)?|([a-z]+)|[ .,/-]+|(.)")
_LONGEST = 60


class Span(NamedTuple):
    """From `low` to `high`, both included."""

    low: float
    high: float


def read_date(text: str, month_first: bool = False) -> Span | None:
    """None if it is no date. `month_first` says how to read 3/4/1935, which could be either."""
    if len(text) > _LONGEST:
        return None
    text = _TIME.sub("", " ".join(text.lower().translate(_PLAIN).split()))
    if century := _CENTURY.fullmatch(text):
        return _years(int(century[1]) * 100 - 100, int(century[1]) * 100 - 1)
    text = _ABOUT.sub("", text).removeprefix("between ").strip()
    if (before := _BEFORE.fullmatch(text)) and (end := _single(before[1], month_first)):
        return Span(FIRST_DAY, end.low - 1)
    if (after := _AFTER.fullmatch(text)) and (start := _single(after[1], month_first)):
        return Span(start.high + 1, LAST_DAY)
    return _single(text, month_first) or _range(text, month_first)


def needs_month_first(text: str) -> bool:
    """Whether it is a date like 3/25/1935."""
    found = re.match(r"\D*(\d\d?)[/.-](\d\d?)[/.-]\d{4}", text)
    return found is not None and int(found[1]) <= 12 < int(found[2])


def _range(text: str, month_first: bool) -> Span | None:
    if short := _SHORT_RANGE.fullmatch(text):
        return _years(int(short[1] + short[2]), int(short[1] + short[3]))
    for sign in _RANGE_SIGN.finditer(text):
        start, end = (_single(part, month_first) for part in (text[: sign.start()], text[sign.end() :]))
        if start and end and start.low <= end.high:
            return Span(start.low, end.high)
    return None


def _single(text: str, month_first: bool) -> Span | None:
    text = text.strip()
    if decade := _DECADE.fullmatch(text):
        return _years(int(decade[1]) * 10, int(decade[1]) * 10 + 9)
    numbers, words = [], []
    for digits, word, other in _PARTS.findall(text):
        if other:
            return None
        numbers += [digits] * bool(digits)
        words += [word] * bool(word)
    if re.search(r"\d{5}", text) or not numbers or len(numbers) + len(words) > 3 or len(words) > 1:
        return None
    year_first = len(numbers[0]) == 4
    year, rest = (numbers[0], numbers[1:]) if year_first else (numbers[-1], numbers[:-1])
    if len(year) != 4 or any(len(part) > 2 for part in rest):
        return None
    parts = [int(part) for part in rest]
    if words:
        return _days(int(year), month, *parts) if (month := _month(words[0])) else None
    if len(parts) == 2 and not year_first and (parts[0] > 12 or not (month_first or parts[1] > 12)):
        parts.reverse()
    return _days(int(year), *parts)


def _month(word: str) -> int | None:
    if word in _ROMAN:
        return _ROMAN.index(word) + 1
    found = [n for n, names in enumerate(_MONTHS, 1) if len(word) > 2 and f" {word}" in f" {names}"]
    return found[0] if len(found) == 1 else None


def _days(year: int, month: int = 0, day: int = 0) -> Span | None:
    """A month or a day of 0 is not known, as in 1935-00-00."""
    if not month:
        return None if day else _years(year, year)
    if not year or month > 12 or day > (last := monthrange(year, month)[1]):
        return None
    start = year * 10_000 + month * 100
    return Span(start + (day or 1), start + (day or last))


def _years(first: int, last: int) -> Span | None:
    return Span(first * 10_000 + 101, last * 10_000 + 1231) if 0 < first <= last else None
