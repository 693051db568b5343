"""The values of fields. A value is kept as it was written, and its type says how it is compared."""

import re
from collections.abc import Collection
from enum import StrEnum
from typing import NamedTuple
from unicodedata import normalize

from corpus.fields.dates import Span, ambiguous_date, is_month_first, read_date
from corpus.melodies.words import in_plain_letters
from groundwork.text import storable

_KEY_BYTES = 1600  # with a melody's id, this fits in a row of an index
_UNKNOWN = re.compile(r"[-–—?.'’\s]*")
_NO_NUMBER_OR_DATE = re.compile(
    r"\[?(unknown|undated|nan|null|n/?a|n\.? ?d|s\.? ?[ad]|[oz]\.? ?j|onbekend|unbekannt)\.?]?"
)
_NUMBER = re.compile(r"[-+]?(\d{1,15}([.,]\d{1,20}|\.)?|\.\d{1,20})(e[-+]\d\d?)?")
_THOUSANDS = re.compile(
    r"[-+]?[1-9]\d{0,2}(?P<sign>[,. '])\d{3}((?P=sign)\d{3}){0,4}(?P<rest>(?!(?P=sign))[.,]\d+)?"
)
_EITHER_NUMBER = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
_COUNT_OF_DAYS = re.compile(r"\d{5}")
_YEARS = range(1000, 2101)
_MOST = 0.9  # the share of a column's different values that have to be of a type


class Type(StrEnum):
    TEXT = "text"
    NUMBER = "number"
    DATE = "date"


class TypeChoice(NamedTuple):
    type: Type
    month_first: bool
    label: str


# As pages, commands and the API name them.
TYPES = {
    "text": TypeChoice(Type.TEXT, False, "text"),
    "number": TypeChoice(Type.NUMBER, False, "numbers"),
    "date": TypeChoice(Type.DATE, False, "dates"),
    "date-month-first": TypeChoice(Type.DATE, True, "dates, month first"),
}
EXAMPLES: dict[str, str] = {Type.NUMBER: "12 or 0.5", Type.DATE: "1930, ca. 1850, 12.3.1935 or 1920-1925"}


def tidy_value(text: str) -> str:
    """On one line, without spaces at its ends. A dash or a question mark means unknown, and gives ""."""
    text = " ".join(normalize("NFC", storable(text)).split())
    return "" if _UNKNOWN.fullmatch(text) else text


def value_key(text: str) -> str:
    """Text as it is compared and sorted: without case, accents or apostrophes. C and C♯ stay apart."""
    key = " ".join(in_plain_letters(text).split())
    return key.encode()[:_KEY_BYTES].decode(errors="ignore")


def span_of(text: str, type_: str, month_first: bool = False) -> Span | None:
    """What a number or a date covers. None for text, and for what cannot be read as that type."""
    if type_ == Type.DATE:
        return read_date(text, month_first)
    if type_ == Type.NUMBER and (number := read_number(text)) is not None:
        return Span(number, number)
    return None


def fits(text: str, type_: str) -> bool:
    """Whether it is of that type, or says that it is not known, as `n.d.` does."""
    return type_ == Type.TEXT or not text or _says_unknown(text) or span_of(text, type_) is not None


def read_number(text: str) -> float | None:
    """With a decimal point or comma. A comma before just three digits, as in 1,250, groups thousands."""
    text = " ".join(normalize("NFKC", text).lower().replace("−", "-").split())
    if (grouped := _THOUSANDS.fullmatch(text)) and (grouped["rest"] or text.count(".") != 1):
        text = text.replace(grouped["sign"], "")
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def guess_type(name: str, texts: Collection[str]) -> str:
    """One of `TYPES`, from a field's name and values. Numbers that all look like years are dates."""
    known = [text for text in texts if text and not _says_unknown(text)]
    if not known:
        return "text"
    words = set(re.findall(r"[a-z]+", value_key(name)))
    is_dated = bool(words & {"date", "year", "datum", "jaar", "jahr", "annee"})
    is_counted = bool(words & {"number", "no", "nr", "id", "page", "nummer"})
    numbers = [number for text in known if (number := read_number(text)) is not None]
    are_years = not is_counted and all(number in _YEARS for number in numbers)
    if is_dated or are_years:
        # A spreadsheet's count of days is not read, but as a date the report names it.
        dates = sum(bool(read_date(text) or _COUNT_OF_DAYS.fullmatch(text)) for text in known)
        if dates >= len(known) * (0.5 if is_dated else _MOST):
            return "date-month-first" if is_month_first(known) else "date"
    return "number" if len(numbers) >= len(known) * _MOST else "text"


def ambiguity(texts: Collection[str], type_: str, month_first: bool) -> str:
    """A sentence on a value that could be read in two ways, if the others leave that open."""
    if type_ == Type.NUMBER and (text := next(filter(_EITHER_NUMBER.fullmatch, texts), None)):
        return f"“{text}” is read as {read_number(text):g}. If that is wrong, write it as in 1250 or 1.2500."
    if type_ == Type.DATE and (text := ambiguous_date(texts, month_first)):
        first, other = ("month", "day") if month_first else ("day", "month")
        return f"“{text}” is read with the {first} first. If the {other} comes first, change the type."
    return ""


def _says_unknown(text: str) -> bool:
    return _NO_NUMBER_OR_DATE.fullmatch(text.lower()) is not None
