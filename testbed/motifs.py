"""Judging characteristic motifs note by note."""

from collections.abc import Iterable, Mapping

import numpy as np

from similarity.characteristic.motif import Motif


def best_cover(motifs: Iterable[Motif], sizes: Mapping[str, int]) -> np.ndarray:
    """For each note of these melodies in turn, the best score of a motif that covers it, or 0."""
    scores = {melody: np.zeros(size) for melody, size in sizes.items()}
    for motif in motifs:
        for melody, first, last, _ in motif.occurrences:
            covered = scores[melody][first : last + 1]
            covered[:] = np.maximum(covered, motif.score)
    return np.concatenate(list(scores.values()))
