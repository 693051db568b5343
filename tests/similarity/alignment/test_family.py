import numpy as np
import pytest

from similarity.alignment.family import Candidates, rank_relatives
from similarity.alignment.linking import find_neighbours, link_melodies, link_scores
from similarity.alignment.neighbours import ABSENT, NEAREST, Neighbours
from similarity.alignment.tracks import encode_swapped, join_encoded, make_tracks
from similarity.evaluation.retrieval import evaluate, truth_from_norms
from similarity.measures import MEASURES
from similarity.measures.blocks import score_matrix
from testbed.meertens import read_labelled
from tests.similarity.alignment.tunes import melody


@pytest.fixture(scope="module")
def encoded():
    """Melody n is a variant of tune n % 150."""
    return make_tracks([melody(seed, variant) for variant in range(3) for seed in range(150)])


def test_neighbours_are_the_best_of_all_pairs_on_any_number_of_threads(encoded):
    every = np.arange(len(encoded))
    scores = link_scores(encoded, every, encoded, every)
    np.fill_diagonal(scores, -1)
    found = find_neighbours(encoded, threads=3)
    assert np.allclose(found.scores, -np.sort(-scores)[:, :NEAREST], atol=2e-5)
    assert np.allclose(found.scores, np.take_along_axis(scores, found.melodies, 1), atol=2e-5)


def test_a_shortlist_of_a_twentieth_still_finds_the_variants(encoded):
    found = find_neighbours(encoded, exhaustive=100, shortlist=22)
    assert (found.melodies[:, :2] % 150 == np.arange(450)[:, None] % 150).mean() > 0.98
    assert not np.array_equal(found.melodies, find_neighbours(encoded).melodies)


def test_linking_names_every_row_that_it_changes(encoded):
    neighbours = find_neighbours(make_tracks([melody(seed) for seed in range(150)]))
    grown = Neighbours.empty(151)
    grown.melodies[:150], grown.scores[:150] = neighbours.melodies, neighbours.scores
    first = join_encoded([encoded[place] for place in range(151)])
    (changed,) = link_melodies(first, grown, np.array([150]))
    assert {150, *np.flatnonzero((grown.melodies[:150] != neighbours.melodies).any(1))} <= set(changed)
    assert grown.melodies[0, 0] == 150
    assert len(changed) < 151


def test_relinking_by_shortlist_leaves_the_rows_of_later_batches_empty(encoded):
    """A row that was touched is saved, and would pass for complete after an interruption."""
    neighbours, new = find_neighbours(encoded), np.arange(150, 450)
    neighbours.melodies[new], neighbours.scores[new] = ABSENT, 0
    steps = link_melodies(encoded, neighbours, new, exhaustive=100)
    assert not np.isin(next(steps), new[128:]).any()
    assert (neighbours.melodies[new[128:]] == ABSENT).all()
    list(steps)
    assert (neighbours.melodies[:, :2] % 150 == np.arange(450)[:, None] % 150).mean() > 0.98


def test_a_few_newcomers_are_aligned_with_all_of_a_large_collection(encoded):
    expected, new = find_neighbours(encoded), np.arange(430, 450)
    neighbours = expected.rows(np.arange(450))
    neighbours.melodies[new], neighbours.scores[new] = ABSENT, 0
    list(link_melodies(encoded, neighbours, new, exhaustive=100))
    assert np.array_equal(neighbours.melodies, expected.melodies)


def test_a_row_that_is_not_full_keeps_a_score_of_zero_and_takes_nothing_twice():
    neighbours = Neighbours.empty(3)
    for _ in range(2):
        neighbours.offer(np.array([0, 0, 0]), np.array([2, 1, 0]), np.array([0.5, 0, 1]))
    assert neighbours.melodies[0, :3].tolist() == [2, 1, ABSENT]


@pytest.mark.parametrize("name", ["align", "family"])
@pytest.mark.parametrize("size", [1, 2, 3, 120])
def test_pairs_and_matrices_agree_at_any_size(name, size):
    scorer = MEASURES[name].prepare([melody(n // 2, n % 2) for n in range(size)])
    matrix = score_matrix(scorer, symmetric=MEASURES[name].symmetric)
    queries, targets = np.sort(np.random.default_rng(0).integers(size, size=(2, 10)))
    assert scorer.pairs(queries, targets[::-1]) == pytest.approx(matrix[queries, targets[::-1]])
    assert np.diag(matrix) == pytest.approx(1)
    assert ((matrix >= 0) & (matrix <= 1)).all()
    assert size == 1 or np.argmax(matrix[0, 1:]) == 0


def test_two_melodies_alone_are_told_apart():
    family = MEASURES["family"]
    assert min(family(melody(seed), melody(seed, 1)) for seed in range(9)) > 0.8
    assert max(family(melody(seed), melody(seed + 1)) for seed in range(9)) < 0.5


@pytest.mark.parametrize("families", [7, 12, 20])
def test_a_stranger_scores_low_where_all_the_others_have_relatives(encoded, families):
    others = [encoded[150 * variant + seed] for seed in range(families) for variant in range(3)]

    def best(query):
        together = join_encoded([make_tracks([query])[0], *others])
        candidates = Candidates.of(0, find_neighbours(together), together, encode_swapped([query])[0])
        return rank_relatives(candidates).family_scores[0]

    strangers = np.array([best(melody(seed, 5)) for seed in range(99, 119)])
    assert (strangers > 0.6).sum() <= 1
    assert np.median(strangers) < 0.25
    assert min(best(melody(seed, 5)) for seed in range(4)) > 0.95


def test_the_annotated_corpus_is_ranked_well():
    melodies, norms = read_labelled("mtc-ann")
    align, family = (
        evaluate(MEASURES[m].prepare(melodies), truth_from_norms(norms)) for m in ("align", "family")
    )
    assert align["map"] >= 0.885
    assert family["map"] >= 0.935
    assert family["p@1"] >= 0.978
