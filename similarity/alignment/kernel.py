"""The alignment of `align`: a query against a vector of targets at once, in compiled code.

Matching two notes scores

    nearness(difference in pitch) × (a · a′) + (b · b′) + bias

where a and b are the two halves of each note's channels. `recurrence.py` chains the matches.

Melodies come as one array of notes, a row of bytes for each, and the row at which each melody starts.
A shift is the number of semitones added to a target to make it lie on the query. Scores go in and out in
units of 1 / UNIT². Inside they are whole numbers of 1 / UNIT, which fit in 16 bits unless some seven hundred
notes match. Such a pair is aligned again in 32 bits.
"""

from typing import Any

import numpy as np
from numba import njit

from similarity.alignment.recurrence import fill_cell, trace_back
from similarity.compiling import compiled
from similarity.vectors import (
    LANES,
    allocate,
    any_less,
    byte_products,
    converted,
    high_product,
    if_greater,
    less_or_zero,
    load,
    load_from,
    magnitude,
    smaller,
    spread,
    spread_twin,
    store,
    store_bytes,
)

HALF = 4
_BITS = 5
UNIT = 2**_BITS  # a byte holds a fitted number times this
LIMIT = 88  # channels are cut off here, so that the product of two halves fits in 16 bits
PITCH, LENGTH, PACE, ENTRY, CHANNELS = range(5)  # the columns of a note
WIDTH = CHANNELS + 2 * HALF
BIAS, SKIP, NEAR, FADE = range(4)  # the entries of `scoring`

# The kernel reads a note as words of two bytes: pitch and length, pace and entry, then the channels.
_WORDS, _A, _B = WIDTH // 2, CHANNELS // 2, (CHANNELS + HALF) // 2
_RAISED = LIMIT * 0x101  # a query's channels are raised by LIMIT, since one factor has to be without a sign
_SAME = 2 ** (16 - _BITS)  # the nearness of equal pitches
_FAR = 31  # semitones, beyond which nearness falls no further
_NEARNESS = 2 * 128 * LANES  # room for every pitch at two shifts
_SAFE = 2**15 - 2 * 2**15 // UNIT  # below this, no single match can overflow 16 bits

_inner = njit(nogil=True, error_model="numpy")
_compiled = compiled(error_model="numpy")


@njit(inline="always")
def _limited(channel: int) -> int:
    return min(max(channel, -LIMIT), LIMIT)


@_inner
def _pack(notes: np.ndarray, starts: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The targets side by side: by note, then word, then lane. After a melody's end, its lane is 0."""
    longest, words = 0, notes.reshape(-1).view(np.int16)
    for target in targets:
        longest = max(longest, starts[target + 1] - starts[target])
    block = np.zeros(longest * _WORDS * LANES, np.int16)
    for lane, target in enumerate(targets):
        first = starts[target] * _WORDS
        for word in range(starts[target + 1] * _WORDS - first):
            block[np.uintp(word * LANES + lane)] = words[np.uintp(first + word)]
    channels = block.view(np.int8)
    for j in range(longest):
        for byte in range(CHANNELS * LANES, WIDTH * LANES):
            at = np.uintp(j * WIDTH * LANES + byte)
            channels[at] = _limited(channels[at])
    return block


@_inner
def _unpack(notes: np.ndarray, first: int, stop: int) -> tuple[np.ndarray, np.ndarray]:
    """A query's words for `spread_twin`, and its different pitches.

    A note's first word is the place of its pitch in the table of nearness.
    """
    query, pitches, kinds = np.empty((stop - first) * _WORDS, np.uint32), np.empty(129, np.int16), 0
    for k in range(first, stop):
        at, kind, pitches[kinds] = (k - first) * _WORDS, 0, notes[k, PITCH]
        while pitches[kind] != notes[k, PITCH]:
            kind += 1
        kinds = max(kinds, kind + 1)
        query[at], query[at + 1] = 2 * kind * LANES, notes[k, ENTRY] * 0x10001
        for word in range(_A, _WORDS):
            low, high = _limited(notes[k, 2 * word]), _limited(notes[k, 2 * word + 1])
            query[at + word] = (low + high * 0x100 + _RAISED) * 0x10001
    return query, pitches[:kinds]


@njit(inline="always")
def _product(half: Any, low: Any, high: Any) -> Any:
    return byte_products(half[0], low) + byte_products(half[1], high)


@_inner
def _fill(
    query: np.ndarray, pitches: np.ndarray, block: np.ndarray, shifts: Any, others: Any, scoring: np.ndarray,
    state: np.ndarray, nearness: np.ndarray, trace: np.ndarray | None, traced: int,
) -> tuple[Any, Any]:  # fmt: skip
    """Each lane's score at `shifts`, and at `others` unless that is None. Scores are as wide as `state`.

    Two shifts share the products of the channels. The first `traced` lanes write a byte a cell to `trace`.
    """
    count, tables = len(query) // _WORDS, 1 if others is None else 2
    bias, skip = int(scoring[BIAS] / UNIT), int(scoring[SKIP] / UNIT)
    near, fade = spread(np.int16(scoring[NEAR] * _SAME + 0.5)), int(max(scoring[FADE], 0) * _SAME + 0.5)
    zero = best = other_best = converted(spread(np.int16(0)), state)
    for cell in range(2 * tables * count):
        store(state, cell, zero)
    for j in range(len(block) // (_WORDS * LANES)):
        at = j * _WORDS
        pitch, entry = load(block, at) & 255, converted(load(block, at + 1) >> 8, state)
        for kind in range(len(pitches)):
            higher = pitch - pitches[kind]
            store(nearness, 2 * kind, _nearness(higher + shifts, near, fade))
            if others is not None:
                store(nearness, 2 * kind + 1, _nearness(higher + others, near, fade))
        a, b = (
            (load(block, at + _A), load(block, at + _A + 1)),
            (load(block, at + _B), load(block, at + _B + 1)),
        )
        # Both products are rounded down, which one more unit makes up for. Past its end a lane only loses.
        a_excess = _product(a, _RAISED, _RAISED)
        b_excess = _product(b, _RAISED, _RAISED) - if_greater(load(block, at), 0, (bias + 1) * UNIT, -UNIT)
        carried, other = (zero, zero, zero, best), (zero, zero, zero, other_best)
        for i in range(count):
            note = np.uintp(i * _WORDS)
            a_product = _product(a, _word(query, note, _A), _word(query, note, _A + 1)) - a_excess
            b_product = _product(b, _word(query, note, _B), _word(query, note, _B + 1)) - b_excess
            place, entries = np.intp(query[note]), entry + converted(_word(query, note, 1), state)
            gain = high_product(a_product, load_from(nearness, place)) + (b_product >> _BITS)
            carried, step = fill_cell(state, tables * i, carried, converted(gain, state), entries, skip)
            if trace is not None:
                store_bytes(trace, (j * count + i) * traced, step)
            if others is not None:
                gain = high_product(a_product, load_from(nearness, place + LANES)) + (b_product >> _BITS)
                other, step = fill_cell(state, tables * i + 1, other, converted(gain, state), entries, skip)
        best, other_best = carried[3], other[3]
    return best, other_best


@njit(inline="always")
def _nearness(higher: Any, near: Any, fade: int) -> Any:
    apart = smaller(magnitude(higher), _FAR)
    return if_greater(apart, 0, less_or_zero(near, apart * fade), _SAME)


@njit(inline="always")
def _word(query: np.ndarray, note: Any, word: int) -> Any:
    return spread_twin(query[note + np.uintp(word)])


@_compiled
def score(
    query_notes: np.ndarray, query_starts: np.ndarray, queries: np.ndarray,
    notes: np.ndarray, starts: np.ndarray, targets: np.ndarray, scoring: np.ndarray, shifts: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:  # fmt: skip
    """The best score of each query with each target, and its shift. It is fastest with the longest first.

    `shifts` holds those to try, as `likeliest_shifts` gives them.
    """
    scores = np.empty((len(queries), len(targets)), np.float32)
    chosen = np.empty((len(queries), len(targets)), np.int16)
    unpacked = [_unpack(query_notes, query_starts[melody], query_starts[melody + 1]) for melody in queries]
    room = 0
    for query, _ in unpacked:
        room = max(room, 2 * len(query) // _WORDS * LANES)
    narrow, wide = allocate(2 * room, np.int16), allocate(room, np.int32)
    nearness, best, tries = allocate(_NEARNESS, np.int16), np.empty(LANES, np.int32), shifts.shape[1]
    found = np.empty((tries + 1) * LANES, np.int16)
    for first in range(0, len(targets), LANES):
        group = targets[first : first + LANES]
        block = _pack(notes, starts, group)
        for row, (query, pitches) in enumerate(unpacked):
            for attempt in range(0, tries, 2):
                shift = load(shifts[row, attempt], first // LANES)
                if attempt + 1 < tries:
                    other = load(shifts[row, attempt + 1], first // LANES)
                    both = _fill(query, pitches, block, shift, other, scoring, narrow, nearness, None, 0)
                else:
                    both = _fill(query, pitches, block, shift, None, scoring, narrow, nearness, None, 0)
                store(found, attempt, both[0])
                store(found, attempt + 1, both[1])
            for attempt, tried in enumerate(shifts[row]):
                store(best, 0, converted(load(found, attempt), best))
                if any_less(spread(np.int16(_SAFE)), load(found, attempt)):
                    shift = load(tried, first // LANES)
                    store(
                        best,
                        0,
                        _fill(query, pitches, block, shift, None, scoring, wide, nearness, None, 0)[0],
                    )
                for lane in range(len(group)):
                    if attempt == 0 or UNIT * best[lane] > scores[row, first + lane]:
                        scores[row, first + lane] = UNIT * best[lane]
                        chosen[row, first + lane] = tried[first + lane]
    return scores, chosen


@_compiled
def match(
    query_notes: np.ndarray, query_starts: np.ndarray, melody: int,
    notes: np.ndarray, starts: np.ndarray, targets: np.ndarray, scoring: np.ndarray, shifts: np.ndarray,
) -> np.ndarray:  # fmt: skip
    """For each of up to sixteen targets and each note of the query, the note it matches, or -1."""
    query, pitches = _unpack(query_notes, query_starts[melody], query_starts[melody + 1])
    block = _pack(notes, starts, targets)
    count, traced = len(query) // _WORDS, len(targets)
    cells = count * (len(block) // (_WORDS * LANES))
    trace, padded = np.empty(cells * traced + LANES, np.int8), np.zeros(LANES, np.int16)
    for lane in range(traced):
        padded[lane] = shifts[lane]
    state, nearness = allocate(2 * count * LANES, np.int32), allocate(_NEARNESS, np.int16)
    _fill(query, pitches, block, load(padded, 0), None, scoring, state, nearness, trace, traced)
    matches = np.full((traced, count), -1, np.int32)
    for lane in range(traced):
        trace_back(trace[lane : cells * traced : traced], matches[lane])
    return matches


@_compiled
def own_scores(
    notes: np.ndarray, starts: np.ndarray, melodies: np.ndarray, scoring: np.ndarray
) -> np.ndarray:
    """What each melody's notes gain from matching themselves, rounded as in `score`."""
    totals, bias = np.zeros(len(melodies)), int(scoring[BIAS] / UNIT)
    for place, melody in enumerate(melodies):
        total = 0
        for k in range(np.uintp(starts[melody]), np.uintp(starts[melody + 1])):
            a = b = 0
            for channel in range(CHANNELS, CHANNELS + HALF):
                a += _limited(notes[k, channel]) ** 2
                b += _limited(notes[k, channel + HALF]) ** 2
            total += (a >> _BITS) + (b >> _BITS) + 1 + bias
        totals[place] = UNIT * total
    return totals
