"""A quick upper bound on a fragment's score in each melody, in compiled code.

It is the alignment in bytes, with octaves ignored. That leaves twelve transpositions, so a vector has room
for two melodies. Each half of it takes the next melody as soon as it has finished one.
"""

import numpy as np
from numba import njit

from similarity.alignment.kernel import PACE, PITCH
from similarity.alignment.recurrence import fill_cell
from similarity.compiling import compiled
from similarity.vectors import INT8_LANES, allocate, load, load_from, store

HALF = INT8_LANES // 2


@compiled(error_model="numpy")
def best_bytes(
    gains: np.ndarray,
    entry: np.int8,
    skip: np.int8,
    notes: np.ndarray,
    starts: np.ndarray,
    melodies: np.ndarray,
) -> np.ndarray:
    """Each melody's best score in any transposition.

    `gains` goes by the melody's pace, from the least on, its pitch class, the fragment's note and the shift.
    """
    reach, count = len(gains) // 2, gains.shape[2]
    # With zeros between them, one load puts a note's gains in either half of a vector.
    rows = gains.reshape(-1, HALF)
    table = allocate((len(rows) + 1) * INT8_LANES, np.int8)
    table[:] = 0
    for row in range(len(rows)):
        for shift in range(HALF):
            table[row * INT8_LANES + HALF + shift] = rows[row, shift]
    state = allocate((2 * count + 2) * INT8_LANES, np.int8)  # two for each note, then the best, then zeros
    state[:] = 0
    scores = np.empty(len(melodies), np.int8)
    places, at, left = np.full(2, -1), np.zeros(2, np.int64), np.zeros(2, np.int64)
    taken = 0
    while True:
        for half in range(2):
            if left[half]:
                continue
            if places[half] >= 0:
                first = 2 * count * INT8_LANES + half * HALF
                scores[places[half]] = max(state[first : first + HALF])
            for cell in range(2 * count + 1):
                for lane in range(HALF):
                    state[np.uintp(cell * INT8_LANES + half * HALF + lane)] = 0
            places[half] = taken if taken < len(melodies) else -1
            if taken < len(melodies):
                at[half] = starts[melodies[taken]]
                left[half] = starts[melodies[taken] + 1] - at[half]
                taken += 1
        if places[0] < 0 and places[1] < 0:
            return scores
        for half in range(2):
            if places[half] < 0:  # it has nothing left to do, and follows the other
                at[half], left[half] = at[1 - half], left[1 - half]
        steps, one, other = min(left[0], left[1]), at[0], at[1]
        best, zero = load(state, 2 * count), load(state, 2 * count + 1)
        for step in range(steps):
            low = _row(notes, one + step, reach) * count * INT8_LANES + HALF
            high = _row(notes, other + step, reach) * count * INT8_LANES
            carried = zero, zero, zero, best
            for i in range(count):
                gain = load_from(table, low + i * INT8_LANES) + load_from(table, high + i * INT8_LANES)
                carried, _ = fill_cell(state, i, carried, gain, entry, skip)
            best = carried[3]
        store(state, 2 * count, best)
        for half in range(2):
            at[half] += steps
            left[half] -= steps


@njit(inline="always")
def _row(notes: np.ndarray, note: int, reach: int) -> np.int64:
    pitch, pace = np.uint32(notes[np.uintp(note), PITCH]), notes[np.uintp(note), PACE]
    return 12 * (min(max(pace, -reach), reach) + reach) + np.int64(pitch % np.uint32(12))
