"""The alignment of a fragment with one melody at a time, in compiled code. Each lane is a transposition."""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

from similarity.alignment.kernel import PACE, PITCH
from similarity.alignment.recurrence import fill_cell, trace_back
from similarity.alignment.shifts import REACH, SHIFTS
from similarity.compiling import compiled
from similarity.vectors import INT8_LANES, LANES, allocate, load_from, spread, store, store_bytes

UNISON = 320  # the place of equal pitches in `Gains.pitch`, which has as many on either side

_compiled = compiled(error_model="numpy")


class Gains(NamedTuple):
    """What a match gains and a gap costs, all in one kind of whole number."""

    pitch: np.ndarray  # by how far the melody's note lies above the fragment's
    rhythm: np.ndarray  # by the melody's pace byte, then by the fragment's note
    entry: Any
    skip: Any


@njit(inline="always")
def _lowest_shift(midi: np.ndarray, notes: np.ndarray, first: int, stop: int) -> int:
    total = 0
    for k in range(np.uintp(first), np.uintp(stop)):
        total += notes[k, PITCH]
    return int(sum(midi) / len(midi) + 0.5) - int(total / (stop - first) + 0.5) - REACH


@njit(nogil=True, error_model="numpy")
def _fill(
    midi: np.ndarray, gains: Gains, notes: np.ndarray, first: int, stop: int, shift: int,
    state: np.ndarray, trace: np.ndarray | None,
) -> Any:  # fmt: skip
    """The score at each shift from this one up. `trace` gets the first lane's steps."""
    count, entry, skip = len(midi), gains.entry, gains.skip
    zero = best = spread(entry) - entry
    for cell in range(2 * count):
        store(state, cell, zero)
    for j in range(stop - first):
        note = np.uintp(first + j)
        pitch, pace = UNISON + notes[note, PITCH] + shift, np.uint8(notes[note, PACE])
        carried = zero, zero, zero, best
        for i in range(count):
            gain = load_from(gains.pitch, pitch - midi[i]) + gains.rhythm[pace, i]
            carried, step = fill_cell(state, i, carried, gain, entry, skip)
            if trace is not None:
                store_bytes(trace, j * count + i, step)
        best = carried[3]
    return best


@_compiled
def best_scores(
    midi: np.ndarray, gains: Gains, notes: np.ndarray, starts: np.ndarray, melodies: np.ndarray, lanes: int
) -> np.ndarray:
    """Each melody's score at each shift, from the lowest up. A vector of `gains` has so many `lanes`."""
    scores = np.empty((len(melodies), INT8_LANES), gains.pitch.dtype)
    state = allocate(2 * len(midi) * lanes, gains.pitch.dtype)
    for row, melody in enumerate(melodies):
        first, stop = starts[melody], starts[melody + 1]
        lowest = _lowest_shift(midi, notes, first, stop)
        for part in range(INT8_LANES // lanes):
            found = _fill(midi, gains, notes, first, stop, lowest + part * lanes, state, None)
            store(scores, row * (INT8_LANES // lanes) + part, found)
    return scores[:, :SHIFTS]


@_compiled
def match(
    midi: np.ndarray, gains: Gains, notes: np.ndarray, starts: np.ndarray, melody: int, shift: int
) -> np.ndarray:
    """For each note of the fragment, the melody's note that it matches, or -1. `gains` has 32 bits."""
    first, stop = starts[melody], starts[melody + 1]
    cells, matches = (stop - first) * len(midi), np.full(len(midi), -1, np.int32)
    trace = np.empty(cells + LANES, np.int8)
    _fill(midi, gains, notes, first, stop, shift, allocate(2 * len(midi) * LANES, np.int32), trace)
    trace_back(trace[:cells], matches)
    return matches
