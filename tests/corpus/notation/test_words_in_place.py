import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.notation.editing.text import read_text
from corpus.notation.editing.words import with_words_in_place

SAVED = "K:C\nC2 D2 E2 F2 | G2 A2\nw:Schoon lie-ve _ waar-o-\nw:a b c d e f\nB2 c2|]\nw:ver gij\n"


def lyrics(typed):
    return [event.lyric for event in read_text(with_words_in_place(SAVED, typed)).melody.events]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("C2 D2", "CB, D2", ["Schoon", "", "lie-", "-ve", "", "waar-", "-o-"]),
        ("C2", "C,2 C2", ["", "Schoon", "lie-", "-ve", "", "waar-", "-o-"]),
        ("D2 E2", "D2 D2 E2", ["Schoon", "lie-", "", "-ve", "", "waar-", "-o-"]),
        ("E2 F2", "E4", ["Schoon", "lie-", "-ve", "waar-", "-o-"]),
        ("E2 F2", "F2", ["Schoon", "lie-", "-ve", "waar-", "-o-"]),
        ("C2 D2", "D2", ["Schoon lie-", "-ve", "", "waar-", "-o-"]),
        (" A2", "", ["Schoon", "lie-", "-ve", "", "waaro-"]),
        ("D2", "[DF]2", ["Schoon", "lie-", "-ve", "", "waar-", "-o-"]),
    ],
)
def test_syllables_stay_with_their_notes(old, new, expected):
    assert lyrics(SAVED.replace(old, new)) == [*expected, "-ver", "gij"]


def test_a_row_of_words_with_a_syllable_more_is_taken_as_typed():
    typed = SAVED.replace("C2 D2", "CB, D2").replace("Schoon", "O schoon")
    rows = with_words_in_place(SAVED, typed).split("\n")
    assert rows[2:4] == ["w:O schoon lie-ve _ waar-o-", "w:a * b c d e f"]


@given(st.lists(st.sampled_from(["C2", "D2", "E2", "F2", "G2", "A2", "B"]), min_size=6, max_size=9))
def test_no_letter_is_lost_and_fitting_twice_changes_nothing(notes):
    typed = SAVED.replace("C2 D2 E2 F2 | G2 A2", " ".join(notes))
    assert "".join(filter(str.isalpha, "".join(lyrics(typed)))) == "Schoonlievewaarovergij"
    fitted = with_words_in_place(SAVED, typed)
    assert with_words_in_place(SAVED, fitted) == fitted
