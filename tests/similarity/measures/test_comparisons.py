from collections import Counter
from functools import cache
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein
from rapidfuzz.distance.Levenshtein import normalized_similarity

from similarity.measures import comparisons
from similarity.measures.kernels.mongeau import DISSONANCE
from tests.similarity.measures.melodies import quick


def matrix(scorer):
    return scorer.block(np.arange(scorer.size))


def variants(lengths, alphabet):
    """Sequences that share long stretches, as related melodies do, each in a transposition of its own."""
    random = np.random.default_rng(len(lengths))
    source = random.integers(alphabet, size=max(lengths) + 9)
    rows = [source[random.integers(9) :][:length] for length in lengths]
    return [
        (np.where(random.random(len(row)) < 0.7, row, row[::-1]) + random.integers(3)).tolist()
        for row in rows
    ]


def test_edit_similarity_is_rapidfuzzs_across_word_and_vector_boundaries():
    rows = variants([0, 1, 2, 63, 64, 65, 127, 128, 129, 700, *range(20, 200)], 5)
    expected = [[normalized_similarity(a, b) for b in rows] for a in rows]
    np.testing.assert_allclose(matrix(comparisons.edit_similarity(rows)), expected)


def test_the_best_transposition_is_that_of_trying_them_all():
    rows = variants([0, 1, 2, 64, 65, 130, *range(3, 45)], 14) + variants([5, 70], 40)
    moved = [[[100 + symbol + shift for symbol in row] for shift in range(-43, 44)] for row in rows]
    expected = [[max(normalized_similarity(a[43], b) for b in others) for others in moved] for a in moved]
    np.testing.assert_allclose(
        matrix(comparisons.edit_similarity(rows, transpose=True)), expected, atol=1e-12
    )


@pytest.mark.parametrize("transpose", [False, True])
def test_the_band_holds_paths_that_stray_far_from_the_diagonal(transpose):
    tune = np.random.default_rng(0).integers(9, size=400).tolist()
    for gap in (1, 63, 64, 65, 130, 190):
        rows = [[20] * gap + tune, tune + [32] * gap, tune[gap:], tune[:-gap] + [20] * (2 * gap)]
        for a, b in product(rows, repeat=2):
            shifts = range(-32, 33) if transpose else [0]
            expected = max(
                normalized_similarity([s + 50 + k for s in a], [s + 50 for s in b]) for k in shifts
            )
            scorer = comparisons.edit_similarity([a, b], transpose=transpose)
            assert scorer.pairs([0], [1]) == pytest.approx([expected])


@pytest.mark.parametrize("gap", [0, 1, 30])
@pytest.mark.parametrize("shift", [-25, -17, -16, -9, -8, 7, 8, 15, 16, 24])
def test_the_narrow_band_of_a_far_shift_still_finds_a_distance_that_is_better_by_one(gap, shift):
    """The halves lie in different keys. The later, which `shift` brings into line, is one symbol longer."""
    tune = np.random.default_rng(0).integers(3, size=81)
    ours = np.concatenate([tune[:40] + 50, [0] * gap, tune[40:] + 90])
    theirs = np.concatenate([tune[:40] + 50, tune[40:] + 90 + shift, [127] * gap])
    expected = min(
        Levenshtein.distance((ours + 200 + k).tolist(), (theirs + 200).tolist()) for k in range(-127, 128)
    )
    scores = matrix(comparisons.edit_similarity([ours, theirs], transpose=True))
    assert scores[0, 1] == scores[1, 0] == 1 - expected / len(ours)


@pytest.mark.parametrize("gap", [1, 5, 20, 45])
def test_a_band_that_was_narrowed_for_close_variants_does_not_hide_a_path_outside_it(gap):
    tune = np.random.default_rng(0).integers(9, size=100).tolist()
    rows = [tune] * 64 + [tune[gap:] + [3] * gap, [3] * gap + tune[:-gap], [step + 1 for step in tune[::-1]]]
    expected = [max(normalized_similarity([s + k for s in row], tune) for k in range(-9, 10)) for row in rows]
    assert comparisons.edit_similarity(rows, transpose=True).block(np.arange(1))[0] == pytest.approx(expected)


def test_a_pair_scores_the_same_to_the_last_bit_whatever_shares_its_vector():
    rows = variants([1, 2, 70, 150, *range(3, 40)], 12)
    random = np.random.default_rng(1)
    lengths = [random.choice([1 / 12, 1 / 3, 0.5, 1, 9], len(row)).tolist() for row in rows]
    for scorer in (
        comparisons.mongeau_sankoff(rows, lengths),
        comparisons.edit_similarity(rows, transpose=True),
    ):
        queries, targets = random.integers(len(rows), size=(2, 200))
        alone = [scorer.pairs([query], [target])[0] for query, target in zip(queries, targets, strict=True)]
        assert matrix(scorer)[queries, targets].tolist() == alone


def test_a_very_long_sequence():
    long, short = variants([20_000, 300], 5)
    assert matrix(comparisons.edit_similarity([long, short]))[1] == pytest.approx(
        [normalized_similarity(long, short), 1]
    )


def test_keys_are_transposed_round_the_octave_and_keep_their_mode():
    scores = matrix(comparisons.key_similarity([[0, 7, 21, 5], [6, 1, 15, 11], [6, 1, 3, 11]]))
    assert scores[0].tolist() == [1, 1, 0.75]


@quick
@given(st.lists(st.lists(st.integers(-1, 1), min_size=2, max_size=12), min_size=1, max_size=4))
def test_n_gram_measures_follow_their_definitions(rows):
    bags = [Counter(zip(row, row[1:], strict=False)) for row in rows]  # noqa: RUF007
    found = [
        matrix(f(rows, n=2))
        for f in (comparisons.coordinate_matching, comparisons.sum_common, comparisons.ukkonen)
    ]
    for (i, a), (j, b) in product(enumerate(bags), repeat=2):
        shared, total = a.keys() & b.keys(), a.total() + b.total()
        assert [scores[i, j] for scores in found] == pytest.approx(
            [
                len(shared) / max(len(a), len(b)),
                sum(a[gram] + b[gram] for gram in shared) / total,
                1 - sum(abs(a[gram] - b[gram]) for gram in a | b) / total,
            ]
        )


def test_a_sequence_shorter_than_n_matches_only_its_equal():
    assert matrix(comparisons.ukkonen([[2], [2], [], [2, 2, 2]], n=3))[0].tolist() == [1, 1, 0, 0]


def test_curves_of_unequal_length_and_a_flat_one():
    curves = [np.array([1.0, 3, 2, 5]), np.array([2.0, 1]), np.array([4.0, 4, 4, 4])]
    correlations = matrix(comparisons.correlation(curves))[0]
    assert correlations[:2] == pytest.approx([1, np.corrcoef([1, 3, 2, 5], [2, 1, 0, 0])[0, 1]])
    assert np.isnan(correlations[2])
    assert matrix(comparisons.geometric_similarity(curves))[0, :2] == pytest.approx(
        [1, 1 / (1 + (34 / 4) ** 0.5)]
    )


def test_mongeau_and_sankoff_join_notes_all_through_a_long_melody():
    scorer = comparisons.mongeau_sankoff([[60] * 7 * 40, [60] * 40], [[1] * 7 * 40, [7] * 40])
    assert matrix(scorer) == pytest.approx(np.ones((2, 2)))


def test_mongeau_and_sankoff_split_a_note_at_no_cost():
    scorer = comparisons.mongeau_sankoff(
        [[60, 67], [62, 62, 62, 69], [60, 60, 64, 67]], [[3, 1], [1] * 4, [1] * 4]
    )
    assert matrix(scorer)[0] == pytest.approx([1, 1, 1 - 0.35 / (8 * 1.39)])


@quick
@given(
    *[st.lists(st.tuples(st.integers(0, 11), st.sampled_from([0.25, 0.5, 1, 3])), min_size=1, max_size=9)] * 2
)
def test_mongeau_and_sankoff_against_the_recurrence_with_no_shortcuts(a, b):
    @cache
    def distance(i, j, shift):
        def group(first, second):
            pitch = sum(DISSONANCE[(p - q - shift) % 12] for (p, _), (q, _) in product(first, second))
            return pitch + 1.39 * abs(sum(n[1] for n in first) - sum(n[1] for n in second))

        steps = [(1, k) for k in range(j + 1) if i] + [(k, 1) for k in range(i + 1) if j]
        return min(
            (distance(i - x, j - y, shift) + group(a[i - x : i], b[j - y : j]) for x, y in steps), default=0
        )

    times = [np.bincount(*zip(*notes, strict=True), minlength=12) for notes in (a, b)]
    overlaps = [
        np.minimum(times[0] / times[0].sum(), np.roll(times[1], s) / times[1].sum()).sum() for s in range(12)
    ]
    least = min(distance(len(a), len(b), s) for s in range(12) if overlaps[s] > max(overlaps) - 1e-9)
    scorer = comparisons.mongeau_sankoff(*([[note[k] for note in notes] for notes in (a, b)] for k in (0, 1)))
    assert matrix(scorer)[0, 1] == pytest.approx(1 - least / (1.39 * np.sum(times)))


@pytest.mark.parametrize("place", [-1, 2])
def test_a_place_outside_the_collection_is_an_error(place):
    with pytest.raises(IndexError):
        comparisons.edit_similarity([[1], [2]]).pairs([0], [place])
