"""Dates as archives write them. A date is a span of days, and a day is the number YYYYMMDD.

`ca. 1850`, `[1850]` and `1850?` are the year 1850: no margin is made up for them.
"""

import re
from calendar import monthrange
from collections.abc import Collection, Iterable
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
_DAY_AND_MONTH = re.compile(r"(?<![\d/.-])(\d\d?)([/.-])(\d\d?)\2\d{4}")
_LONGEST = 60


class Span(NamedTuple):
    """From `low` to `high`, both included."""

    low: float
    high: float


def read_date(text: str, month_first: bool = False) -> Span | None:
    """None if it is no date. `month_first` says how to read 3/4/1935, which could be either."""
    if len(text) > _LONGEST:
        return None
    if ";" in text:
        return _covering([read_date(part, month_first) for part in text.split(";")])
    text = _TIME.sub("", " ".join(text.lower().translate(_PLAIN).split()))
    if century := _CENTURY.fullmatch(text):
        return _years(int(century[1]) * 100 - 100, int(century[1]) * 100 - 1)
    text = _ABOUT.sub("", text).removeprefix("between ").strip()
    if (before := _BEFORE.fullmatch(text)) and (end := _single(before[1], month_first)):
        return Span(FIRST_DAY, end.low - 1)
    if (after := _AFTER.fullmatch(text)) and (start := _single(after[1], month_first)):
        return Span(start.high + 1, LAST_DAY)
    return _single(text, month_first) or _range(text, month_first)


def in_words(span: Span) -> str:
    """As in "12 March 1935", or "1920 to 1925"."""
    low, high = int(span.low), int(span.high)
    if low == FIRST_DAY:
        return f"before {_day_in_words(high + 1, (high + 1) % 10_000 == 101)}"
    if high == LAST_DAY:
        return f"after {_day_in_words(low - 1, (low - 1) % 10_000 == 1231)}"
    are_years = (low % 10_000, high % 10_000) == (101, 1231)
    return " to ".join(dict.fromkeys(_day_in_words(day, are_years) for day in (low, high)))


def _day_in_words(day: int, only_year: bool) -> str:
    month = _MONTHS[day // 100 % 100 - 1].split()[0].capitalize()
    return str(day // 10_000) if only_year else f"{day % 100} {month} {day // 10_000}"


def month_orders(texts: Iterable[str]) -> set[bool]:
    """Has True if some of these dates are like 3/25/1935, and False if some are like 25/3/1935."""
    pairs = [(int(found[1]), int(found[3])) for found in map(_DAY_AND_MONTH.search, texts) if found]
    return {second > 12 for first, second in pairs if max(first, second) > 12}


def ambiguous_date(texts: Collection[str], month_first: bool) -> str | None:
    """A date like 3/4/1935, unless the others bear out the order. With full stops the day is first."""
    if (orders := month_orders(texts)) == {month_first}:
        return None
    found = [(int(m[1]), m[2], int(m[3]), m.string) for m in map(_DAY_AND_MONTH.search, texts) if m]
    either = (text for a, sign, b, text in found if a != b and max(a, b) <= 12 and (orders or sign != "."))
    return next(either, None)


def _covering(spans: list[Span | None]) -> Span | None:
    known = [span for span in spans if span]
    return Span(min(known).low, max(span.high for span in known)) if known == spans else None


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
    if compact := re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text):
        return _days(*map(int, compact.groups()))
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
