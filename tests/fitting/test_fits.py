"""Every fit, briefly and on constructed tunes: its weights have the shipped shapes, and have learnt."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from corpus.notation.lines import proposal
from fitting.family import draw_queries
from fitting.lines import best_threshold, fit_lines, versions
from fitting.norms import draw_cases
from fitting.notes import Aligner
from fitting.samples import Pool
from fitting.search import fit_search
from similarity.alignment.network import fitted, predict
from similarity.alignment.norms import likeliest_norms
from similarity.alignment.scores import Scoring
from tests.similarity.alignment.tunes import melody, tune


def constructed(seeds):
    return [melody(seed, variant, lines=2) for seed in seeds for variant in range(4)], np.repeat(seeds, 4)


@pytest.mark.slow
def test_the_fitted_search_finds_the_relatives_and_norms_of_other_tunes():
    melodies, norms = constructed(range(20))
    weights = fit_search(melodies, [f"Norm {norm}" for norm in norms], steps=15, collections=10)
    for name in "notes", "scoring", "family", "norms":
        assert [layer.shape for layer in weights[name]] == [layer.shape for layer in fitted(name)]

    melodies, norms = constructed(range(20, 30))
    pool = Pool.of(melodies, norms, Aligner(weights["notes"], Scoring(*weights["scoring"][0].tolist())))
    evidence, truth = draw_queries(pool, 1)
    odds = predict(weights["family"], evidence[truth != 0])[:, 0]
    assert roc_auc_score(truth[truth != 0], odds) > 0.9
    right = [
        likeliest_norms(ranking, labels, weights["norms"])[0].norm == norm
        for ranking, labels, norm in draw_cases(pool, weights["family"], 3)
        if norm is not None
    ]
    assert np.mean(right) > 0.9


def test_the_fitted_lines_are_those_of_other_tunes():
    examples = [versions("a.krn", tune(seed).encode()) for seed in range(25)]
    weights = fit_lines(examples[:18], epochs=30)
    with np.load(proposal.WEIGHTS) as shipped:
        assert {name: values.shape for name, values in weights.items()} == {
            n: shipped[n].shape for n in shipped
        }
    f1, _ = best_threshold(weights, [each[0] for each in examples[18:]])
    assert f1 > 0.9
