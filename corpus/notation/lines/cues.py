"""The evidence for a line break at each gap between notes, and the other gaps that bear on it.

Gap N lies before sounding note N, so a melody has one more gap than notes: the first and last are its ends.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus.notation.melody import SECTION_ENDS, Melody

_NOTES_AWAY = np.array([0, -1, 1, -2, 2, -4, 4, -8, 8])
_BARS_AWAY = np.array([-1, 1, -2, 2, -4, 4])
_AFTER = np.arange(12)
_BEFORE = -1 - _AFTER
_AROUND = np.column_stack([_AFTER, _BEFORE]).ravel()[:16]


class Gaps(NamedTuple):
    cues: NDArray[np.float32]  # a row for each gap
    related: NDArray[np.intp]  # for each gap: those nearby, whole bars away, and in like passages; or -1


def describe_gaps(melody: Melody) -> Gaps:
    notes, count = melody.notes, len(melody)
    time = np.array([*notes.onset, melody.onsets[-1]], float)
    spacing = np.diff(time)
    pace = float(np.median(spacing))
    midi = np.array(notes.midi)
    interval = np.diff(midi, prepend=midi[0], append=midi[-1])
    bar = np.array([*notes.bar, notes.bar[-1]])
    lengths = [4 * b.meter.count * melody.ticks / b.meter.unit if b.meter else 0 for b in melody.bars]
    metered = np.array(lengths)[bar] > 0
    bar_length = np.where(metered, np.array(lengths)[bar], 4 * pace)
    place = (time - np.array(melody.downbeats, float)[bar]) / bar_length % 1 * metered
    strength = np.nan_to_num([*melody.beat_strengths, 0])
    ends, begins, written = _written(melody)

    gaps = np.arange(count + 1)
    section = np.maximum.accumulate(np.where(written[0], gaps, 0))
    length, rest = np.log2(spacing / pace).clip(-4, 4), 1 - np.array(notes.duration) / spacing
    degree, height = (midi - midi[-1]) % 12, (midi - np.median(midi)).clip(-24, 24) / 6
    ends += [length, length > 0.9, length > 1.5, rest, rest > 0, height, strength[:-1]]
    ends += [np.minimum(spacing / bar_length[:-1], 2), degree == 0, degree == 7, degree == 2]
    begins += [length, height, degree == 0, degree == 7]
    cues = [*written, gaps == 0, gaps == count, interval.clip(-12, 12) / 6, abs(interval).clip(0, 12) / 6]
    cues += [interval == 0, abs(interval) > 2, metered, place, strength, strength == 1, strength == 0.5]
    cues += [metered & (abs(place - place[0]) < 1e-6), metered & (abs(place - place[section]) < 1e-6)]
    cues += [np.log2(bar_length / pace).clip(0, 5) / 2, np.log2(bar_length / melody.ticks).clip(-2, 4) / 2]
    cues += [bar_length / melody.ticks % 1.5 == 0, np.full(count + 1, min(np.log2(count), 9) / 3 - 2)]
    cues += [np.log2(1 + np.minimum(away, 32)) / 3 for away in (gaps, count - gaps, gaps - section)]
    for bars in (
        (time - time[0]) / bar_length,
        (time - time[section]) / bar_length,
        (time[-1] - time) / bar_length,
    ):
        cues += [wave(2 * np.pi * bars / period) * metered for period in (2, 4) for wave in (np.sin, np.cos)]

    targets = time[:, None] + bar_length[:, None] * _BARS_AWAY
    bars_away = np.where(targets > time[0] - bar_length[:, None] / 2, np.searchsorted(time, targets), -1)
    related = [gaps[:, None] + _NOTES_AWAY, bars_away]
    rhythm = np.round(length * 8).astype(int) + 40
    tune = midi + 256 * rhythm
    for symbols, offsets in (tune, _AFTER), (midi, _BEFORE), (tune, _AROUND), (rhythm, _AROUND):
        echo, matched, like_start = _echoes(symbols, offsets)
        related.append(echo)
        cues += [matched / 6, like_start / 6, (matched > 3) & (abs(place - place[echo]) < 1e-6)]

    sides = np.zeros((len(ends) + len(begins), count + 1))
    sides[: len(ends), 1:], sides[len(ends) :, :-1] = ends, begins
    others = np.column_stack(related)
    return Gaps(
        np.vstack([cues, sides]).T.astype(np.float32), np.where((others < 0) | (others > count), -1, others)
    )


def _written(melody: Melody) -> tuple[list[NDArray], list[NDArray], list[NDArray]]:
    """What the page shows: of each note as a line's last, of each as a line's first, and of each gap."""
    struck = np.array(melody.notes.event)
    events = [melody.events[index] for index in melody.notes.event]
    lyrics = [event.lyric.strip("\"'’”»)") for event in events]
    sung = np.array([bool(lyric) for lyric in lyrics])
    latest = np.maximum.accumulate(np.where(sung, np.arange(len(sung)), 0))
    last, first = (
        np.array([lyric[-1:] for lyric in lyrics])[latest],
        np.array([lyric[:1] for lyric in lyrics]),
    )
    signs = [(e.slur_starts - e.slur_stops, "fermata" in e.marks, "trill" in e.marks) for e in melody.events]
    slurs, fermata, trill = np.add.reduceat(np.array(signs), struck).T
    ends = [
        last == "-",
        (last == ",") | (last == ";") | (last == ":"),
        (last == ".") | (last == "!") | (last == "?"),
    ]
    ends += [fermata > 0, trill > 0, slurs > 0, slurs < 0, np.array([event.tied for event in events])]
    begins = [sung, first == "-", np.char.isupper(first), np.full(len(sung), sung.mean())]
    section, change = np.zeros((2, len(struck) + 1))
    for before, bar in zip(melody.bars, melody.bars[1:], strict=False):
        if bar.opens_repeat or before.barline in SECTION_ENDS:
            section[np.searchsorted(struck, bar.start)] = 1
        if bar.meter != before.meter or bar.key != before.key:
            change[np.searchsorted(struck, bar.start)] = 1
    return ends, begins, [section, change]


def _echoes(symbols: NDArray, offsets: NDArray) -> tuple[NDArray, NDArray, NDArray]:
    """For each gap: the other that matches longest at these offsets, how long, and how long an end does."""
    count = len(symbols) + 1
    padded = np.concatenate([np.full(16, -1), symbols, np.full(16, -2)])
    contexts = padded[np.arange(16, 16 + count)[:, None] + offsets]
    order = np.lexsort(contexts.T[::-1])
    shared = np.zeros(count + 1)
    shared[1:-1] = (contexts[order[1:]] == contexts[order[:-1]]).cumprod(axis=1).sum(axis=1)
    echo, matched = np.empty(count, int), np.empty(count)
    echo[order] = order[(np.arange(count) + np.where(shared[1:] > shared[:-1], 1, -1)) % count]
    matched[order] = np.maximum(shared[1:], shared[:-1])
    edge = contexts[-1 if offsets[0] < 0 else 0]
    return np.where(matched > 2, echo, -1), matched, (contexts == edge).cumprod(axis=1).sum(axis=1)
