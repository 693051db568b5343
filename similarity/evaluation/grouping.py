"""How well one division of melodies into groups agrees with another. Both number their groups from 0."""

import numpy as np


def b_cubed(truth: np.ndarray, found: np.ndarray) -> tuple[float, float, float]:
    """Precision, recall and their harmonic mean F, after Bagga and Baldwin (1998).

    A melody's precision is the share of its found group that is in its true one, and its recall the reverse.
    """
    _, cell, counts = np.unique(truth * (found.max() + 1) + found, return_inverse=True, return_counts=True)
    precision, recall = (float(np.mean(counts[cell] / np.bincount(one)[one])) for one in (found, truth))
    return precision, recall, 2 * precision * recall / (precision + recall)
