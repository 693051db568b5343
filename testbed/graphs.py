"""Simulated lists of neighbours, for collections larger than any that is labelled."""

import numpy as np

from similarity.alignment.neighbours import NEAREST, Neighbours


def simulated_neighbours(sizes, seed=0):
    """For norms of these sizes: the lists, the melodies' lengths and their norms.

    Relatives score from 0.55 to 0.75 and strangers from 0.08 to 0.14, so the norms are easy to find.
    """
    random = np.random.default_rng(seed)
    sizes = np.asarray(sizes)
    norms = np.repeat(np.arange(len(sizes)), sizes)
    starts, neighbours = np.cumsum(sizes) - sizes, Neighbours.empty(len(norms))
    for ours in np.array_split(np.arange(len(norms)), len(norms) // 2000 + 1):
        steps, size, start = np.arange(NEAREST), sizes[norms[ours], None], starts[norms[ours], None]
        near = start + (ours[:, None] - start + 1 + steps * np.maximum(size // NEAREST, 1)) % size
        near = np.where(size > 4 * NEAREST, start + random.integers(size, size=near.shape), near)
        others = np.hstack([near, random.integers(len(norms), size=(len(ours), NEAREST))])
        pairs = np.unique(ours[:, None] * len(norms) + others)
        first, second = np.divmod(pairs, len(norms))
        chance = (np.minimum(first, second) * 7919 + np.maximum(first, second) * 104_729) % 1009 / 1009
        scores = np.where(norms[first] == norms[second], 0.55 + 0.2 * chance, 0.08 + 0.06 * chance)
        neighbours.offer(first, second, scores)
    return neighbours, random.integers(50, 80, len(sizes))[norms], norms
