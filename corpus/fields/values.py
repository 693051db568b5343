"""The values of fields. A value is kept as it was written, and its type says how it is compared."""

import re
from collections.abc import Collection
from enum import StrEnum
from typing import NamedTuple
from unicodedata import normalize

from corpus.fields.dates import Span, ambiguous_date, month_orders, read_date
from corpus.melodies.words import in_plain_letters
from groundwork.text import tidy_name

_KEY_BYTES = 1600  # with a melody's id, this fits in a row of an index
_UNKNOWN = re.compile(r"[-–—?.'’\s]*")
_NO_NUMBER_OR_DATE = re.compile(
    r"\[?(unknown|undated|nan|null|n/?a|n\.? ?d|s\.? ?[ad]|[oz]\.? ?j|onbekend|unbekannt)\.?]?"
)
_NUMBER = re.compile(r"[-+]?(\d{1,15}([.,]\d{1,20}|\.)?|\.\d{1,20})(e[-+]\d\d?)?")
_THOUSANDS = re.compile(
    r"[-+]?[1-9]\d{0,2}(?P<sign>[,. '])\d{3}((?P=sign)\d{3}){0,4}(?P<rest>(?!(?P=sign))[.,]\d+)?"
)
_EITHER_NUMBER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_COUNT_OF_DAYS = re.compile(r"\d{5}")
_YEARS = range(1000, 2101)
_MOST = 0.9  # the share of a column's different values that have to be of a type


class Type(StrEnum):
    TEXT = "text"
    NUMBER = "number"
    DATE = "date"


class TypeChoice(NamedTuple):
    type: Type
    label: str
    month_first: bool = False  # 3/4/1935 is in March
    decimal_comma: bool = False  # 1.200 is twelve hundred


# As pages, commands and the API name them.
TYPES = {
    "text": TypeChoice(Type.TEXT, "text"),
    "number": TypeChoice(Type.NUMBER, "numbers"),
    "number-decimal-comma": TypeChoice(Type.NUMBER, "numbers, decimal comma", decimal_comma=True),
    "date": TypeChoice(Type.DATE, "dates"),
    "date-month-first": TypeChoice(Type.DATE, "dates, month first", month_first=True),
}
EXAMPLES: dict[str, str] = {Type.NUMBER: "12 or 0.5", Type.DATE: "1930, ca. 1850, 12.3.1935 or 1920-1925"}


def tidy_value(text: str) -> str:
    """On one line, without spaces at its ends. A dash or a question mark means unknown, and gives ""."""
    text = tidy_name(text)
    return "" if _UNKNOWN.fullmatch(text) else text


def value_key(text: str) -> str:
    """Text as it is compared and sorted: without case, accents or apostrophes. C and C♯ stay apart."""
    key = " ".join(in_plain_letters(text).split())
    return key.encode()[:_KEY_BYTES].decode(errors="ignore")


def span_of(text: str, type_name: str) -> Span | None:
    """What a number or a date covers. None for text, and for what cannot be read as that type."""
    type_, _, month_first, decimal_comma = TYPES[type_name]
    if type_ == Type.DATE:
        return read_date(text, month_first)
    if type_ == Type.NUMBER and (number := read_number(text, decimal_comma)) is not None:
        return Span(number, number)
    return None


def fits(text: str, type_: str) -> bool:
    """Whether it is of that type, or says that it is not known, as `n.d.` does."""
    return type_ == Type.TEXT or not text or _says_unknown(text) or span_of(text, type_) is not None


def read_number(text: str, decimal_comma: bool = False) -> float | None:
    """With either decimal sign. `decimal_comma` only decides on a number such as 1.200 or 1,200."""
    text = _plain_number(text)
    if _EITHER_NUMBER.fullmatch(text):
        text = text.replace("." if decimal_comma else ",", "")
    elif grouped := _THOUSANDS.fullmatch(text):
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
            return _borne_out(known, Type.DATE) or "date"
    if len(numbers) < len(known) * _MOST or undecided_number(known):
        return "text"
    return _borne_out(known, Type.NUMBER) or "number"


def undecided_number(texts: Collection[str]) -> str | None:
    """One such as 1.200, unless the others show which sign is the decimal one."""
    either = next((text for text in texts if _EITHER_NUMBER.fullmatch(_plain_number(text))), None)
    return either if either and not _borne_out(texts, Type.NUMBER) else None


def misreading(texts: Collection[str], type_name: str) -> str:
    """A value that this type would read otherwise than the others show it to be meant."""
    if (meant := _borne_out(texts, TYPES[type_name].type)) and meant != type_name:
        for text in texts:
            if span_of(text, meant) != span_of(text, type_name):
                return text
    return ""


def ambiguity(texts: Collection[str], type_name: str) -> str:
    """A sentence on a value that could be read in two ways, if the others leave that open."""
    type_, _, month_first, decimal_comma = TYPES[type_name]
    if type_ == Type.NUMBER and (text := undecided_number(texts)):
        return f"“{text}” is read as {read_number(text, decimal_comma):g}. If that is wrong, change the type."
    if type_ == Type.DATE and (text := ambiguous_date(texts, month_first)):
        first, other = ("month", "day") if month_first else ("day", "month")
        return f"“{text}” is read with the {first} first. If the {other} comes first, change the type."
    return ""


def _borne_out(texts: Collection[str], type_: str) -> str | None:
    """The way of writing numbers or dates that some of these show, if none shows the other."""
    ways: set[str] = set()
    if type_ == Type.DATE:
        ways = {"date-month-first" if month_first else "date" for month_first in month_orders(texts)}
    elif type_ == Type.NUMBER:
        signs = set(map(_decimal_sign, texts)) - {""}
        ways = {"number-decimal-comma" if sign == "," else "number" for sign in signs}
    return ways.pop() if len(ways) == 1 else None


def _decimal_sign(text: str) -> str:
    """The one that a number shows to be its writer's: a comma for 0,5 and also for 1.200.000."""
    text = _plain_number(text)
    if _EITHER_NUMBER.fullmatch(text) or read_number(text) is None:
        return ""
    if (grouped := _THOUSANDS.fullmatch(text)) and not grouped["rest"]:
        return {".": ",", ",": "."}.get(grouped["sign"], "")
    return "".join(re.findall(r"[.,](?=\d)", text)[-1:])


def _plain_number(text: str) -> str:
    return " ".join(normalize("NFKC", text).lower().replace("−", "-").split())


def _says_unknown(text: str) -> bool:
    return _NO_NUMBER_OR_DATE.fullmatch(text.lower()) is not None
