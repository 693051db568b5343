"""The order in which a melody is played: its repeats, endings, da capos and dal segnos.

A repeat sign goes back to the sign that opens it. With none, it goes back to the last repeat or double
barline, or else to the start (ABC 2.1, section 4.8). A da capo or dal segno is taken once, after the repeats
around it. The music is then played without repeats and with its last endings, up to the fine or the coda.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from corpus.notation.errors import NotationError
from corpus.notation.melody import CODA, DA_CAPO, DAL_SEGNO, FINE, MAX_EVENTS, SEGNO, TO_CODA, Bar, Melody

MAX_PLAYED = 2 * MAX_EVENTS
TOO_MANY_REPEATS = f"With its repeats, the melody has more than {MAX_PLAYED:,} notes and rests."

Ending = tuple[list[int], range]  # the times through for which it is played, and its bars


def played(melody: Melody) -> Melody:
    """The melody written out as it is played, with no repeat signs, endings or jumps left.

    Like the other functions here, it raises `NotationError` if that takes more than `MAX_PLAYED` events.
    """
    order = played_events(melody)
    events = tuple([replace(e, jumps=()) if e.jumps else e for e in map(melody.events.__getitem__, order)])
    bar_starts = [bar.start for bar in melody.bars]
    bars: list[Bar] = []
    line_starts = []
    last = last_bar = last_line = -1
    for place, index in enumerate(order):
        bar, line = bisect_right(bar_starts, index) - 1, bisect_right(melody.line_starts, index) - 1
        if bar != last_bar or index != last + 1:
            written = melody.bars[bar]
            barline = "double" if written.barline == "repeat" else written.barline
            bars.append(Bar(place, written.meter, written.key, barline))
        if line != last_line or index <= last:
            line_starts.append(place)
        last, last_bar, last_line = index, bar, line
    whole = replace(melody, events=events, bars=tuple(bars), line_starts=(0,))
    return replace(whole, line_starts=whole.sounding_lines(line_starts))


def played_notes(melody: Melody) -> list[int]:
    """For each sounding note of `played(melody)`, which of the melody's own sounding notes it is."""
    order, struck = played_events(melody), melody.notes.event
    return [bisect_right(struck, order[index]) - 1 for index in played(melody).notes.event]


def played_events(melody: Melody) -> list[int]:
    """The indexes of the written events, in the order in which they are played."""
    order = _events(melody, _with_repeats(melody))
    if any(DA_CAPO in event.jumps or DAL_SEGNO in event.jumps for event in melody.events):
        return _with_jumps(melody, order)
    return order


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
            opened = [*opened[-8:], len(order)] if section < len(order) else [len(order)]
        if at in choices:
            passes, at = _passes(choices[at]), choices[at][-1][1].stop
        else:
            order.append(at)
            bar, at = bars[at], at + 1
            if bar.barline != "repeat":
                section = len(order) if bar.barline in ("double", "final") else section
                continue
            passes = [range(0)] * bar.plays
        start = opened.pop() if opened else section
        body, order[start:] = order[start:], []
        for ending in passes:
            order += [*body, *ending]
            _check_length(order)
        section = len(order)
    return order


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
    for bar in bars:
        stop = melody.bars[bar + 1].start if bar + 1 < len(melody.bars) else len(melody.events)
        order += range(melody.bars[bar].start, stop)
        _check_length(order)
    return order


def _check_length(order: list[int]) -> None:
    if len(order) > MAX_PLAYED:
        raise NotationError(TOO_MANY_REPEATS)
