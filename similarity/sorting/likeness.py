"""How alike the melodies of one group are, by `align`."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform

from similarity.alignment.scores import align_scores
from similarity.search.held import unpack_encoded
from similarity.search.index_rows import ENCODED


def likeness(rows: Sequence[int], columns: Sequence[int]) -> np.ndarray:
    """The scores between these melody versions. Those that the index lacks are read for the occasion."""
    versions = sorted({*rows, *columns})
    values = ENCODED.read(versions)
    values |= ENCODED.computed(version for version in versions if version not in values)
    encoded = unpack_encoded(values[version] for version in versions)
    return align_scores(encoded, np.searchsorted(versions, rows), encoded, np.searchsorted(versions, columns))


def clustered_order(scores: np.ndarray) -> np.ndarray:
    """The rows of a square matrix as the leaves of its average-linkage tree, with like ones adjacent."""
    if len(scores) < 3:
        return np.arange(len(scores))
    distances = squareform(1 - (scores + scores.T) / 2, checks=False)
    return leaves_list(linkage(distances, "average", optimal_ordering=True))
