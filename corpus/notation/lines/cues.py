"""The evidence for a line break at each gap between notes, and the other gaps that bear on it.

Gap N lies before sounding note N, so a melody has one more gap than notes: the first and last are its ends.
In a tune of usual length the time goes into calling NumPy, so like cues are worked out together, as rows,
or looked up.
"""

from bisect import bisect_left
from itertools import pairwise
from math import log2
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus.notation.lines.echoes import echoes
from corpus.notation.melody import SECTION_ENDS, Melody
from corpus.notation.rhythm import Meter

_NOTES_AWAY = np.array([0, -1, 1, -2, 2, -4, 4, -8, 8])[:, None]
_BARS_AWAY = np.array([-1, 1, -2, 2, -4, 4], float)[:, None]
_SPEEDS = np.array([np.pi, np.pi / 2])[:, None]  # of waves that take two and four bars
_BY_INTERVAL = np.array([(n / 6, abs(n) / 6, n == 0, abs(n) > 2) for n in range(-12, 13)]).T
_BY_DEGREE = np.array([(n == 0, n == 7, n == 2) for n in range(12)]).T  # in semitones above the last note
_BY_DISTANCE = np.log2(1 + np.arange(33)) / 3  # in notes
_PUNCTUATION = {"-": 1, ",": 2, ";": 2, ":": 2, ".": 3, "!": 3, "?": 3}


class Gaps(NamedTuple):
    cues: NDArray[np.float32]  # a row for each gap
    related: NDArray[np.intp]  # for each gap: those nearby, whole bars away, and in like passages; or -1


def describe_gaps(melody: Melody) -> Gaps:
    notes, count = melody.notes, len(melody)
    gaps, midi = np.arange(count + 1), np.array(notes.midi)
    time = np.array([*notes.onset, melody.onsets[-1]], float)
    spacing = time[1:] - time[:-1]
    pace = _median(spacing)
    meters = {meter: _of_meter(meter, melody, pace) for meter in {bar.meter for bar in melody.bars}}
    by_bar = [(beat, *meters[bar.meter]) for beat, bar in zip(melody.downbeats, melody.bars, strict=True)]
    downbeat, bar_length, metered, *of_meter = np.array(by_bar, float).T.take([*notes.bar, notes.bar[-1]], 1)
    place = (time - downbeat) / bar_length % 1 * metered
    strength = np.fmax([*melody.beat_strengths, 0.0], 0.0)  # 0 in free meter
    opens_section, changes = _bar_signs(melody)
    section = np.maximum.accumulate(gaps * opens_section)
    length, rest = _within(np.log2(spacing / pace), -4, 4), 1 - np.array(notes.duration, float) / spacing
    degrees = _BY_DEGREE.take(midi - midi[-1], 1, mode="wrap")
    height = _within(midi - _median(midi), -24, 24) / 6
    intervals = [0, *[after - before for before, after in pairwise(notes.midi)], 0]

    rhythm = np.rint(length * 8).astype(int) + 40
    echo, matched, like_start = echoes(midi, rhythm)
    alike = abs(place - place.take([0 * gaps, section, *echo])) < 1e-6  # at the same place in the bar

    cues = [opens_section, changes, gaps == 0, gaps == count]
    cues += [*_BY_INTERVAL.take(np.add(intervals, 12), 1, mode="clip"), metered, place]
    cues += [strength, strength == 1, strength == 0.5, alike[0] * metered, alike[1] * metered, *of_meter]
    distances = _BY_DISTANCE.take([gaps, count - gaps, gaps - section], mode="clip")
    bars = np.array([time - time[0], time - time[section], time[-1] - time]) / bar_length
    angles = (bars[:, None] * _SPEEDS).reshape(-1, count + 1)
    waves = _interleaved(np.sin(angles), np.cos(angles)) * metered
    repeats = _interleaved(matched / 6, like_start / 6, (matched > 3) & alike[2:])

    written_ends, written_begins = _written(melody)
    ends = [*written_ends, length, length > 0.9, length > 1.5, rest, rest > 0, height, strength[:-1]]
    ends += [np.minimum(spacing / bar_length[:-1], 2), *degrees]
    begins = [*written_begins, length, height, *degrees[:2]]
    sides = np.zeros((len(ends) + len(begins), count + 1))
    sides[: len(ends), 1:], sides[len(ends) :, :-1] = ends, begins

    targets = time + bar_length * _BARS_AWAY
    bars_away = np.where(targets > time[0] - bar_length / 2, time.searchsorted(targets), -1)
    related = np.concatenate([gaps + _NOTES_AWAY, bars_away, echo])
    related[(related < 0) | (related > count)] = -1
    rows = np.concatenate([cues, distances, waves, repeats, sides], dtype=np.float32)
    return Gaps(rows.T, related.T.copy())


def _of_meter(meter: Meter | None, melody: Melody, pace: float) -> tuple[float, ...]:
    """A bar's length in ticks and whether it has a meter. Then its cues, and one of the melody's length."""
    length = 4 * meter.count * melody.ticks / meter.unit if meter else 4 * pace
    quarters = length / melody.ticks
    in_notes, in_quarters = min(max(log2(length / pace), 0), 5), min(max(log2(quarters), -2), 4)
    size = min(log2(len(melody)), 9) / 3 - 2
    return length, meter is not None, in_notes / 2, in_quarters / 2, quarters % 1.5 == 0, size


def _median(values: NDArray) -> float:
    ordered = sorted(values.tolist())
    return (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2


def _within(values: NDArray, low: float, high: float) -> NDArray:
    return np.minimum(np.maximum(values, low), high)


def _interleaved(*tables: NDArray) -> NDArray:
    """The first row of each table, then the second of each, and so on."""
    return np.concatenate(tables, axis=1).reshape(-1, tables[0].shape[1])


def _bar_signs(melody: Melody) -> NDArray[np.bool_]:
    """For each gap, whether a section opens there, and whether the meter or key changes."""
    struck = melody.notes.event
    signs = np.zeros((2, len(struck) + 1), bool)
    for before, bar in pairwise(melody.bars):
        if bar.opens_repeat or before.barline in SECTION_ENDS:
            signs[0, bisect_left(struck, bar.start)] = True
        if bar.meter != before.meter or bar.key != before.key:
            signs[1, bisect_left(struck, bar.start)] = True
    return signs


def _written(melody: Melody) -> tuple[NDArray, list[NDArray]]:
    """What the page shows: of each note as a line's last, and of each as a line's first."""
    events, punctuation = melody.events, 0
    signs = bytearray()
    for start, stop in pairwise([*melody.notes.event, len(events)]):
        note, slurs, fermata, trill = events[start], 0, False, False
        for event in events[start:stop]:
            slurs += event.slur_starts - event.slur_stops
            fermata, trill = fermata or "fermata" in event.marks, trill or "trill" in event.marks
        if lyric := note.lyric.strip("\"'’”»)"):
            punctuation = _PUNCTUATION.get(lyric[-1], 0)
        first = lyric[:1]
        signs.extend((punctuation == 1, punctuation == 2, punctuation == 3, fermata, trill))
        signs.extend((slurs > 0, slurs < 0, note.tied, first != "", first == "-", first.isupper()))
    rows = np.frombuffer(signs, bool).reshape(len(melody), -1).T
    sung = np.count_nonzero(rows[8]) / len(melody)
    return rows[:8], [*rows[8:], np.full(len(melody), sung)]
