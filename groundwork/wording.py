"""Counts and lists of names, as parts of a sentence."""

from collections.abc import Collection, Iterable

from groundwork.tables.ordering import id_order

_NAMED = 3


def some_of(names: Iterable[object], most: int = _NAMED, total: int = 0) -> str:
    """As in "a, b, c and 9 more". `total` counts them where `names` has only the first."""
    texts = list(map(str, names))
    shown = texts[:most]
    more = (total or len(texts)) - len(shown)
    return ", ".join(shown) + (f" and {more:,} more" if more else "")


def how_many(number: int, noun: str) -> str:
    """As in "1 pair" or "1,200 pairs"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(names: Iterable[object]) -> list[str]:
    return [f"“{name}”" for name in names]


def with_and(names: Iterable[str]) -> str:
    """As in "a, b and c"."""
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last


def listed(names: Collection[str], plural: str) -> str:
    """As in "a, b and c", or "12 melodies (a, b, c, …)"."""
    ordered = sorted(names, key=id_order)
    if len(names) > _NAMED:
        return f"{len(names):,} {plural} ({', '.join(ordered[:_NAMED])}, …)"
    return with_and(ordered)


def listed_are(names: Collection[str], plural: str) -> str:
    return f"{listed(names, plural)} {'is' if len(names) == 1 else 'are'}"


def shortened(text: str, length: int = 60) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"
