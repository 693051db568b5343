"""The order in which a melody is played: its repeats, endings, da capos and dal segnos.

A repeat sign goes back to the sign that opens it. With none, the first goes back to the start, and a later
one to the last repeat or double barline. A da capo or dal segno is taken once, after the repeats around it.
The music is then played without repeats and with its last endings, up to the fine or the coda.
Where an order of parts is given, each part is played as a melody of its own, and jumps are not taken.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from corpus.notation.errors import NotationError
from corpus.notation.melody import (
    CODA,
    DA_CAPO,
    DAL_SEGNO,
    FINE,
    MAX_EVENTS,
    ORDER,
    PART,
    SECTION_ENDS,
    SEGNO,
    TO_CODA,
    Bar,
    Event,
    Melody,
)

MAX_PLAYED = 2 * MAX_EVENTS
MAX_JUMPS = 50
TOO_MANY_REPEATS = f"With its repeats, the melody has more than {MAX_PLAYED:,} notes and rests."

Ending = tuple[list[int], range]  # the times through for which it is played, and its bars


def has_repeats(melody: Melody) -> bool:
    """Whether a sign sends the player back. Without one, the melody is played as it is written."""
    if part_order(melody) or "repeat" in [bar.barline for bar in melody.bars]:
        return True
    return _jumps_back(melody)


def _jumps_back(melody: Melody) -> bool:
    return DA_CAPO in melody.signs or DAL_SEGNO in melody.signs


def as_played(melody: Melody) -> Melody:
    """Like `played`, but the melody itself if it has no repeats, or more than can be played."""
    try:
        return played(melody) if has_repeats(melody) else melody
    except NotationError:
        return melody


def played(melody: Melody) -> Melody:
    """The melody written out as it is played, with no repeat signs, endings or jumps left.

    Like the functions below, it raises `NotationError` past `MAX_PLAYED` events or `MAX_JUMPS` jumps.
    """
    runs = _runs(played_events(melody))
    plain = melody.events
    if melody.signs:
        plain = tuple([replace(event, jumps=()) if event.jumps else event for event in plain])
    written = {bar.start: bar for bar in melody.bars}  # without any bar that has no event
    bar_starts, lines = list(written), melody.line_starts
    events, bars, line_starts = list[Event](), list[Bar](), list[int]()
    last = -1  # the event played last
    for start, stop in runs:
        place, later = len(events), len(events) - start
        crossed = bar_starts[bisect_right(bar_starts, start) - 1 : bisect_left(bar_starts, stop)]
        bars += [
            Bar(
                bar.start + later if bar.start > start else place,
                bar.meter,
                bar.key,
                "double" if bar.barline == "repeat" else bar.barline,
            )
            for bar in map(written.__getitem__, crossed)
        ]
        next_line = bisect_right(lines, start)
        if start <= last or next_line != bisect_right(lines, last):
            line_starts.append(place)
        line_starts += [line + later for line in lines[next_line : bisect_left(lines, stop)]]
        events += plain[start:stop]
        last = stop - 1
    whole = replace(melody, events=tuple(events), bars=tuple(bars), line_starts=tuple(line_starts))
    whole.copy_notes(melody, runs)
    sounding = whole.sounding_lines(line_starts)
    return whole if sounding == whole.line_starts else replace(whole, line_starts=sounding)


def played_notes(melody: Melody) -> list[int]:
    """For each sounding note of `played(melody)`, which of the melody's own sounding notes it is."""
    order, struck = played_events(melody), melody.notes.event
    return [bisect_right(struck, order[index]) - 1 for index in played(melody).notes.event]


def played_events(melody: Melody) -> list[int]:
    """The indexes of the written events, in the order in which they are played."""
    if part_order(melody):
        return _in_parts(melody)
    order = _events(melody, _with_repeats(melody))
    return _with_jumps(melody, order) if _jumps_back(melody) else order


def part_order(melody: Melody) -> str:
    """Such as "AAB", or "" if the parts are played as they stand."""
    return next((sign.removeprefix(ORDER) for sign in melody.events[0].jumps if sign.startswith(ORDER)), "")


def _in_parts(melody: Melody) -> list[int]:
    """What comes before the first part is played once. Of two parts with one letter, the first counts."""
    starts = {0: ""} | {n: s[-1] for n, e in enumerate(melody.events) for s in e.jumps if s.startswith(PART)}
    spans: dict[str, tuple[int, int]] = {}
    for start, stop in pairwise([*starts, len(melody.events)]):
        spans.setdefault(starts[start], (start, stop))
    parts = {letter: _part(melody, *span) for letter, span in spans.items()}
    order: list[int] = []
    for letter in ("", *part_order(melody)):
        order += parts.get(letter, [])
        _check_length(order)
    return order


def _part(melody: Melody, start: int, stop: int) -> list[int]:
    """These events with their own repeats."""
    bars = []
    for number, bar in enumerate(melody.bars):
        span = _span(melody, number)
        if span.start < stop and start < span.stop:
            barline = bar.barline if span.stop <= stop else "none"
            bars.append(replace(bar, start=max(span.start - start, 0), barline=barline))
    part = replace(melody, events=melody.events[start:stop], bars=tuple(bars), line_starts=(0,))
    return [start + index for index in _events(part, _with_repeats(part))]


def ending_numbers(ending: str) -> list[int]:
    """The times through for which an ending is played: 1, 2, 3 and 5 for "1-3,5"."""
    ranges = re.findall(r"(\d\d?)(?:\.?[-–](\d\d?))?", ending)
    return sorted({n for first, last in ranges for n in range(int(first), int(last or first) + 1)} - {0})


def _with_repeats(melody: Melody) -> list[int]:
    """The bars in order, as the repeat signs and endings have it."""
    bars = melody.bars
    choices = {
        endings[0][1].start: endings
        for endings in _sets_of_endings(bars)
        if any(bars[span[-1]].barline == "repeat" for _, span in endings)
    }
    order: list[int] = []
    opened: list[int] = []  # where in `order` each repeat begins that is not yet closed
    section = at = 0
    while at < len(bars):
        if bars[at].opens_repeat:
            nests = at and bars[at - 1].barline not in SECTION_ENDS
            opened = [*opened[-8:], len(order)] if nests else [len(order)]
        closing = choices[at][0][1][-1] if at in choices else at
        if at in choices:
            passes, at = _passes(choices[at]), choices[at][-1][1].stop
        else:
            order.append(at)
            bar, at = bars[at], at + 1
            if bar.barline != "repeat":
                section = len(order) if section and bar.barline in SECTION_ENDS else section
                continue
            passes = [range(0)] * bar.plays
        start = opened.pop() if opened else section or int(_leads_in_once(melody, closing))
        body, order[start:] = order[start:], []
        for ending in passes:
            order += [*body, *ending]
            _check_length(order)
        section = len(order)
    return order


def _leads_in_once(melody: Melody, closing: int) -> bool:
    """Whether a double barline sets off an upbeat for which the bar that closes the repeat leaves no room."""
    if melody.bars[0].barline != "double" or melody.downbeats[0] >= 0 or not closing:
        return False
    span, meter = _span(melody, closing), melody.bars[closing].meter
    length = melody.onsets[span.stop] - melody.onsets[span.start]
    return meter is not None and length == meter.quarters * melody.ticks


def _sets_of_endings(bars: Sequence[Bar]) -> Iterator[list[Ending]]:
    """The endings that follow each other, and are played in turn."""
    starts = [
        index
        for index, bar in enumerate(bars)
        if not index or bar.ending != bars[index - 1].ending or bars[index - 1].barline == "repeat"
    ]
    endings: list[Ending] = []
    for start, stop in pairwise([*starts, len(bars)]):
        numbers = ending_numbers(bars[start].ending) if bars[start].ending else []
        if endings and (not numbers or any(numbers[0] in earlier for earlier, _ in endings)):
            yield endings
            endings = []
        if numbers and (endings or numbers[0] == 1):
            # A last ending has no sign that closes it, so its number can run on into the next passage.
            last = max(numbers) > 1 and bool(endings)
            ends = (n for n in range(start + 1, stop) if last and _opens_section(bars, n))
            endings.append((numbers, range(start, end := next(ends, stop))))
            if end < stop:
                yield endings
                endings = []
    if endings:
        yield endings


def _opens_section(bars: Sequence[Bar], index: int) -> bool:
    return bars[index].opens_repeat or bars[index - 1].barline in ("double", "final")


def _passes(endings: list[Ending]) -> list[range]:
    """The ending of each time through. After a lone first ending, the last time through has none."""
    by_number = {number: span for numbers, span in endings for number in numbers}
    return [by_number[number] for number in sorted(by_number)] + [range(0)] * (len(endings) == 1)


def _without_repeats(melody: Melody) -> list[int]:
    """The events after a jump: of each set of endings the last, unless another has the fine or the coda."""
    skipped: set[int] = set()
    for endings in _sets_of_endings(melody.bars):
        spans = _passes(endings)
        exits = [s for s in spans[::-1] if any(_leaves(melody, index) for index in _events(melody, s))]
        skipped.update(bar for span in set(spans) - {(exits or spans[-1:])[0]} for bar in span)
    return _events(melody, [bar for bar in range(len(melody.bars)) if bar not in skipped])


def _leaves(melody: Melody, index: int) -> bool:
    return FINE in melody.events[index].jumps or TO_CODA in melody.events[index].jumps


def _with_jumps(melody: Melody, straight: list[int]) -> list[int]:
    events, once = melody.events, _without_repeats(melody)
    segnos, codas = ([n for n, event in enumerate(events) if sign in event.jumps] for sign in (SEGNO, CODA))
    last_time = {index: place for place, index in enumerate(straight)}
    first_time = {index: place for place, index in reversed(list(enumerate(straight)))}
    jumps = sorted(p for n, p in last_time.items() if {DA_CAPO, DAL_SEGNO} & set(events[n].jumps))
    if len(jumps) > MAX_JUMPS:
        raise NotationError(f"The melody has more than {MAX_JUMPS} da capos and dal segnos.")
    order: list[int] = []
    place = 0
    for jump in jumps:
        if jump < place:
            continue
        order += straight[place : jump + 1]
        source, place = straight[jump], jump + 1
        segno = bisect_right(segnos, source) if DAL_SEGNO in events[source].jumps else 0
        again = once[bisect_left(once, segnos[segno - 1] if segno else 0) : bisect_right(once, source)]
        coda = codas[after] if (after := bisect_right(codas, source)) < len(codas) else None
        signs = (FINE,) if coda is None else (TO_CODA, FINE)
        stop = next((n for sign in signs for n, i in enumerate(again) if sign in events[i].jumps), None)
        order += again if stop is None else again[: stop + 1]
        _check_length(order)
        if stop is not None and TO_CODA in events[again[stop]].jumps and coda in first_time:
            place = first_time[coda]
        elif stop is not None and coda is None and jump == jumps[-1]:
            return order
    order += straight[place:]
    _check_length(order)
    return order


def _events(melody: Melody, bars: Sequence[int]) -> list[int]:
    order: list[int] = []
    for first, stop in _runs(bars):
        order += range(melody.bars[first].start, _span(melody, stop - 1).stop)
        _check_length(order)
    return order


def _runs(numbers: Sequence[int]) -> list[tuple[int, int]]:
    """Each stretch of numbers that count up by one: its first, and the number after its last."""
    leaps = [place for place in range(1, len(numbers)) if numbers[place] - numbers[place - 1] != 1]
    edges = pairwise([0, *leaps, len(numbers)])
    return [(numbers[first], numbers[stop - 1] + 1) for first, stop in edges if numbers]


def _span(melody: Melody, bar: int) -> range:
    stop = melody.bars[bar + 1].start if bar + 1 < len(melody.bars) else len(melody.events)
    return range(melody.bars[bar].start, stop)


def _check_length(order: list[int]) -> None:
    if len(order) > MAX_PLAYED:
        raise NotationError(TOO_MANY_REPEATS)
