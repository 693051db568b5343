import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from similarity.alignment.neighbours import Neighbours
from similarity.layout.forces import repulsion
from similarity.layout.places import lay_out
from testbed.maps import share_of_own_norm


def lists(norms):
    """Members of a norm score a little higher with each other than others do."""
    noise = np.random.default_rng(0).uniform(0, 0.1, (200, 200))[: len(norms), : len(norms)]
    neighbours, everyone = Neighbours.empty(len(norms)), np.arange(len(norms))
    neighbours.offer_best(everyone, everyone, 0.1 + noise + noise.T + 0.25 * (norms[:, None] == norms))
    return neighbours


@given(st.integers(2, 500), st.floats(0.01, 50), st.integers(1, 20))
@settings(max_examples=15)
def test_the_tree_gives_nearly_the_repulsion_of_all_pairs(size, spread, clumps):
    random = np.random.default_rng(size)
    points = random.normal(0, spread, (2, clumps))[:, np.arange(size) % clumps] + random.normal(
        size=(2, size)
    )
    ways = points[:, :, None] - points[:, None]
    closeness = 1 / (1 + (ways**2).sum(0))
    exact = (closeness**2 * ways).sum(2) / (closeness.sum() - size)
    assert np.linalg.norm(repulsion(points) - exact) < 0.15 * np.linalg.norm(exact)


def test_norms_lie_together_and_newcomers_join_them_while_all_others_stay():
    norms = np.concatenate([np.arange(132) % 12, [12] * 11])
    first = lay_out(lists(norms[:120]))
    assert share_of_own_norm(first, norms[:120]).mean() > 0.98
    assert (lay_out(lists(norms[:120])) == first).all()
    grown = lay_out(lists(norms), np.vstack([first, np.full((23, 2), np.nan)]))
    assert (grown[:120] == first).all()
    assert share_of_own_norm(grown, norms)[120:].mean() > 0.9


@pytest.mark.parametrize("size", [0, 1, 2, 3, 80])
def test_even_copies_have_places_of_their_own(size):
    neighbours, everyone = Neighbours.empty(size), np.arange(size)
    neighbours.offer_best(everyone, everyone, np.ones((size, size)))
    points = lay_out(neighbours)
    assert np.isfinite(points).all()
    assert len(np.unique(points.round(2), axis=0)) == size
