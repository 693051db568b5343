"""A melody's features as stored bytes: four for each value, in the order of `all_features()`."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy import ndarray

from corpus.notation.melody import Melody
from similarity.features.matrix import VALUE, compute_values
from similarity.features.registry import all_features


def packed_features(melodies: Sequence[Melody]) -> list[bytes]:
    return [row.tobytes() for row in compute_values(melodies)]


def unpack(rows: Iterable[bytes | memoryview]) -> ndarray:
    return np.frombuffer(b"".join(rows), VALUE).reshape(-1, len(all_features()))
