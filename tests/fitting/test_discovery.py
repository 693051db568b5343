import numpy as np

from fitting.discovery import all_link_scores, draw_collections, fit_discovery
from similarity.clustering.merging import THRESHOLD, fitted_model
from similarity.evaluation.grouping import b_cubed
from tests.fitting.test_fits import constructed


def test_the_fitted_clustering_finds_the_norms_of_other_tunes():
    melodies, norms = constructed(range(20))
    model = fit_discovery(*all_link_scores(melodies), norms, collections=2)
    for ours, shipped in zip(model, fitted_model(), strict=True):
        assert [layer.shape for layer in ours] == [layer.shape for layer in shipped]

    melodies, norms = constructed(range(20, 35))
    scores, lengths = all_link_scores(melodies)
    drawn = next(draw_collections(scores, norms - 20, lengths, 1, np.random.default_rng(0)))
    assert b_cubed(drawn.norms, drawn.merge(model.judge, THRESHOLD).graph.group_of)[2] > 0.9
