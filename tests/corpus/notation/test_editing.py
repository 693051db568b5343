from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from corpus.notation.editing.barring import odd_bars, rebarred, upbeat_of
from corpus.notation.editing.changes import changed_notes, combined, corrected
from corpus.notation.editing.keys import RENAME, SIGNATURE, TONICS, TRANSPOSE, with_key
from corpus.notation.editing.settings import Settings
from corpus.notation.editing.text import as_text, note_places, read_text
from corpus.notation.errors import NotationError, PlacedError
from corpus.notation.melody import NO_RHYTHM
from corpus.notation.rhythm import Meter
from tests.corpus.notation.melodies import melodies, sounding, typed


def tune(music, meter="4/4", key="C"):
    return read_text(f"M:{meter}\nL:1/8\nK:{key}\n{music}").melody


def music_of(melody):
    return as_text(melody).partition("\nK:")[2].strip()


def repeat_signs(melody):
    ends = [*(melody.onsets[bar.start] for bar in melody.bars[1:]), melody.onsets[-1]]
    signs = zip(melody.bars, ends, strict=True)
    return {Fraction(end, melody.ticks) for bar, end in signs if end and bar.barline == "repeat"}


def retyped(melody, old, new):
    assert as_text(melody).count(old) == 1
    return corrected(melody, read_text(as_text(melody).replace(old, new)).melody)


@given(melody=melodies(), guessed=st.booleans())
def test_untouched_text_changes_nothing(melody, guessed):
    facts = (("Composer", "A"), ("Comment", "B"), ("Other title", "C"))
    melody = replace(melody, metadata=facts, tempo=92.5, lines_proposed=guessed, barring_guessed=guessed)
    assert corrected(melody, read_text(as_text(melody)).melody) == melody


def test_one_corrected_note_is_all_that_changes():
    song = typed("*M2/4 {8aq/o (4f#/la- 4f#/-la) = [4g 4a]} = {2b/lo} ==")  # ABC has no sung grace note
    song = replace(song, metadata=(("Comment", "kept"),), lines_proposed=True, barring_guessed=True)
    new = retyped(song, "(^F2", "(E2")
    assert [index for index, event in enumerate(new.events) if event != song.events[index]] == [1]
    assert replace(new, events=song.events) == replace(song, corrected=True)
    assert changed_notes(song, new) == [0]
    assert len(retyped(song, "G2 A2", "G2 G2")) == len(song)  # the tie to another pitch does not take hold
    assert not retyped(song, "G2 A2", "G2\nA2").lines_proposed
    assert not retyped(song, "M:2/4", "M:4/8").barring_guessed


def test_typed_fields_join_those_that_are_not_shown():
    song = replace(typed("4c 4d"), metadata=(("Composer", "A"), ("Remark", f"It {NO_RHYTHM}"), ("Id", "7")))
    assert retyped(song, "C:A", "C:B\nO:Urk").metadata[1:] == (
        ("Id", "7"),
        ("Composer", "B"),
        ("Origin", "Urk"),
    )
    assert retyped(song, "C2", "C4").metadata == (("Composer", "A"), ("Id", "7"))


def test_verses_jumps_and_quarter_tones_stay_through_a_correction_and_new_bars():
    music = (
        "!segno!C2 _/E3 !fine!G2 ::|\nw:a b c\nw:d e f\nA4 !D.S.!B3 |]\nw:*\nw:g h\nW:one\nW:two\nW:\nW:three"
    )
    song = tune(music, meter="(2+2+3)/8")
    assert music_of(song) == f"C\n{music}"
    assert music_of(retyped(song, "W:two", "W:too")) == f"C\n{music}".replace("two", "too")
    assert music_of(rebarred(song, Meter(2, 4))).startswith(
        "C\n!segno!C2 _/E2- | _/E !fine!G2 ::|\nw:a b _ c\nw:d e _ f"
    )


@pytest.mark.parametrize(
    ("music", "line", "fault", "cause"),
    [
        ("CD\n\n  EF §G", 4, "§", "not ABC music"),
        ("CD [M:x] E", 2, "[M:x]", "not a meter"),
        ("CD\nE c'''''' F", 3, "c''''''", "outside the range"),
        ("CD|]\nX:2\nK:C\nEF", 3, "X:2", "second tune"),
    ],
)
def test_a_fault_is_placed(music, line, fault, cause):
    text = f"K:C\n{music}"
    with pytest.raises(PlacedError, match=cause) as caught:
        read_text(text)
    assert (caught.value.line, text.split("\n")[line - 1][slice(*caught.value.columns)]) == (line, fault)


def test_no_typed_music_is_dropped_unsaid():
    assert len(tune("CD|]\n\nEF")) == 4
    remarks = " ".join(read_text('K:C\n"Am"[CE]D\nw:a b c').remarks)
    assert ["chord symbols" in remarks, "no note" in remarks, "one voice" in remarks] == [True] * 3


def test_notes_are_found_in_the_text():
    text = "T:a bad face\nK:C\n{g}^C2- C z % def\nw:a\n d"
    assert note_places(text, read_text(text).melody) == [(0, 3, 3, 6), (0, 3, 8, 9), (1, 5, 1, 2)]


@pytest.mark.parametrize(
    ("music", "meter", "upbeat", "expected"),
    [
        ("C2 D4 E2- | E2 F6 |]\nw:a b c _ d", None, 1, "C2 | D4 E4 | F6 |]\nw:a b c d"),
        ("C2 (D6 | E8) |]", Meter(3, 4), None, "C2 (D4- | D2 E4- | E4) |]"),
        ("C2 D2 E4 |\nF2 z6 | z2 G6 |]", None, 1, "C2 | D2 E4\nF2 | z8 | G6 |]"),
        ("C2 D2 E4 |[1 F8 :|[2 G8 |]", None, 1, "C2 | D2 E4 [|] [1 F2- | F6 :| [2 G2- | G6 |]"),
        ("C8 :| D2 | E8 |]", Meter(2, 4), None, "C4- | C4 :| D2 | E4- | E4 |]"),
        ("C8 | [M:3/4] D6 | E6 |]", None, 1, "C2- | C6 D2- | [M:3/4] D4 E2- | E4 |]"),
        ("C6 | D8 | E2 |]", Meter(2, 2), None, "C6 | D8 | E2 |]"),
        ("(3C2D2E2 F4 |]", None, 1, "(3:2:2C2 D- | (3:2:2D E2 F4 |]"),
    ],
    ids=["joins", "splits", "rests", "endings", "own upbeat", "meters move along", "same length", "triplet"],
)
def test_rebarring(music, meter, upbeat, expected):
    assert music_of(rebarred(tune(music), meter, upbeat and Fraction(upbeat))) == f"C\n{expected}"


@given(
    melody=melodies(),
    meter=st.sampled_from([Meter(3, 4), Meter(6, 8), Meter(7, 8, (2, 2, 3))]),
    eighths=st.integers(0, 5),
)
def test_rebarring_keeps_every_note_its_line_and_its_syllable(melody, meter, eighths):
    try:
        new = rebarred(melody, meter, Fraction(eighths, 2))
    except NotationError as error:
        assert "256th" in str(error) or "tuplet" in str(error)  # noqa: PT017
        return
    assert (sounding(new), new.notes.line) == (sounding(melody), melody.notes.line)
    assert [e.lyric for e in new.events if e.lyric] == [e.lyric for e in melody.events if e.lyric]
    assert repeat_signs(new) == repeat_signs(melody)
    assert {bar.meter for bar in new.bars} == {meter}


def test_rebarring_there_and_back():
    song = tune("G2 | c4 (B3 A) | G6\nE2 | F2 z2 D4 | C6 |]")
    other = rebarred(song, Meter(3, 4), Fraction(1, 2))
    assert (upbeat_of(other), list(odd_bars(other))) == (Fraction(1, 2), [])
    assert rebarred(other, Meter(4, 4), Fraction(1)) == song
    with pytest.raises(NotationError, match="shorter than a bar of 4/4"):
        rebarred(song, None, Fraction(4))
    assert list(odd_bars(tune("C2 | C8 | C6 | C8 | C9 | C6 :| C2 | C"))) == [(2, -1), (4, Fraction(1, 2))]


@pytest.mark.parametrize(
    ("tonic", "mode", "change", "expected"),
    [
        ("E", "minor", RENAME, "Em\nG2 F2 ^A2 B2 | [K:D] c8 |]"),
        ("F", "", RENAME, "F\nG2 ^F2 B2 =B2 | [K:D] c8 |]"),
        ("F", "", TRANSPOSE, "F\nF2 E2 ^G2 A2 | [K:C] B8 |]"),
        ("", "minor", SIGNATURE, "Gm\nG2 F2 ^A2 B2 | [K:D] c8 |]"),
    ],
)
def test_the_three_ways_to_change_the_key(tonic, mode, change, expected):
    song = tune("G2 F2 ^A2 B2 | [K:D] c8 |]", key="G")
    new = with_key(song, TONICS.get(tonic), mode, change)
    assert music_of(new) == expected
    assert (new.notes.midi == song.notes.midi) == (change == RENAME)


def test_a_signature_suggests_the_mode_and_an_impossible_key_is_refused():
    unnamed = typed("*k[f#] 4e")
    assert with_key(unnamed, TONICS["E"], "").bars[0].key == with_key(unnamed, None, "minor").bars[0].key
    with pytest.raises(NotationError, match="G♯ major would need 8 sharps"):
        with_key(unnamed, TONICS["G♯"], "major")


def test_meter_and_key_are_set_before_there_are_notes():
    settings = Settings("6/8", tonic=TONICS["D"])
    assert settings.applied_to("T:New\nK:C\nW:words") == "T:New\nM:6/8\nL:1/8\nK:D\nW:words\n"


def test_changes_to_different_rows_are_combined():
    assert combined("a\nb\nc", "A\nb\nc", "a\nB\nc\nd") == "A\nB\nc\nd"
    assert combined("a\nb", "a\nB", "a\nB") == "a\nB"
    assert combined("a\nb", "a\nB", "a\nC") is None
    assert combined("a\nb", "a\nx\nb", "a\ny\nb") is None
