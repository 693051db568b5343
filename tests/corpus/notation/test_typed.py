from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.notation.errors import NotationError
from corpus.notation.pitch import Pitch
from corpus.notation.typed import read_typed


@pytest.mark.parametrize(
    ("text", "notation", "midi"),
    [
        ("E D C", "names", (64, 62, 60)),
        ("g a b c", "names", (67, 69, 71, 72)),
        ("C, B, C", "names", (72, 71, 72)),
        ("Bb-A-G", "names", (70, 69, 67)),
        ("b bb a", "names", (71, 70, 69)),
        ("D4 G4 F♯4 B♭4", "names", (62, 67, 66, 70)),
        ("F#5 G A", "names", (78, 79, 81)),
        ("G c C", "abc", (67, 72, 60)),
        ("G, C E", "abc", (55, 60, 64)),
        ("G2 A2 B4", "abc", (67, 69, 71)),
        ("^F G F2|F", "abc", (66, 67, 66, 65)),
        ("[K:G] D|F2 AB", "abc", (62, 66, 69, 71)),
        ("K:F\r\nA B c", "abc", (69, 70, 72)),
        ("X:1\nT:Pasted\nM:3/4\nK:D\nF2|\nc6|]", "abc", (66, 73)),
    ],
)
def test_text_is_read_as_what_it_likely_is(text, notation, midi):
    typed = read_typed(text)
    assert (typed.notation, typed.melody.notes.midi, typed.melody.line_starts) == (notation, midi, (0,))


def test_the_notation_can_be_named():
    assert read_typed("C5 E5 G5", "abc").melody.notes.midi == (60, 64, 67)
    assert read_typed("G2 A2 B2", "names").melody.notes.midi == (43, 45, 47)


def test_only_differing_lengths_are_a_rhythm():
    assert [read_typed(text).has_rhythm for text in ("C D E", "CDE", "C2DE")] == [False, False, True]


def test_leaps_without_octaves_are_read_both_ways():
    assert [60, 60, 67, 67, 69, 69, 67] in read_typed("C C G G A A G").other_octaves
    assert read_typed("C4 G4 A4").other_octaves == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "Type some notes"),
        ("C H D", "“H” is not a note name"),
        ("do re mi", "cannot be read as ABC"),
        ("z4|", "no notes"),
        ("C " * 1001, "at most 2,000 characters"),
    ],
)
def test_bad_text_is_refused_with_its_cause(text, cause):
    with pytest.raises(NotationError, match=cause):
        read_typed(text)


pitches = st.builds(Pitch.spelled, st.sampled_from("CDEFGAB"), st.integers(-2, 2), st.integers(0, 8))


@given(st.lists(pitches, min_size=1, max_size=20))
def test_names_with_octaves_are_read_back(written):
    assert [e.pitch for e in read_typed(" ".join(map(str, written)), "names").melody.events] == written


@given(st.text("ABCGabcgz#^_,'248/|[]:K \n-", max_size=30))
def test_any_text_gives_notes_or_a_refusal(text):
    with suppress(NotationError):
        assert len(read_typed(text).melody) > 0
