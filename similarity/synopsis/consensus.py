"""A melody made of what most variants have.

It has a note for each of `Synopsis.consensus_columns`, with the commonest pitch. Lengths, rests, downbeats
and lines are voted on by the variants in the commonest meter. Nobody need ever have sung it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise, zip_longest
from typing import NamedTuple, TypeVar

import numpy as np

from corpus.notation.melody import MAX_LINES, NO_RHYTHM, Bar, Event, Melody
from corpus.notation.pitch import Pitch
from corpus.notation.readers.lengths import LONGEST, written
from corpus.notation.rhythm import Meter
from similarity.synopsis.synopsis import Synopsis, pitch_of

Vote = TypeVar("Vote")
_FINEST = 48  # parts of a quarter note


class _Note(NamedTuple):
    pitch: Pitch
    duration: Fraction
    rest_after: Fraction
    on_downbeat: bool
    begins_line: bool


def consensus_of(synopsis: Synopsis, title: str = "Consensus") -> Melody:
    timed = [variant for variant in synopsis.variants if variant.has_rhythm]
    meter = _commonest(variant.meter for variant in timed or synopsis.variants)
    voters = np.array([(one.has_rhythm or not timed) and one.meter == meter for one in synopsis.variants])
    columns = synopsis.consensus_columns.tolist()
    notes = [_vote(synopsis, voters, column, after) for column, after in zip_longest(columns, columns[1:])]
    for start, stop in pairwise(n for n, note in enumerate(notes) if note.on_downbeat):
        if (singers := _in_commonest_rhythm(synopsis, voters, columns[start : stop + 1])).any():
            for n in range(start, stop):
                timing = _vote(synopsis, singers, columns[n], columns[n + 1])
                notes[n] = notes[n]._replace(duration=timing.duration, rest_after=timing.rest_after)
    events, bar_starts = _write(notes, meter)
    bars = [Bar(start, meter, synopsis.key) for start in bar_starts[:-1]]
    bars.append(Bar(bar_starts[-1], meter, synopsis.key, "final"))
    remarks = () if timed else (("Remark", f"The consensus {NO_RHYTHM}"),)
    melody = Melody(tuple(events), tuple(bars), title=title, metadata=remarks)
    return melody.with_lines([n for n, note in enumerate(notes) if n and note.begins_line][: MAX_LINES - 1])


def _commonest(votes: Iterable[Vote]) -> Vote:
    """Of equals, the first."""
    return Counter(votes).most_common(1)[0][0]


def _commonest_place(votes: np.ndarray) -> int:
    """Like `_commonest`, and quick for many votes."""
    _, first, counts = np.unique(votes, return_index=True, return_counts=True)
    return first[counts == counts.max()].min()


def _majority(votes: np.ndarray) -> bool:
    return bool(2 * np.count_nonzero(votes) + votes[0] > len(votes))


def _length(quarters: np.ndarray) -> Fraction:
    commonest = Fraction(quarters[_commonest_place(quarters.round(6))])
    return min(commonest.limit_denominator(_FINEST), Fraction(LONGEST))


def _in_commonest_rhythm(synopsis: Synopsis, voters: np.ndarray, columns: list[int]) -> np.ndarray:
    """Of the voters that have every note from one downbeat to the next, those with the commonest rhythm.

    Lengths that are voted on one by one need not add up to a bar.
    """
    notes = synopsis.notes.take(synopsis.cells.note[:, columns])
    whole = (
        voters & synopsis.cells.filled[:, columns].all(axis=1) & notes["on_downbeat"][:, [0, -1]].all(axis=1)
    )
    if not whole.any():
        return whole
    rhythms = np.diff(notes["onset"]).round(6)
    return whole & (rhythms == _commonest(map(tuple, rhythms[whole].tolist()))).all(axis=1)


def _vote(synopsis: Synopsis, voters: np.ndarray, column: int, after: int | None) -> _Note:
    """A note lasts until the next of the consensus, so it takes in the time of passing notes."""
    places, pitches, filled = synopsis.cells
    present = filled[:, column]
    agreeing = present & (pitches[:, column] == synopsis.commonest[column])
    rows = present & voters if (present & voters).any() else present
    own = synopsis.notes.take(places[rows, column])
    span, rest = _length(own["duration"]), Fraction(0)
    if after is not None and (both := rows & filled[:, after]).any():
        first, second = (synopsis.notes.take(places[both, place]) for place in (column, after))
        span, rest = _length(second["onset"] - first["onset"]), _length(second["rest_before"])
    rest = rest if rest < span else Fraction(0)
    return _Note(
        pitch_of(synopsis.notes[places[agreeing.argmax(), column]]),
        max((span - rest).limit_denominator(_FINEST), Fraction(1, _FINEST)),
        rest,
        _majority(own["on_downbeat"]),
        _majority(own["begins_line"]),
    )


def _write(notes: Sequence[_Note], meter: Meter | None) -> tuple[list[Event], list[int]]:
    """The events, and those that begin a bar. A bar begins at each downbeat, and when the last is full."""
    events: list[Event] = []
    bar_starts: list[int] = []
    for stretch in _between_downbeats(notes):
        total = sum((note.duration + note.rest_after for note in stretch), Fraction(0))
        full = meter.quarters if meter else total
        room = full if stretch[0].on_downbeat else total % full or full
        bar_starts.append(len(events))
        for note in stretch:
            for pitch, left in ((note.pitch, note.duration), (None, note.rest_after)):
                while left:
                    if not room:
                        bar_starts.append(len(events))
                        room = full
                    part = min(left, room)
                    left, room = left - part, room - part
                    values = written(max(part.limit_denominator(_FINEST), Fraction(1, _FINEST)))
                    events += [
                        Event(pitch, value, tied=bool(pitch and (left or n < len(values))))
                        for n, value in enumerate(values, 1)
                    ]
    return events, bar_starts


def _between_downbeats(notes: Sequence[_Note]) -> Iterator[Sequence[_Note]]:
    starts = [n for n, note in enumerate(notes) if note.on_downbeat or not n]
    return (notes[start:stop] for start, stop in pairwise([*starts, len(notes)]))
