"""How well a map keeps the members of a norm together."""

import numpy as np
from scipy.spatial import KDTree


def share_among(nearest, norms):
    """For each melody, the share of its norm in its row of `nearest`, cut to its number of relatives.

    It is NaN for a melody that is alone in its norm.
    """
    counted = np.arange(nearest.shape[1]) < np.bincount(norms)[norms, None] - 1
    hits = (counted & (norms[nearest] == norms[:, None])).sum(1)
    return hits / np.where(counted[:, 0], counted.sum(1), np.nan)


def share_of_own_norm(points, norms, most=10):
    return share_among(KDTree(points).query(points, most + 1)[1][:, 1:], norms)
