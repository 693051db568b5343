"""What print needs and a `Melody` leaves open: the clef, beams, tuplet groups, accidentals, ties and slurs.

A span is a `range` of events.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from corpus.notation.errors import NotationError
from corpus.notation.melody import CODA, DA_CAPO, DAL_SEGNO, FINE, SEGNO, TO_CODA, Bar, Event, Melody
from corpus.notation.pitch import Key
from corpus.notation.rhythm import Meter

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_LOWEST_TREBLE_CENTRE = 58
_WORDS = {SEGNO: "Segno", CODA: "Coda", TO_CODA: "To Coda", FINE: "Fine", DA_CAPO: "D.C.", DAL_SEGNO: "D.S."}


class LaidOutBar(NamedTuple):
    """A bar, or the part of it that lies on one staff."""

    number: int  # of the bar; an upbeat is 0
    bar: Bar
    span: range
    opens_bar: bool
    closes_bar: bool
    complete: bool
    tuplets: list[range]
    beams: list[range]  # never cross the edge of a tuplet, unless they hold all of it
    accidentals: set[int]  # the events that print one


def measures(melody: Melody, breaks: tuple[int, ...] = ()) -> Iterator[LaidOutBar]:
    """The bars, split at the events where a new staff begins."""
    bars = {bar.start: (index, bar) for index, bar in enumerate(melody.bars)}
    edges = sorted({*bars, *breaks, len(melody.events)})
    continued = set(ties(melody).values()) - set(breaks)
    first_number = int(melody.downbeats[0] == 0)
    index, bar = 0, melody.bars[0]
    in_bar: dict[str, float] = {}
    for start, stop in pairwise(edges):
        if start in bars:
            (index, bar), in_bar = bars[start], {}
        span, downbeat = range(start, stop), melody.downbeats[index]
        length = Fraction(melody.onsets[stop] - melody.onsets[start], melody.ticks)
        tuplets = _tuplets(melody, span, downbeat)
        yield LaidOutBar(
            index + first_number,
            bar,
            span,
            start in bars,
            stop in bars or stop == edges[-1],
            bar.meter is not None and length == bar.meter.quarters,
            tuplets,
            _beams(melody, span, bar.meter, downbeat, tuplets) + _grace_beams(melody, span),
            _accidentals(melody, span, signature(bar.key), continued, in_bar),
        )


def needs_bass_clef(melody: Melody) -> bool:
    return sum(melody.notes.midi) < _LOWEST_TREBLE_CENTRE * len(melody)


def signature(key: Key) -> Key:
    """The key as printed. Transposing can take a later key past seven sharps or flats."""
    return key if abs(key.sharps) <= 7 else Key()


def ties(melody: Melody) -> dict[int, int]:
    """Each tied event, with the event that it is tied to."""
    timed = [(index, event) for index, event in enumerate(melody.events) if not event.grace]
    return {
        start: stop
        for (start, a), (stop, b) in pairwise(timed)
        if a.tied and a.pitch and b.pitch and a.pitch.exact_midi == b.pitch.exact_midi
    }


def slurs(melody: Melody) -> list[tuple[int, int]]:
    """Each slur's first and last event. A slur that lacks either end is left out."""
    opened: list[int] = []
    pairs = set()
    for index, event in enumerate(melody.events):
        closed = min(event.slur_stops, len(opened))
        pairs |= {(opened.pop(), index) for _ in range(closed)}
        opened += [index] * (event.slur_starts - event.slur_stops + closed)
    return sorted(pairs)


def numbered_slurs(melody: Melody, most: int) -> Iterator[tuple[int, int, int]]:
    """Each slur, with a number from 1 that no overlapping slur has. Those past `most` are left out."""
    busy_until = [-1] * most
    for start, stop in slurs(melody):
        if (free := next((n for n, end in enumerate(busy_until) if end < start), None)) is not None:
            busy_until[free] = stop
            yield start, stop, free + 1


def directions(melody: Melody) -> dict[int, list[tuple[str, str]]]:
    """By event, each jump with its words, such as "D.C. al Fine". A count of repeats has words only."""
    printed = defaultdict(list)
    up_to = ""
    for index, event in enumerate(melody.events):
        for sign in event.jumps:
            up_to = {FINE: " al Fine", TO_CODA: " al Coda", CODA: ""}.get(sign, up_to)
            printed[index].append((sign, _WORDS.get(sign, sign) + up_to * (sign in (DA_CAPO, DAL_SEGNO))))
    for bar, stop in zip(melody.bars, [*[b.start for b in melody.bars[1:]], len(melody.events)], strict=True):
        if bar.plays != 2 and bar.barline == "repeat":
            printed[stop - 1].insert(0, ("", f"{bar.plays}×"))
    return printed


def check_octaves(melody: Melody, format_name: str) -> None:
    if not all(0 <= event.pitch.octave <= 9 for event in melody.events if event.pitch):
        raise NotationError(f"The melody lies outside the range of {format_name}, from C0 to B9.")


def syllable(lyric: str) -> tuple[str, bool, bool]:
    """A lyric's text, whether its word began earlier, and whether it goes on."""
    return printable(lyric.strip("-")), lyric.startswith("-"), lyric.endswith("-")


def ending_label(ending: str) -> str:
    """Shortens 1,2,3,4 to 1–4, which fits over a bar."""
    numbers = ending.replace(" ", "").split(",")
    run = len(numbers) > 2 and numbers == [str(n + 1) for n in range(len(numbers))]
    return f"1–{len(numbers)}" if run else printable(ending)


def syllables(event: Event) -> list[tuple[str, tuple[str, bool, bool]]]:
    """Each `syllable` that a note has, after the number of its verse."""
    sung = enumerate(map(syllable, (event.lyric, *event.verses)), 1)
    return [(str(verse), parts) for verse, parts in sung if parts[0]]


def printable(text: str) -> str:
    """Text on one line, without the control characters that XML forbids."""
    return _UNPRINTABLE.sub(" ", text).strip()


def _tuplets(melody: Melody, span: range, downbeat: int) -> list[range]:
    timed = [index for index in span if not melody.events[index].grace]
    groups = []
    for (actual, normal), run in groupby(timed, lambda i: _ratio(melody, i)):
        if actual == normal:
            continue
        members: list[int] = []
        for index in run:
            members.append(index)
            end = melody.onsets[index + 1]
            unit = Fraction(end - melody.onsets[members[0]], melody.ticks * normal)
            on_beat = (end - downbeat) % melody.ticks == 0
            if unit.denominator.bit_count() == 1 and (len(members) % actual == 0 or on_beat):
                groups.append(range(members[0], index + 1))
                members = []
        groups += [range(members[0], members[-1] + 1)] if members else []
    return groups


def _ratio(melody: Melody, index: int) -> tuple[int, int]:
    value = melody.events[index].value
    return value.actual, value.normal


def _beams(
    melody: Melody, span: range, meter: Meter | None, downbeat: int, tuplets: list[range]
) -> list[range]:
    events = melody.events
    timed = [index for index in span if not events[index].grace]
    short = {index for index in timed if events[index].pitch and events[index].value.halvings >= 3}
    plain = not tuplets and all(events[index].value.halvings == 3 for index in short)
    origin = downbeat if meter else melody.onsets[span.start]
    groups: dict[int, int | range] = {
        index: _beat(meter, melody.onsets[index] - origin, melody.ticks, plain) for index in timed
    }
    for tuplet in tuplets:
        members = [index for index in tuplet if index in groups]
        if not short.issuperset(members) or groups[members[0]] != groups[members[-1]]:
            groups.update(dict.fromkeys(members, tuplet))
    runs = [list(run) for group, run in groupby(timed, lambda i: i in short and (groups[i],)) if group]
    return [range(run[0], run[-1] + 1) for run in runs if len(run) > 1]


def _beat(meter: Meter | None, position: int, ticks: int, plain: bool) -> int:
    """Which group of beamed notes a place in the bar belongs to. Plain eighths go in fours in 2/2."""
    eighths = position * 2 // ticks
    if meter is None:
        return eighths // 2
    if meter.groups and meter.unit >= 8:
        bars, units = divmod(position * meter.unit // (4 * ticks), meter.count)
        return bars * meter.count + bisect_right(list(accumulate(meter.groups)), units)
    if meter.unit < 8:
        return eighths // (4 if plain and meter.unit <= 2 else 2)
    if meter.count % 3 == 0:
        return eighths // 3
    return min(eighths // 2, max(1, meter.count * 4 // meter.unit) - 1)


def _grace_beams(melody: Melody, span: range) -> list[range]:
    def beamable(index: int) -> bool:
        event = melody.events[index]
        return event.grace and event.pitch is not None and event.value.halvings >= 3

    runs = [list(run) for beamed, run in groupby(span, beamable) if beamed]
    return [range(run[0], run[-1] + 1) for run in runs if len(run) > 1]


def _accidentals(
    melody: Melody, span: range, key: Key, continued: set[int], in_bar: dict[str, float]
) -> set[int]:
    """Those that the staff requires, and reminders where the bar had the letter altered otherwise."""
    on_staff: dict[tuple[str, int], float] = {}
    printed = set()
    for index in span:
        if (pitch := melody.events[index].pitch) is None:
            continue
        letter, alter = pitch.letter, pitch.exact_alter
        if index not in continued:
            expected = on_staff.get((letter, pitch.octave), key.alter(letter))
            if alter != expected or alter != in_bar.get(letter, alter):
                printed.add(index)
            on_staff[letter, pitch.octave] = alter
        in_bar[letter] = alter
    return printed
