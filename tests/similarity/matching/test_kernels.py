"""The kernels against a plain count of every chain."""

from itertools import combinations, pairwise

import numpy as np
import pytest

from similarity.matching import kernels
from similarity.matching.chances import LikelyMatches

SHAPES = [(1, 1), (1, 6), (6, 2), (5, 6), (7, 4)]


def chains(rows, width):
    for size in range(min(rows, width) + 1):
        for ours in combinations(range(rows), size):
            yield from (list(zip(ours, theirs, strict=True)) for theirs in combinations(range(width), size))


@pytest.mark.parametrize("shape", SHAPES)
def test_a_chance_is_the_share_of_the_chains_that_have_the_match(shape):
    random = np.random.default_rng(shape)
    cells, steps, sums, whole = random.lognormal(0, 2, shape), random.random(5), np.zeros(shape), 0
    for chain in chains(*shape):
        odds = np.prod([cells[cell] for cell in chain])
        for before, after in pairwise([(-1, -1), *chain, shape]):
            fewer, more = sorted(np.subtract(after, before) - 1)
            odds *= steps[-1] + (steps[more] if fewer == 0 and more < kernels.SHORT else 0)
        whole += odds
        for cell in chain:
            sums[cell] += odds
    assert kernels.log_odds(cells, steps) == pytest.approx(np.log(whole))
    assert kernels.likely_matches(cells, steps, 0.0)[2] == pytest.approx(sums.ravel() / whole, rel=1e-5)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_best_chain_has_the_most_chances(shape):
    chances = np.random.default_rng(shape).random(shape, np.float32)
    chain = LikelyMatches(*np.indices(shape, np.int32).reshape(2, -1), chances.ravel()).chain(shape[0])
    best = max(chains(*shape), key=lambda cells: sum(chances[cell] for cell in cells))
    assert [(ours, theirs) for ours, theirs in enumerate(chain) if theirs >= 0] == best
