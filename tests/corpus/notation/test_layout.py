import pytest

from corpus.notation.writers import layout
from tests.corpus.notation.melodies import typed


def laid_out(tokens):
    melody = typed(tokens)
    return list(layout.measures(melody, melody.line_starts))


@pytest.mark.parametrize(
    ("tokens", "printed"),
    [
        ("*k[f#] 4f# 4f 4f 4f# =2 4f#", {1, 3}),
        ("4f# 4f# =2 4f#", {0, 2}),
        ("4f# 4ff 4ff", {0, 1}),
        ("[4f# =2 4f#] 4f#", {0, 2}),
        ("{4f# 4b-} {4f# 4b}", {0, 1, 2, 3}),
        ("{[4f#} {4f#] 4g}", {0, 1}),
    ],
)
def test_accidentals(tokens, printed):
    assert set().union(*[measure.accidentals for measure in laid_out(tokens)]) == printed


@pytest.mark.parametrize(
    ("tokens", "beams"),
    [
        ("*M6/8 8c 8c 8c 8c 8c 8c", [(0, 2), (3, 5)]),
        ("*M3/4 8c 8c 8c =1 8r 8c 8.c 16c 4c", [(1, 2), (5, 6)]),
        ("*M2/2 8c 8c 8c 8c 2c", [(0, 3)]),
        ("*M2/4 8c 24c 24c 24c 4c", [(0, 3)]),
        ("*M2/4 {4c 8c} {8c}", []),
        ("*M2/4 16cq 16dq 2c", [(0, 1)]),
    ],
)
def test_beams(tokens, beams):
    assert [(beam[0], beam[-1]) for measure in laid_out(tokens) for beam in measure.beams] == beams


def test_tuplets_close_when_complete():
    (measure,) = laid_out("*M4/4 12c 12c 12c 6c 12r 12c 24c 24c 12c 20c 20c 20c 20c 20c")
    assert [len(tuplet) for tuplet in measure.tuplets] == [3, 2, 4, 5]


def test_slurs_pair_up_and_strays_are_dropped():
    assert layout.slurs(typed("4c) (4d (4e) 4f) (4g")) == [(1, 2), (2, 3)]


def test_a_run_of_endings_is_shortened():
    assert [layout.ending_label(ending) for ending in ("1, 2, 3", "1,3,5", "2")] == ["1–3", "1,3,5", "2"]


def test_clef_suits_the_range():
    assert layout.needs_bass_clef(typed("4C 4G 4c"))
    assert not layout.needs_bass_clef(typed("4G 4c 4g"))
