"""One array from a column of many melodies."""

from collections.abc import Iterable, Sequence
from struct import pack

import numpy as np


def joined(parts: Iterable[Sequence[float]], dtype: type = np.int64) -> np.ndarray:
    """The parts end to end. `struct` reads Python's numbers more quickly than NumPy does."""
    code = np.dtype(dtype).char
    return np.frombuffer(bytearray().join([pack(f"{len(part)}{code}", *part) for part in parts]), dtype)
