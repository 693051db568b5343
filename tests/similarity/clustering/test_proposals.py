import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.tabular.labels import Label
from similarity.alignment.neighbours import Neighbours
from similarity.clustering.labels import discover_labels
from similarity.clustering.proposals import NO_NORM, discover, propose_splits
from similarity.evaluation.grouping import b_cubed
from testbed.graphs import simulated_neighbours
from tests.similarity.alignment.tunes import melody


def members(groups):
    return sorted(sorted(group.members) for group in groups)


def test_b_cubed_on_the_example_of_bagga_and_baldwin():
    truth = np.repeat([0, 1, 2], [5, 2, 5])
    assert b_cubed(truth, np.repeat([0, 1, 1], [5, 2, 5]))[:2] == pytest.approx((16 / 21, 1))
    assert b_cubed(truth, np.repeat([0, 1, 0], [5, 2, 5]))[:2] == pytest.approx((7 / 12, 1))


@pytest.mark.parametrize("sizes", [[2, 3, 8, 30, *[1] * 80], [600, 5, *[1] * 100]])
def test_plain_norms_of_any_size_are_found_and_strangers_left_out(sizes):
    neighbours, lengths, norms = simulated_neighbours(sizes)
    found = discover(neighbours, lengths)
    assert members(found.groups) == [
        np.flatnonzero(norms == n).tolist() for n, s in enumerate(sizes) if s > 1
    ]
    assert [group.confidence for group in found.groups] == sorted(g.confidence for g in found.groups)[::-1]
    assert found.groups[-1].confidence > 0.7


def test_given_norms_gain_melodies_and_are_proposed_for_merging_and_splitting():
    neighbours, lengths, _ = simulated_neighbours([7, 4, 3, *[1] * 80])
    norms = np.array([5, 5, 5, 5, 9, 9, NO_NORM, *[2] * 7, *[NO_NORM] * 80])
    groups, [merge] = discover(neighbours, lengths, norms)
    assert (sorted(merge.moving), sorted(merge.staying)) == ([4, 5], [0, 1, 2, 3])
    [home] = [group.given for group in groups if 6 in group.members]
    ruled_out = discover(neighbours, lengths, norms, [(6, 5), (6, 9), (6, 400)]).groups
    assert home in (5, 9)
    assert members(ruled_out) == [[0, 1, 2, 3], [4, 5], list(range(7, 14))]
    [split] = propose_splits(neighbours, lengths, norms)
    assert (sorted(split.moving), sorted(split.staying)) == ([11, 12, 13], [7, 8, 9, 10])
    assert propose_splits(neighbours, lengths, norms, [0, 12])[0].staying == split.moving


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(st.integers(NO_NORM, 3), max_size=80), st.integers(0, 99), st.sampled_from([1, 3, 1000]))
def test_whatever_the_scores_given_norms_stay_whole_and_apart(norms, seed, steps):
    norms, every = np.array(norms, int), np.arange(len(norms))
    scores = np.random.default_rng(seed).integers(steps + 1, size=(len(norms),) * 2) / steps
    neighbours = Neighbours.empty(len(norms))
    neighbours.offer_best(every, every, np.minimum(scores, scores.T))
    groups = discover(neighbours, every + 1, norms).groups
    placed = [member for group in groups for member in group.members]
    assert len(placed) == len(set(placed))
    assert sorted(group.given for group in groups if group.given != NO_NORM) == sorted({*norms} - {NO_NORM})
    for group in groups:
        assert all(0 <= confidence <= 1 for confidence in group.confidences)
        if group.given == NO_NORM:
            assert len(group.members) > 1
        else:
            assert set(every[norms == group.given]) <= set(group.members)
    for moving, staying, _ in propose_splits(neighbours, every + 1, norms):
        assert len({*norms[moving + staying]}) == 1


@pytest.mark.parametrize(
    ("tunes", "norms"),
    [
        ([(1, 0)], [""]),
        ([(1, 0), (2, 0)], ["", ""]),
        ([(1, 0), (1, 1)], ["Proposed 1"] * 2),
        ([(1, n) for n in range(6)], ["Proposed 1"] * 6),
        ([(9, 0), (9, 1), (9, 2), (12, 0)], [*["Proposed 1"] * 3, ""]),
        ([(1, 0)] * 90, ["Proposed 1"] * 90),
    ],
)
def test_a_handful_of_melodies_or_many_copies(tunes, norms):
    table = discover_labels({f"m{n}": melody(*tune) for n, tune in enumerate(tunes)})
    assert [row[1] for row in table.rows] == norms


def test_labels_keep_their_norms_and_references_and_new_names_avoid_theirs():
    melodies = {f"{seed}-{n}": melody(seed, n) for seed in (1, 2, 3) for n in range(3)} | {"lone": melody(50)}
    labels = {"1-2": Label("proposed 1", True), "2-1": Label("Birch"), "3-0": Label("")}
    rows = {melody: rest for melody, *rest in discover_labels(melodies, labels).rows}
    assert [norm for norm, _, _ in rows.values()] == [
        *["proposed 1"] * 3,
        *["Birch"] * 3,
        *["Proposed 2"] * 3,
        "",
    ]
    assert (rows["1-2"], rows["2-1"]) == (["proposed 1", "yes", 1], ["Birch", "yes", 1])
    assert [mark for _, mark, _ in rows.values()].count("yes") == 3
    assert rows["lone"] == ["", "", None]
