"""The kernel against the recurrence written out plainly."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from similarity.alignment import kernel
from similarity.alignment.kernel import CHANNELS, ENTRY, HALF, LENGTH, LIMIT, PITCH, UNIT, WIDTH
from similarity.alignment.scores import Scoring, align_scores, indexes, raw_scores
from similarity.alignment.shifts import likeliest_shifts
from similarity.alignment.tracks import join_encoded

SCORING = Scoring(bias=-0.25, skip=0.125, near=0.5, fade=0.125)
collections = settings(max_examples=25, deadline=None, derandomize=True)
seeds = st.integers(0, 2**32)


def random_tracks(seed, count):
    random = np.random.default_rng(seed)
    melodies = [
        random.integers(-60, 128, (random.integers(1, 12), WIDTH)).astype(np.int8) for _ in range(count)
    ]
    for notes in melodies:
        notes[:, PITCH] = random.integers(50, 70) + random.integers(0, 6, len(notes))
        notes[:, LENGTH], notes[:, ENTRY] = random.integers(1, 30, (2, len(notes)))
    return join_encoded(melodies)


def gain(ours, theirs, shift):
    products = ours[CHANNELS:].clip(-LIMIT, LIMIT).astype(int) * theirs[CHANNELS:].clip(-LIMIT, LIMIT)
    apart = abs(int(theirs[PITCH]) + shift - int(ours[PITCH]))
    nearness = max(SCORING.near - SCORING.fade * apart, 0) if apart else 1
    rounded = nearness * products[:HALF].sum() // UNIT + products[HALF:].sum() // UNIT + 1
    return rounded * UNIT + SCORING.bias * UNIT**2


def gap(ours, theirs, before, after):
    skipped = sum(after) - sum(before) - 2
    entry = int(ours[after[0], ENTRY]) + int(theirs[after[1], ENTRY])
    return skipped and UNIT * entry + SCORING.skip * UNIT**2 * skipped


def best_score(ours, theirs, shift):
    ending = {}
    for i, j in np.ndindex(len(ours), len(theirs)):
        earlier = [s - gap(ours, theirs, at, (i, j)) for at, s in ending.items() if at[0] < i and at[1] < j]
        ending[i, j] = max([0, *earlier]) + gain(ours[i], theirs[j], shift)
    return max(0, *ending.values())


@collections
@given(seeds, st.integers(1, 35), st.integers(1, 3))
def test_scores_are_those_of_the_best_chain_of_matches_in_the_shifts_tried(seed, count, tries):
    encoded, every = random_tracks(seed, count), np.arange(count)
    (scores,), (shifts,) = raw_scores(encoded, indexes(0), encoded, every, SCORING, tries)
    arrays = encoded.notes, encoded.starts
    for m, tried in enumerate(
        likeliest_shifts(*arrays, indexes(0), *arrays, every, tries)[0].T[:count].tolist()
    ):
        expected = {shift: best_score(encoded[0], encoded[m], shift) for shift in tried}
        assert scores[m] == expected[shifts[m]] == max(expected.values())


@collections
@given(seeds, st.integers(1, 16))
def test_the_matched_notes_add_up_to_the_score(seed, count):
    encoded, every = random_tracks(seed, count), np.arange(count)
    (scores,), (shifts,) = raw_scores(encoded, indexes(0), encoded, every, SCORING, 1)
    arrays = encoded.notes, encoded.starts
    for melody, matches in enumerate(kernel.match(*arrays, 0, *arrays, every, SCORING.for_kernel(), shifts)):
        ours, theirs = encoded[0], encoded[melody]
        pairs = [(i, j) for i, j in enumerate(matches.tolist()) if j >= 0]
        gains = sum(gain(ours[i], theirs[j], int(shifts[melody])) for i, j in pairs)
        gaps = sum(gap(ours, theirs, *both) for both in pairwise(pairs))
        assert gains - gaps == scores[melody]


@collections
@given(seeds)
def test_more_tries_never_score_less(seed):
    encoded, every = random_tracks(seed, 20), np.arange(20)
    one, several = (raw_scores(encoded, every, encoded, every, SCORING, tries)[0] for tries in (1, 5))
    assert (several >= one).all()
    assert (several > one).any()


@pytest.mark.parametrize("tries", [1, 2])
def test_a_score_too_large_for_sixteen_bits_is_exact_and_leaves_the_other_lanes_alone(tries):
    short = random_tracks(0, 5)
    encoded = join_encoded([np.tile(short.notes, (20, 1)), *(short[m] for m in range(5))])
    every = np.arange(6)
    together = raw_scores(encoded, indexes(0), encoded, every, SCORING, tries)[0][0]
    assert together[0] == SCORING.own_scores(encoded, every)[0] > 2**16 * UNIT
    assert (together[1:] == raw_scores(encoded, indexes(0), encoded, every[1:], SCORING, tries)[0][0]).all()


@collections
@given(seeds)
def test_a_melody_scores_one_with_itself_and_a_pair_the_same_both_ways(seed):
    encoded, every = random_tracks(seed, 20), np.arange(20)
    scores = align_scores(encoded, every, encoded, every, tries=0)
    assert (scores.diagonal() == 1).all()
    assert (scores == scores.T).all()
