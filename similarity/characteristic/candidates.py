"""The runs of notes that are tried as a norm's motifs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from similarity.characteristic.motif import Aspects
from similarity.characteristic.notes import (
    ANY,
    CLOSES_LINE,
    CLOSING,
    HEIGHT,
    NEVER,
    OPENING,
    OPENS_LINE,
    OPENS_MELODY,
    unpack,
)
from similarity.sampling import evenly

FEWEST_NOTES = 3
MOST_STARTS = 1500  # for a norm of very long melodies


class Candidates(NamedTuple):
    """A row for each run. Each beginning of a run is a figure too."""

    steps: np.ndarray
    length: np.ndarray
    melody: np.ndarray  # from which it is taken, as a place among the sources
    first: np.ndarray
    aspects: np.ndarray  # as a place in those that were asked for
    closes_line: np.ndarray

    def only(self, rows: np.ndarray) -> "Candidates":
        return Candidates(*(column[rows] for column in self))


def candidates_in(sources: Sequence[bytes], tried: Sequence[Aspects], longest: int) -> Candidates:
    """From each note of these melodies, to the end of its line. Equal runs are given once."""
    own = [unpack(described) for described in sources]
    melody = np.repeat(np.arange(len(own)), [len(notes) for notes in own])
    first = np.concatenate([np.arange(len(notes)) for notes in own])
    starts = evenly(len(first), MOST_STARTS)
    # After the last note comes the first again, which no step leads to.
    runs = np.concatenate(own).take(starts[:, None] + np.arange(longest), axis=0, mode="wrap")
    parts = []
    for number, aspects in enumerate(tried):
        steps = runs[:, :, :OPENING].reshape(len(runs), longest, 2, 3).copy()
        steps[..., ~np.array([aspects.intervals, aspects.lengths, aspects.accents])] = ANY
        length = 1 + np.cumprod((steps[:, 1:, 0] != NEVER).all(axis=2), axis=1).sum(axis=1)
        steps[np.arange(longest) >= length[:, None]] = NEVER
        steps[:, 0, 0] = ANY
        steps[:, :2, 1] = NEVER
        if aspects.height:
            steps[:, 0, 0, 1] = runs[:, 0, HEIGHT]
        closes = runs[np.arange(len(runs)), length - 1, CLOSING] == CLOSES_LINE
        every = Candidates(steps, length, melody[starts], first[starts], np.full(len(runs), number), closes)
        opening = runs[:, 0, OPENING]
        for opens, fits in (
            (ANY, True),
            (OPENS_LINE, opening != NEVER),
            (OPENS_MELODY, opening == OPENS_MELODY),
        ):
            parts.append(every.only((length >= FEWEST_NOTES) & fits))
            parts[-1].steps[:, 0, 0, 0] = opens
    found = Candidates(*map(np.concatenate, zip(*parts, strict=True)))
    keys = np.ascontiguousarray(found.steps).reshape(-1, 6 * longest).view(f"V{6 * longest}")
    return found.only(np.sort(np.unique(keys, return_index=True)[1]))
