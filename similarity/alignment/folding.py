"""Folding repeats by their content, so that a section counts once however often it is written or played.

A melody is first played out. A passage that then follows itself at once is dropped, as a repeat sign would
drop it. So is a long one that only ends otherwise, which leaves its first and second ending.
"""

from collections.abc import Sequence

import numpy as np
from numba import njit

from corpus.notation.melody import Melody
from corpus.notation.repeats import as_played
from similarity.alignment.description import Columns, gather_columns
from similarity.compiling import compiled

SHORTEST = 8  # notes; a shorter repeat is a motif, and stays
SHORTEST_WITH_ENDINGS, BEFORE_ENDING = 16, 0.75  # such a repeat's notes, and their least share of its section


def folded_columns(melodies: Sequence[Melody]) -> Columns:
    """The notes of each melody as it is played, without its repeats."""
    columns = gather_columns([as_played(melody) for melody in melodies])
    starts = np.searchsorted(columns.melody, np.arange(len(melodies) + 1))
    return _rearranged(columns, _unrepeated(columns.midi + 1j * columns.sounding, starts))


def halves_swapped(columns: Columns) -> Columns:
    """Each melody begun with its second half: at the line break nearest to its middle, if there is any."""
    order = []
    for notes in np.split(np.arange(len(columns.melody)), np.flatnonzero(np.diff(columns.melody)) + 1):
        middle, breaks = len(notes) // 2, np.flatnonzero(np.diff(columns.line[notes])) + 1
        order.append(np.roll(notes, -min(breaks, key=lambda note: abs(note - middle), default=middle)))
    return _rearranged(columns, np.concatenate(order))


def _rearranged(columns: Columns, notes: np.ndarray) -> Columns:
    """These notes, with the lines of each melody numbered anew."""
    opens_line = (np.diff(columns.melody, prepend=-1) != 0) | (np.diff(columns.line, prepend=-1) != 0)
    columns, line = columns.take(notes), np.cumsum(opens_line[notes])
    first, last = np.diff(columns.melody, prepend=-1) != 0, np.diff(columns.melody, append=-1) != 0
    return columns._replace(
        line=line - line[first][columns.melody], length=np.where(last, columns.sounding, columns.length)
    )


@njit(nogil=True)
def _drop_repeats(sounds: np.ndarray, notes: np.ndarray, fewest: int, share: float) -> np.ndarray:
    """The notes without each run that is equal to the notes one period earlier, longest periods first."""
    for period in range(len(notes) - fewest, fewest - 1, -1):
        needed = max(fewest, int(np.ceil(share * period)))
        probe = period + needed - 1  # every run that is long enough has one of the probed notes
        while probe < len(notes):
            start = stop = probe
            if sounds[notes[probe]] == sounds[notes[probe - period]]:
                while start > period and sounds[notes[start - 1]] == sounds[notes[start - 1 - period]]:
                    start -= 1
                stop, end = start, min(start + period, len(notes))
                while stop < end and sounds[notes[stop]] == sounds[notes[stop - period]]:
                    stop += 1
            if stop - start >= needed:
                notes, stop = np.concatenate((notes[:start], notes[stop:])), start - 1
            probe = stop + needed
    return notes


@compiled()
def _unrepeated(sounds: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Which notes stay. `sounds` are equal where two notes have the same pitch and duration."""
    kept = np.zeros(len(sounds), np.bool_)
    for melody in range(len(starts) - 1):
        notes = np.arange(starts[melody], starts[melody + 1])
        for fewest, share in ((SHORTEST, 1.0), (SHORTEST_WITH_ENDINGS, BEFORE_ENDING)):
            before = len(notes) + 1
            while len(notes) < before:
                before, notes = len(notes), _drop_repeats(sounds, notes, fewest, share)
        for note in notes:
            kept[note] = True
    return kept
