"""Taking a few of many, the same on every run."""

import numpy as np


def evenly(count: int, most: int) -> np.ndarray:
    """At most `most` of the places below `count`, evenly spread."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)
