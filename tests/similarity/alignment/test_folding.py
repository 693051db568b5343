import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.notation.melody import MAX_NOTES
from corpus.notation.readers import abc
from corpus.notation.repeats import played
from similarity.alignment.folding import SHORTEST, folded_columns
from similarity.measures import MEASURES
from similarity.measures.blocks import score_matrix
from testbed.rewriting import REWRITINGS, doubled, rebarred, written_out
from tests.similarity.alignment.tunes import melody, plain

quick = settings(max_examples=40, deadline=None, derandomize=True)
A, B, C = "GAB c2d | e2c dBG | ABc d2e | f2d ecA | GBd g2f |", "d2B G2A | B2e dBG |", "edc BAF | G3 G3 |"


def jig(body):
    return abc.read(abc.TuneText([], 0, f"X:1\nM:6/8\nL:1/8\nK:G\n{body}\n"))


def pitches(tune):
    return folded_columns([tune]).midi.tolist()


@pytest.mark.parametrize(
    ("written", "left"),
    [
        (f"{A} {A} {B} {B} {B}", f"{A} {B}"),
        (f"{A} {A} {B} {A} {A} {B}", f"{A} {B}"),
        (f"|: {A} :: {B} :|".replace("| :", ":"), f"{A} {B}"),
        (f"{A} edc | {A} G3 |", f"{A} edc | G3 |"),
        (f"{A} {B} {C} {A}", f"{A} {B} {C} {A}"),
        ("GAB GAB | GAB GAB |", "GAB GAB | GAB GAB |"),
        ("GAB cde fg | G2A2B2 c2d2e2 f2g2 |", "GAB cde fg | G2A2B2 c2d2e2 f2g2 |"),
    ],
    ids=["sections", "nested", "signs", "endings", "a later return", "a motif", "another rhythm"],
)
def test_what_is_left_after_folding(written, left):
    assert pitches(jig(written)) == list(jig(left).notes.midi)


@quick
@given(st.lists(st.text("cde", min_size=1, max_size=9), min_size=1, max_size=4), st.data())
def test_no_repeat_is_left_and_no_step_is_invented(sections, data):
    letters = "".join(data.draw(st.lists(st.sampled_from(sections), min_size=1, max_size=12)))
    tune = plain(" ".join(f"4{letter}" for letter in letters))
    whole, left = tune.notes.midi, pitches(tune)
    assert set(left) == set(whole)
    assert tuple(left[:SHORTEST]) == whole[:SHORTEST]
    for period in range(SHORTEST, len(left) // 2 + 1):
        for at in range(len(left) - 2 * period + 1):
            assert left[at : at + period] != left[at + period : at + 2 * period]


@quick
@given(st.integers(0, 10**6))
def test_writing_out_keeps_the_notes_and_the_lines(seed):
    once, twice = folded_columns([melody(seed)]), folded_columns([melody(0), written_out(melody(seed))])
    for name in "midi", "length", "line", "strength":
        assert getattr(twice, name)[twice.melody == 1].tolist() == getattr(once, name).tolist()


@pytest.mark.parametrize(
    "body",
    [
        f"|: {A}1 {B[:-1]}:|2 {C}",
        "|: GAB :|: cde :|",
        f"D |: {A} G3- |1 G2 D :|2 G3 |",
        f"{A} G3 !fine!G3 || {B} F3 !D.C.!A3 |]",
    ],
)
def test_a_tune_and_its_played_out_copy_are_identical_even_with_other_lines_and_bars(body):
    tune = jig(body)
    copy = doubled(rebarred(played(tune).with_lines([5]))).transposed(3)
    assert len(copy) > len(tune)
    assert MEASURES["align"](tune, copy) == MEASURES["family"](tune, copy) == 1


def test_a_twin_comes_first_in_a_collection_and_one_other_note_makes_no_twin():
    tune, changed = jig(f"|: {A} {C[:-1]}:|"), jig(f"{A} {C}".replace("BAF", "BAD"))
    melodies = [tune, changed, played(tune).with_lines([3]), *map(melody, range(30))]
    for name in "align", "family":
        scores = score_matrix(MEASURES[name].prepare(melodies), symmetric=False)[0]
        assert scores[2] == 1 > scores[1] > scores[3:].max()


def test_a_melody_with_too_many_repeats_to_play_is_taken_as_written(monkeypatch):
    monkeypatch.setattr("corpus.notation.repeats.MAX_PLAYED", 5)
    assert len(pitches(jig("|: GAB cde :|"))) == 6


def test_the_longest_recitation_folds_to_a_few_notes():
    assert SHORTEST <= len(pitches(plain("4c " * MAX_NOTES))) < 2 * SHORTEST


@pytest.mark.parametrize("name", REWRITINGS)
def test_a_rewritten_melody_finds_its_variant_and_not_those_written_like_it(name):
    rewritten = [REWRITINGS[name](melody(seed, lines=6)) for seed in range(15)]
    assert rewritten[0] != melody(0, lines=6)
    scorer = MEASURES["family"].prepare([*rewritten, *(melody(seed, 1, lines=6) for seed in range(40))])
    scores = scorer.block(np.arange(15))
    np.fill_diagonal(scores, 0)
    assert np.sum(scores.argmax(1) == 15 + np.arange(15)) >= 14
