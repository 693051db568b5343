"""The likeliest transpositions of a pair: those at which the two melodies' pitch histograms overlap most."""

import numpy as np
from numba import njit

from similarity.alignment.kernel import LENGTH, PITCH
from similarity.compiling import compiled
from similarity.vectors import LANES, converted, if_greater, larger, load, magnitude, smaller, spread, store

REACH = 15  # how far a shift may lie from the difference between the melodies' mean pitches
SHIFTS, _BINS = 2 * REACH + 1, 128
_NEVER = np.float32(-1e30)


@njit(nogil=True, error_model="numpy")
def _count_pitches(
    notes: np.ndarray, starts: np.ndarray, melody: int, shares: np.ndarray
) -> tuple[int, float]:
    """Writes a melody's histogram around its centre. Returns that pitch, and the mean's distance from it."""
    first, stop = np.uintp(starts[melody]), np.uintp(starts[melody + 1])
    total = pitches = 0
    for k in range(first, stop):
        total += notes[k, LENGTH]
        pitches += notes[k, PITCH]
    mean = pitches / (stop - first)
    centre, counts = int(mean + 0.5), np.zeros(_BINS, np.int32)
    for k in range(first, stop):
        place = min(max(notes[k, PITCH] - centre + _BINS // 2, REACH), _BINS - REACH - 1)
        counts[np.uintp(place)] += notes[k, LENGTH]
    for place in range(_BINS):
        # Whole numbers add up exactly, so it makes no difference which melody is the query.
        shares[place] = np.rint(np.float32(counts[place]) * np.float32(4096 / total))
    return centre, mean - centre


@compiled(error_model="numpy")
def likeliest_shifts(
    query_notes: np.ndarray, query_starts: np.ndarray, queries: np.ndarray,
    notes: np.ndarray, starts: np.ndarray, targets: np.ndarray, tries: int,
) -> np.ndarray:  # fmt: skip
    """By query, then try, then target: the semitones to add to the target. With no tries, one shift of 0.

    A tie goes to the shift with closer means. The targets are filled up to a whole number of vectors.
    """
    shifts = np.zeros((len(queries), max(tries, 1), -(-len(targets) // LANES) * LANES), np.int16)
    # Of each query: the bins that it uses, with their shares, and where in that list it starts.
    used, used_starts = np.empty((len(queries) * _BINS, 2), np.int16), np.zeros(len(queries) + 1, np.uintp)
    own_centres, own_means = np.empty(len(queries), np.int64), np.empty(len(queries), np.float32)
    shares, count = np.empty(_BINS, np.int16), 0
    for row, melody in enumerate(queries):
        own_centres[row], own_means[row] = _count_pitches(query_notes, query_starts, melody, shares)
        for place in range(_BINS):
            used[count, 0], used[count, 1] = place, shares[place]
            count += shares[place] > 0
        used_starts[row + 1] = count
    theirs, overlaps = np.zeros(_BINS * LANES, np.int16), np.empty(SHIFTS * LANES, np.float32)
    centres, means, best = np.zeros(LANES, np.int64), np.zeros(LANES, np.float32), np.empty(LANES, np.float32)
    for first in range(0, len(targets), LANES):
        for lane, target in enumerate(targets[first : first + LANES]):
            centres[lane], means[lane] = _count_pitches(notes, starts, target, shares)
            for place in range(_BINS):
                theirs[place * LANES + lane] = shares[place]
        for row in range(len(queries)):
            for k in range(SHIFTS):
                common = spread(np.int16(0))
                for at in range(used_starts[row], used_starts[row + 1]):
                    common += smaller(load(theirs, used[at, 0] - k + REACH), used[at, 1])
                apart = magnitude(load(means, 0) - own_means[row] + (k - REACH))
                store(overlaps, k, converted(common, overlaps) - apart * (1 / 32))
            for attempt in range(tries):
                most, choice = spread(_NEVER), spread(np.float32(0))
                for k in range(SHIFTS):
                    choice = if_greater(load(overlaps, k), most, k, choice)
                    most = larger(load(overlaps, k), most)
                store(best, 0, choice)
                for lane in range(LANES):
                    overlaps[int(best[lane]) * LANES + lane] = _NEVER
                    shifts[row, attempt, first + lane] = (
                        int(best[lane]) - REACH + own_centres[row] - centres[lane]
                    )
    return shifts
