"""The ways in which a melody is rewritten for the fitting, so that the models know other sources' habits."""

from collections.abc import Callable

import numpy as np

from corpus.notation.melody import Melody
from testbed import rewriting

Rewrite = Callable[[Melody, np.random.Generator], Melody]


def _guessed_lines(melody: Melody, random: np.random.Generator) -> Melody:
    """With some lines wrong, or with none marked."""
    starts = np.flatnonzero(np.diff(melody.notes.line)) + 1
    kept = [*starts[random.random(len(starts)) < 0.7], *random.integers(len(melody), size=len(starts) // 4)]
    return melody.with_lines([] if random.random() < 0.25 else map(int, kept))


def _always(rewrite: Callable[[Melody], Melody]) -> Rewrite:
    return lambda melody, random: rewrite(melody)


# Each with how often it is drawn: for the notes' network, and for that of `family`.
_REWRITES: list[tuple[Rewrite, int, int]] = [
    (_always(rewriting.pitches_only), 7, 4),
    (lambda melody, random: rewriting.incipit(melody, int(random.integers(8, 30))), 4, 4),
    (_always(rewriting.swapped), 1, 4),
    (_guessed_lines, 6, 1),
    (_always(rewriting.without_meter), 3, 1),
    (_always(rewriting.ornamented), 3, 1),
    (_always(rewriting.rebarred), 2, 1),
    (_always(rewriting.doubled), 1, 0),
    (_always(rewriting.octave_jump), 0, 1),
]


def draw_rewrite(random: np.random.Generator, *, for_family: bool = False) -> Rewrite:
    weights = np.array([row[2 if for_family else 1] for row in _REWRITES])
    return _REWRITES[random.choice(len(weights), p=weights / weights.sum())][0]
