from itertools import permutations

import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from similarity.features import Feature, FeatureMatrix
from similarity.features.subsets import Subset, average_precision, best_subset


def noise(seed, melodies=400, features=60):
    values = np.random.default_rng(seed).random((melodies, features), dtype=np.float32)
    columns = [Feature(f"f{n}", "Other", "", len) for n in range(features)]
    return FeatureMatrix([f"m{n:03}" for n in range(melodies)], values, columns)


def planted():
    """Twelve melodies that have three features in one bin each, which a tenth of the others share."""
    matrix = noise(0)
    matrix.values[:12, [7, 20, 41]] = 0.5
    matrix.values[:, 8] = matrix.values[:, 7]
    matrix.values[:, 9] = 1
    matrix.values[:, 10] = np.nan
    return matrix


def test_features_that_separate_only_together_are_found():
    matrix = planted()
    steps = best_subset(matrix, matrix.melodies[:12], size=3).steps
    assert {step.feature for step in steps} == {"f7", "f20", "f41"}
    assert steps[0].average_precision < 0.4 < 0.8 < steps[2].average_precision


def test_a_norm_drawn_at_random_scores_about_chance():
    """Choosing among 60 features before splitting into folds would find one of these norms with ease."""
    subsets = [best_subset(noise(seed), [f"m{n:03}" for n in range(10)]) for seed in range(12)]
    assert np.mean([subset.steps[-1].average_precision for subset in subsets]) < 1.7 * subsets[0].chance


def test_the_order_of_the_melodies_changes_nothing():
    matrix = planted()
    backwards = FeatureMatrix(matrix.melodies[::-1], matrix.values[::-1], matrix.features)
    assert best_subset(matrix, matrix.melodies[:12]) == best_subset(backwards, matrix.melodies[:12])


def test_too_few_melodies_are_refused():
    with pytest.raises(ValueError, match=r"at least 3 .* there are 2 and 398"):
        best_subset(noise(0), ["m000", "m001"])


def test_average_precision_with_ties_agrees_with_scikit_learn():
    scores = np.random.default_rng(1).integers(0, 8, 60)
    expected = average_precision_score(np.arange(60) < 9, scores)
    assert average_precision(scores[:9], scores[9:]) == pytest.approx(expected)


def test_chance_is_the_mean_over_all_orders():
    orders = np.array(list(permutations(range(5))))
    assert Subset([], 2, 3).chance == pytest.approx(
        np.mean([average_precision(o[:2], o[2:]) for o in orders])
    )
