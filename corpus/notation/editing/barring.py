"""Laying new barlines. Every note keeps its pitch and its time, and every line its first note.

Times are in quarter notes from the melody's start.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise

from msgspec.structs import replace

from corpus.notation.errors import NotationError
from corpus.notation.melody import MAX_EVENTS, SECTION_ENDS, Bar, Event, Melody, stands_before
from corpus.notation.readers.lengths import written
from corpus.notation.rhythm import Meter


def meters_of(melody: Melody) -> list[Meter | None]:
    return list(dict.fromkeys(bar.meter for bar in melody.bars))


def upbeat_of(melody: Melody) -> Fraction:
    """The time before the first downbeat."""
    has_upbeat = melody.downbeats[0] < 0 and len(melody.bars) > 1
    return _bar_times(melody)[1] if has_upbeat else Fraction(0)


def possible_upbeats(melody: Melody) -> list[Fraction]:
    """Each eighth of the first bar, and each place in it where a note or rest begins."""
    meter = melody.bars[0].meter
    if meter is None:
        return [Fraction(0)]
    starts = melody.onsets[: bisect_left(melody.onsets, meter.quarters * melody.ticks)]
    eighths = {Fraction(count, 2) for count in range(int(2 * meter.quarters))}
    return sorted(eighths | {Fraction(start, melody.ticks) for start in starts})


def odd_bars(melody: Melody) -> Iterator[tuple[int, Fraction]]:
    """The bars that do not fit their meter, each with its excess. A section may begin and end in mid-bar."""
    bars, times, downbeats = melody.bars, _bar_times(melody), melody.downbeats
    for index, bar in enumerate(bars):
        excess = times[index + 1] - times[index] - bar.meter.quarters if bar.meter else Fraction(0)
        is_part = downbeats[max(index - 1, 0) : index + 2].count(downbeats[index]) > 1
        is_at_edge = index in (0, len(bars) - 1) or any(
            _is_fixed(*bars[i : i + 2]) for i in (index - 1, index)
        )
        if excess > 0 or (excess < 0 and not is_part and not is_at_edge):
            yield index, excess


def in_free_meter(melody: Melody) -> Melody:
    """The barlines stay."""
    return replace(melody, bars=tuple(replace(bar, meter=None) for bar in melody.bars))


def rebarred(melody: Melody, meter: Meter | None = None, upbeat: Fraction | None = None) -> Melody:
    """With one meter throughout, or another upbeat, or both.

    A note that crosses a new barline is split and tied, and notes that were tied across an old one are
    joined. Repeat signs, double bars, endings and changes of key stay where they are, if need be in mid-bar.
    """
    first = meter or melody.bars[0].meter
    if first is None:
        if upbeat:
            raise NotationError("A melody in free meter has no upbeat. Give it a meter first.")
        return melody
    if upbeat is None:
        upbeat = upbeat_of(melody) % first.quarters
    if not 0 <= upbeat < first.quarters:
        raise NotationError(f"An upbeat must be shorter than a bar of {first}.")
    lengths = {old and old.quarters for old in meters_of(melody)}
    if upbeat == upbeat_of(melody) and (meter is None or lengths == {meter.quarters}):
        return replace(melody, bars=tuple(replace(bar, meter=meter or bar.meter) for bar in melody.bars))
    starts, downbeats = _new_bars(melody, meter, upbeat)
    events, places = _recut(melody, list(starts))
    recut = replace(melody, events=events, line_starts=tuple(places[start] for start in melody.line_starts))
    return replace(recut, bars=tuple(_bars(melody, recut, starts, downbeats))).checked()


def _bar_times(melody: Melody) -> list[Fraction]:
    """When each bar starts, followed by the melody's end."""
    starts = [*(bar.start for bar in melody.bars), len(melody.events)]
    return [Fraction(melody.onsets[start], melody.ticks) for start in starts]


def _is_fixed(before: Bar, after: Bar) -> bool:
    """Whether something besides the meter puts an edge between these bars."""
    changes = (before.ending, before.key) != (after.ending, after.key)
    return changes or after.opens_repeat or before.barline in SECTION_ENDS


def _new_bars(
    melody: Melody, meter: Meter | None, upbeat: Fraction
) -> tuple[dict[Fraction, Meter | None], set[Fraction]]:
    """The meter of each new bar by its start, and the starts that are downbeats."""
    bars, times = melody.bars, _bar_times(melody)
    shift = upbeat - upbeat_of(melody)
    current = meter or bars[0].meter
    starts, downbeats = {Fraction(0): current}, set[Fraction]()
    due, due_in_ending = upbeat, Fraction(0)  # the next downbeat, and how far into a first ending it falls
    for index, bar in enumerate(bars):
        start = times[index]
        if index and _is_fixed(before := bars[index - 1], bar):
            starts[start] = current
            opens_ending = bar.ending not in ("", before.ending)
            if opens_ending and bar.ending.startswith("1"):
                due_in_ending = due - start
            elif opens_ending:
                due = start + due_in_ending
            elif current and (own := _own_upbeat(melody, index, times)) is not None:
                due = start + (own + shift) % current.quarters
        while due < times[index + 1]:
            # A change of meter moves with its barline.
            old = bisect_right(times, due + max(-shift, Fraction(0)), hi=len(bars)) - 1
            current = starts[due] = meter or bars[old].meter
            downbeats.add(due)
            due = due + current.quarters if current else times[old + 1]
            if len(starts) > MAX_EVENTS:
                raise NotationError(f"That would give the melody more than {MAX_EVENTS:,} bars.")
    return dict(sorted(starts.items())), downbeats


def _own_upbeat(melody: Melody, index: int, times: Sequence[Fraction]) -> Fraction | None:
    """That of a section which begins afresh. None if its beats follow on from the bar before."""
    before, bar = melody.bars[index - 1 : index + 1]
    downbeat = melody.downbeats[index - 1]
    if not before.meter or not bar.meter or melody.downbeats[index] == downbeat:
        return None
    length = times[index + 1] - times[index]
    if length < bar.meter.quarters and index + 1 < len(melody.bars) and bar.barline == "single":
        return length
    follows_on = Fraction(downbeat, melody.ticks) + before.meter.quarters == times[index]
    return None if follows_on else Fraction(0)


def _recut(melody: Melody, starts: Sequence[Fraction]) -> tuple[tuple[Event, ...], dict[int, int]]:
    """The events with none across a bar's start, and the new place of each that begins a note or silence."""
    old, times = melody.events, [Fraction(onset, melody.ticks) for onset in melody.onsets]
    lines, old_starts = set(melody.line_starts), set(_bar_times(melody))
    firsts = [i for i in range(len(old)) if i in lines or not _is_one_sound(old[i - 1], old[i])]
    events, places = list[Event](), {}
    for first, stop in pairwise([*firsts, len(old)]):
        places[first] = len(events)
        cuts = starts[bisect_right(starts, times[first]) : bisect_left(starts, times[stop])]
        joints = set(times[first + 1 : stop])
        if joints & old_starts <= set(cuts) <= joints:
            events += old[first:stop]
        else:
            events += _pieces(old[first], old[stop - 1], [times[first], *cuts, times[stop]])
    return tuple(events), places


def _is_one_sound(before: Event, after: Event) -> bool:
    """Whether the two could be written as one note or rest with nothing lost."""
    if before.grace or after.grace or before.pitch != after.pitch or before.slur_stops or after.slur_starts:
        return False
    if (before.value.actual, before.value.normal) != (after.value.actual, after.value.normal):
        return False
    if not all(map(stands_before, before.jumps)) or any(map(stands_before, after.jumps)):
        return False
    if before.pitch is None:
        return before.marks == after.marks and set(after.marks) <= {"hidden"}
    return before.tied and not (after.lyric or any(after.verses) or after.marks)


def _pieces(first: Event, last: Event, edges: Sequence[Fraction]) -> list[Event]:
    """One sound, written anew between these times."""
    actual, normal = first.value.actual, first.value.normal
    lengths = [(stop - start) * actual / normal for start, stop in pairwise(edges)]
    unseen = ("hidden",) * ("hidden" in first.marks)
    pieces = [
        Event(first.pitch, value, tied=first.pitch is not None, marks=unseen)
        for length in lengths
        for value in written(length, actual, normal)
    ]
    targets = tuple(filter(stands_before, first.jumps))
    pieces[0] = replace(first, value=pieces[0].value, tied=pieces[0].tied, slur_stops=0, jumps=targets)
    jumps = pieces[-1].jumps + tuple(jump for jump in last.jumps if not stands_before(jump))
    pieces[-1] = replace(pieces[-1], tied=last.tied, slur_stops=last.slur_stops, jumps=jumps)
    return pieces


def _bars(
    melody: Melody, recut: Melody, starts: dict[Fraction, Meter | None], downbeats: set[Fraction]
) -> Iterator[Bar]:
    old, times = melody.bars, _bar_times(melody)
    for start, stop in pairwise([*starts, times[-1]]):
        at, after = bisect_right(times, start, hi=len(old)) - 1, bisect_left(times, stop)
        bar = Bar(bisect_left(recut.onsets, start * recut.ticks), starts[start], old[at].key)
        bar = replace(bar, opens_repeat=old[at].opens_repeat and times[at] == start, ending=old[at].ending)
        ending_here = old[after - 1 : bisect_right(times, stop) - 1]  # several, if one has only grace notes
        signs = [each for style in SECTION_ENDS for each in ending_here if each.barline == style]
        if signs or stop == times[-1]:
            closing = (signs or old)[-1]
            bar = replace(bar, barline=closing.barline, plays=closing.plays)
        elif stop not in downbeats and not old[after].opens_repeat:
            bar = replace(bar, barline="none")
        yield bar
