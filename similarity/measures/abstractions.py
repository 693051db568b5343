"""Abstractions: each turns a melody into a sequence for one of the comparisons.

They are those of section 3.1 of Frieler and Müllensiefen (2005), "The SIMILE algorithm for melodic
similarity". Class boundaries are from the authors' R package, melsim. A *symbol* is a whole number that is
only ever equal to another or not; a *curve* is a series of real values. Only sounding notes count.
"""

from bisect import bisect_left
from collections.abc import Sequence
from operator import sub

import numpy as np
from numpy.typing import NDArray

from corpus.notation.melody import Melody

Curve = NDArray[np.float64]

DURATION_BOUNDARIES = (0.45, 0.9, 1.8, 3.3)  # beats
INTERVAL_BOUNDARIES = (-8, -5, -3, -1, 0, 2, 4, 7)  # the highest interval of each class, in semitones
SMALLEST_LEAP = 3  # semitones
STRONG_BEAT = 0.5
CURVE_POINTS = 64
FOURIER_WAVES = 8
POINTS_IN_A_BEAT = 8


def midi_pitches(melody: Melody) -> list[int]:
    """Symbols: each note's MIDI number."""
    return list(melody.notes.midi)


def intervals(melody: Melody) -> list[int]:
    """Symbols: the semitones from each note to the next."""
    return _steps(melody.notes.midi)


def interval_classes(melody: Melody) -> list[int]:
    """Symbols from −4 to 4: a repeat, or 1–2, 3–4, 5–7 or more semitones, down or up."""
    return [bisect_left(INTERVAL_BOUNDARIES, interval) - 4 for interval in intervals(melody)]


def parsons_code(melody: Melody) -> list[int]:
    """Symbols: −1 for down, 0 for a repeat and 1 for up."""
    return [(interval > 0) - (interval < 0) for interval in intervals(melody)]


def beat_lengths(melody: Melody) -> list[float]:
    """Each note's time until the next, in beats. The last note has its own duration.

    A beat is a dotted quarter in 6/8, and a quarter in free meter.
    """
    meters = [bar.meter for bar in melody.bars]
    beats = {meter: melody.ticks * float(meter.beat if meter else 1) for meter in set(meters)}
    in_bar = [beats[meter] for meter in meters]
    return [ticks / in_bar[bar] for ticks, bar in zip(_tick_lengths(melody), melody.notes.bar, strict=True)]


def duration_classes(melody: Melody) -> list[int]:
    """Symbols from 0 (very short) to 4 (very long): beat lengths split at 0.45, 0.9, 1.8 and 3.3."""
    return [bisect_left(DURATION_BOUNDARIES, length) for length in beat_lengths(melody)]


def accents(melody: Melody) -> list[int]:
    """Symbols from 0 to 4: how many of four rules accent each note.

    The note is on a strong beat (a metric weight of 0.5 or more), is longer than the note before, follows a
    leap of three semitones or more, or ends its line.
    """
    lengthened, leaps = [0, *_steps(_tick_lengths(melody))], [0, *intervals(melody)]
    line_ends = [*_steps(melody.notes.line), 1]
    return [
        (strength >= STRONG_BEAT) + (longer > 0) + (abs(leap) >= SMALLEST_LEAP) + (end > 0)
        for strength, longer, leap, end in zip(
            melody.beat_strengths, lengthened, leaps, line_ends, strict=True
        )
    ]


def contour_pitches(melody: Melody) -> list[int]:
    """Symbols: the smoothed contour at each note, rounded to a semitone (a half rounds up).

    The first and last pitch and the turning points stay, and so do their repeats. Other notes move to
    the straight line in time between them.
    """
    contour, onset = midi_pitches(melody), melody.notes.onset

    def straighten(start: int, end: int) -> None:
        pitch, origin = contour[start], onset[start]
        rise, time = contour[end] - pitch, onset[end] - origin
        for between in range(start + 1, end):
            contour[between] = pitch + (2 * rise * (onset[between] - origin) + time) // (2 * time)

    start = end = direction = 0
    for note, interval in enumerate(intervals(melody)):
        if interval:
            if interval * direction <= 0:
                if end - start > 1:
                    straighten(start, end)
                start, direction = note, interval
            end = note + 1
    straighten(start, end)
    return contour


def pitch_curve(melody: Melody) -> Curve:
    """A curve: the pitch in each of 64 equal parts of the melody's time, less its mean."""
    return _over_time(melody, midi_pitches(melody))


def contour_curve(melody: Melody) -> Curve:
    """A curve: the smoothed contour in each of 64 equal parts of the melody's time, less its mean."""
    return _over_time(melody, contour_pitches(melody))


def fourier_contour(melody: Melody) -> Curve:
    """A curve: the pitch curve rebuilt from its eight slowest Fourier components."""
    return np.fft.irfft(np.fft.rfft(pitch_curve(melody))[: FOURIER_WAVES + 1], CURVE_POINTS)


def gaussified_onsets(melody: Melody) -> Curve:
    """A curve: a bell at each onset, with a deviation of an eighth of a beat, after Frieler (2004).

    It has eight points to the beat, and is timed from the downbeat of the first note's bar.
    """
    notes, reach = melody.notes, 4
    meter = melody.bars[notes.bar[0]].meter
    lead = (notes.onset[0] - melody.downbeats[notes.bar[0]]) / melody.ticks / meter.beat if meter else 0
    centres = reach + POINTS_IN_A_BEAT * np.cumsum([lead, *beat_lengths(melody)[:-1]])[:, None]
    points = np.rint(centres).astype(np.int64) + np.arange(-reach, reach + 1)
    return np.bincount(points.ravel(), np.exp(-((points - centres) ** 2) / 2).ravel()).astype(np.float64)


def _steps(values: Sequence[int]) -> list[int]:
    return list(map(sub, values[1:], values))


def _tick_lengths(melody: Melody) -> list[int]:
    notes = melody.notes
    return [*_steps(notes.onset), notes.duration[-1]]


def _over_time(melody: Melody, pitches: list[int]) -> Curve:
    lengths = np.array([0, *_tick_lengths(melody)], np.float64)
    area = np.cumsum(lengths * np.array([0, *(pitch - pitches[0] for pitch in pitches)]))
    times = lengths.cumsum()
    parts = np.diff(np.interp(np.linspace(0, times[-1], CURVE_POINTS + 1), times, area))
    return (parts - parts.mean()) * CURVE_POINTS / times[-1]
