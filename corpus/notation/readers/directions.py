"""Directions for the order of playing: segno, coda, fine, da capo, and how often to repeat.

A reader says at which note or rest each one stands. Words are printed where there is room for them, so
`with_directions` works out where they take effect.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from corpus.notation.melody import (
    CODA,
    DA_CAPO,
    DAL_SEGNO,
    FINE,
    JUMPS,
    ORDER,
    PART,
    PART_SIGNS,
    SECTION_ENDS,
    SEGNO,
    TARGETS,
    TO_CODA,
    Melody,
)

_UP_TO = r"\.?(?:[ ,(\[]*(?:al?|senza|con|ma|sin|e poi) ?(?:fin|cod|segn|rep|al |la ).*)?"
_WORDS = {
    DAL_SEGNO: rf"d(?:\. ?)?s{_UP_TO}|(?:dal|al) ?segno.*|d\.? ?c\.? ?(?:a|dal) ?segno|𝄉",
    DA_CAPO: rf"d(?:\. ?)?c{_UP_TO}|da ?capo.*|𝄊",
    TO_CODA: r"(?:to|al|alla|da) ?(?:coda ?𝄌?|𝄌)",
    FINE: r"fine?\.?",
    SEGNO: r"segno|𝄋",
    CODA: r"(?:𝄌 ?)?coda[.:]?|𝄌",
}
_TIMES = re.compile(r"(?:play )?([3-9]|[1-9]\d) ?(?:[x×]|times)|[x×] ?([3-9]|[1-9]\d)")
MAX_PARTS = 50  # in their order
_PART_SIGN = re.compile(rf"{ORDER}[A-Z]{{1,{MAX_PARTS}}}|{PART}[A-Z]")


class Direction(NamedTuple):
    event: int
    sign: str  # one of `JUMPS` or `PART_SIGNS`, or the number of times that a repeated passage is played
    follows: bool = False  # it stands after the event, as at a barline, and not over it


@lru_cache(maxsize=1024)
def direction_in(words: str) -> str:
    """The sign that such words as "D.C. al Fine" or "3x" stand for. Other words give ""."""
    if _PART_SIGN.fullmatch(words):
        return words
    text = " ".join(words[:100].lower().split()).strip("()[] ")
    if times := _TIMES.fullmatch(text):
        return times[1] or times[2]
    return next((sign for sign, pattern in _WORDS.items() if re.fullmatch(pattern, text)), "")


def with_directions(melody: Melody, directions: Sequence[Direction]) -> Melody:
    if not directions or not melody.events:
        return melody
    places = _Places(melody)
    events, bars = list(melody.events), list(melody.bars)
    jumps = defaultdict(set)
    directions = sorted(set(directions))
    for index, sign in _settled(places, [d for d in directions if not d.sign.startswith(PART_SIGNS)]):
        if sign in JUMPS:
            jumps[index].add(sign)
        elif bars[bar := places.bar(index)].barline == "repeat":
            bars[bar] = replace(bars[bar], plays=int(sign))
    for index, signs in jumps.items():
        events[index] = replace(events[index], jumps=tuple(sign for sign in JUMPS if sign in signs))
    for index, sign in _parts(places, directions):
        events[index] = replace(events[index], jumps=(sign, *events[index].jumps))
    return replace(melody, events=tuple(events), bars=tuple(bars))


def _parts(places: "_Places", directions: list[Direction]) -> list[tuple[int, str]]:
    """They count only with an order that names none but them, and is not the one that they stand in."""
    order = next((d.sign.removeprefix(ORDER) for d in directions if d.sign.startswith(ORDER)), "")
    letters = {
        places.with_grace_notes(index + follows): sign[-1]
        for index, sign, follows in directions
        if sign.startswith(PART) and index + follows < places.count
    }
    if not order or set(order) - set(letters.values()) or order == "".join(letters.values()):
        return []
    return [(0, ORDER + order), *[(index, PART + letter) for index, letter in letters.items()]]


def _settled(places: "_Places", directions: list[Direction]) -> Iterator[tuple[int, str]]:
    """Books print the same sign at both ends of a jump: a second segno, or a first coda, is its start."""
    given = {sign for _, sign, _ in directions}
    first_segno = next((d.event + d.follows for d in directions if d.sign == SEGNO), 0)
    last_coda = max((d.event + d.follows for d in directions if d.sign == CODA), default=0)
    returns = {places.bar_end(d.event) for d in directions if d.sign in (DA_CAPO, DAL_SEGNO)}
    last_return = max((index for index in returns if index < last_coda), default=-1)
    for index, sign, follows in directions:
        start, end = index + follows, places.bar_end(index)
        closing = DAL_SEGNO not in given and end not in returns and places.ends_section(index)
        if sign == SEGNO and closing and places.bar(first_segno) < places.bar(index):
            yield end, DAL_SEGNO
        elif sign == CODA and 0 < start <= last_return:
            yield from [] if TO_CODA in given else [(places.bar_end(start - 1), TO_CODA)]
        elif sign in TARGETS:
            yield from [(places.with_grace_notes(start), sign)] if start < places.count else []
        elif sign == FINE:
            yield index if follows else places.closing_note(index), sign
        else:
            yield end, sign


class _Places:
    def __init__(self, melody: Melody) -> None:
        self._melody, self.count = melody, len(melody.events)
        self._edges = [*[bar.start for bar in melody.bars], self.count]

    def bar(self, index: int) -> int:
        return bisect_right(self._edges, index) - 1

    def bar_end(self, index: int) -> int:
        return self._edges[self.bar(index) + 1] - 1

    def ends_section(self, index: int) -> bool:
        last = self.bar_end(index) == self.count - 1
        return last or self._melody.bars[self.bar(index)].barline in SECTION_ENDS

    def with_grace_notes(self, index: int) -> int:
        first = max(self._edges[self.bar(index)], index - 32)
        while index > first and self._melody.events[index - 1].grace:
            index -= 1
        return index

    def closing_note(self, index: int) -> int:
        """Where a fine over this event ends: in a section's last bar, on the longest note that is left."""
        events, onsets = self._melody.events, self._melody.onsets
        stop = min(index + 32, self.count - 1)
        if self.ends_section(index):
            left = [n for n in range(index, min(self.bar_end(index), stop) + 1) if events[n].pitch]
            held = index and events[index - 1].tied and not events[index].tied
            index = index if held else max(left, key=lambda n: (onsets[n + 1] - onsets[n], n), default=index)
        while index < stop and (events[index].tied or events[index].grace):
            index += 1
        while index < min(self.bar_end(index), stop) and not events[index + 1].pitch:
            index += 1
        return index
