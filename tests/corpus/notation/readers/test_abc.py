import re

import pytest

from corpus.notation.pitch import Key
from corpus.notation.reading import read_file
from corpus.notation.rhythm import Meter, Value
from tests.corpus.notation.readers.samples import (
    abc,
    durations,
    lyrics,
    onsets,
    pitches,
    read,
    refusal,
    remarks,
)


def tune(music, *head, **options):
    return read(".abc", abc(music, *head), **options)


@pytest.mark.parametrize(
    ("head", "music", "expected"),
    [
        ("K:C", "C, C c c' ^^C __B =B", "C3 C4 C5 C6 C##4 Bbb4 B4"),
        ("K:Ador", "F c", "F#4 C5"),
        ("K:Bb Minor", "G D", "Gb4 Db4"),
        ("K:Dm^c", "B c", "Bb4 C#5"),
        ("K:D exp _b", "F B", "F4 Bb4"),
        ("K:HP", "f c g", "F#5 C#5 G5"),
        ("K:G clef=treble-8", "F", "F#3"),
        ("K:G", "F [K:F] F B|\nK:clef=bass\nB", "F#4 F4 Bb4 Bb4"),
        ("K:C", "^F f", "F#4 F#5"),
        ("%%propagate-accidentals octave\nK:C", "^F f F", "F#4 F5 F#4"),
        ("K:C", "^F-|F F", "F#4 F4"),
        ("K:C", "{^c}d c", "D5 C#5"),
        ("K:C", '"Am"HA !fff!B +trill+c "^bad cab"d % ace', "A4 B4 C5 D5"),
        ("K:C", "+CEG+ A", "G4 A4"),
        ("K:G", "G +B2 d2 + +F2+ +f+A +ff+B", "G4 D5 F#4 A4 B4"),
        ("K:C octave=-1", "c [K:clef=bass] c [K:treble-8] c [K:octave=0] c", "C4 C4 C3 C4"),
        ("V:1 octave=1\nK:C treble-8", "c", "C5"),
        ("K:D", "F C|\nK:\nF C", "F#4 C#4 F4 C4"),
        ("K:D", "F [K:soprano] F [K:none] F", "F#4 F#4 F4"),
        ("K:G soprano", "F", "F#4"),
        ("K:G mezzosoprano _b", "F B", "F#4 Bb4"),
        ("K:g moll", "F B", "F4 Bb4"),
        ("K:Hp exp ^f^c", "{g}A c f g", "A4 C#5 F#5 G5"),
        ("K:Dexp ^c", "F c", "F4 C#5"),
        ("K:C", r'"^fr\"ohlich"C D "^50% \"a"E', "C4 D4 E4"),
        ("K:C", r'C "^odd\"D', "C4 D4"),
    ],
)
def test_pitches(head, music, expected):
    assert pitches(tune(music, head)) == expected


@pytest.mark.parametrize(
    ("music", "expected"),
    [
        ("A2 A/ A// A3/2 A/4", "2 1/2 1/4 3/2 1/4"),
        ("A>.B A<{g}B A>>B", "3/2 1/2 1/2 3/2 7/4 1/4"),
        ("(3ABc d (2AB", "2/3 2/3 2/3 1 3/2 3/2"),
        ("(3:2:2A2B c", "4/3 2/3 1"),
        ("[M:6/8](5ABcde", "3/5 3/5 3/5 3/5 3/5"),
        ("A [L:1/8] A", "1 1/2"),
        ("[C2E2]3/2 A5", "3 5"),
        ("A-B A -A", "1 1 2"),
        ("[D F A]-3 | [D F A]3 | d-2 d", "6 3"),
        ("+CE+2 +C/-E/-+ E", "2 3/2"),
    ],
)
def test_durations(music, expected):
    assert durations(tune(music)) == expected


def test_the_unit_follows_from_the_meter():
    assert durations(tune("A", "M:2/4\nK:C")) == "1/4"
    assert durations(tune("A", "M:3/4\nK:C")) == "1/2"


def test_a_length_that_no_value_has_is_tied():
    assert [(e.value, e.tied) for e in tune("A5").events] == [(Value(0), True), (Value(2), False)]


def test_rests_take_their_time():
    assert onsets(tune("A z x2|Z2|B")) == "0 12"


def test_header_and_barlines():
    head = "T:Caf\\'e\nC:Trad. &amp; anon.\nM:C|\nL:1/2\nQ:3/8=60\nK:Gmix"
    melody = tune("|:AB|1 cd:|2 ef||ga|]", head)
    assert (melody.title, melody.tempo) == ("Tune", 90)
    assert melody.metadata == (("Number", "1"), ("Other title", "Café"), ("Composer", "Trad. & anon."))
    assert (melody.bars[0].meter, melody.bars[0].key) == (Meter(2, 2), Key(0, 1, "mixolydian"))
    assert [(bar.opens_repeat, bar.ending, bar.barline) for bar in melody.bars] == [
        (True, "", "single"),
        (False, "1", "repeat"),
        (False, "2", "double"),
        (False, "", "final"),
    ]


def test_a_line_of_music_is_a_line_of_the_song():
    melody = tune("G|AB\\\ncd|e3\nG|ABcd\nefga")
    assert melody.notes.line == (0,) * 6 + (1,) * 5 + (2,) * 4
    assert not melody.lines_proposed
    assert [bar.start for bar in melody.bars] == [0, 1, 5, 7, 11]
    assert tune("AB$cd|\nefga|", "I:linebreak $\nK:C").notes.line == (0, 0, 1, 1, 1, 1, 1, 1)
    assert tune("ABcd|efga|").lines_proposed


def test_lyrics():
    melody = tune("CDEF|G{c}A z B|c4|\nw:Twin-kle_ of~the | star * | end\nw:second verse\nCD|\nw: a\\-b c")
    assert lyrics(melody) == ["Twin-", "-kle", "", "of the", "star", "", "", "end", "a-b", "c"]


def test_lyrics_after_all_the_music_start_at_its_first_note():
    assert lyrics(tune("CD|\nEF|\nw:a b c d")) == ["a", "b", "c", "d"]
    assert lyrics(tune("CD|\nEF|\nw:a b")) == ["", "", "a", "b"]


def test_voices_keep_their_own_keys_and_accidentals():
    head, music = (
        'V:S name="Soprano"\nV:B\nL:1/4\nK:G',
        "[V:S] ^c [df]|\n[V:B] C F|\n[V:S] c|\n[V:B] [K:C] F|",
    )
    assert tune(music, head).voices == ("Soprano, top notes", "Soprano, bottom notes", "Voice B")
    assert [pitches(tune(music, head, voice=n)) for n in range(3)] == ["C#5 F#5 C5", "C#5 D5 C5", "C4 F#4 F4"]


def test_overlays_are_voices():
    music = "A4 & F4|(& B4|c4 & G4|E4 &)|d4|"
    assert [pitches(tune(music, voice=n)) for n in range(2)] == ["A4 B4 C5 D5", "F4 G4 E4 D5"]


def test_a_bad_tune_does_not_spoil_the_book_and_no_key_leaks():
    book = "L:1/2\n\nX:1\nK:D\nF\n\nNotes on a tune.\n\nX:2\nK:D\nF[A\n\nX:3\nK:C\nF\n\nT:No number\nK:F\nB\n"
    first, bad, third, fourth = read_file("book.abc", book.encode())
    assert (bad.id, bad.error) == ("book-2", "Line 11: A chord is not closed with ].")
    assert [pitches(r.melody) for r in (first, third, fourth)] == ["F#4", "F4", "Bb4"]
    assert durations(third.melody) == "2"


def test_empty_lines_inside_a_tune_lose_no_music():
    text = abc("ABcd|\nw:a b c d\nefga|]")
    assert read(".abc", re.sub("\n", "\r\n\r\n", text)) == read(".abc", text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("X:1\nT:Tune\nABcd|efga|", "before the K: line"),
        ("X:1\nT:Tune", "no K: line"),
        ("Some words.", "no ABC tune"),
        (abc(""), "no notes"),
        (abc("ABc|\nplay this twice"), "Line 7: “p”"),
        (abc("A 2B"), "“2” in “A 2B”"),
        (abc("A{gB|c"), "not closed"),
        (abc("[A>B]"), "broken rhythm"),
        (abc("A", "K:Q"), "K:Q is not a key"),
        (abc("A", "K:Es"), "K:Es is not a key"),
        (abc("A", "K:esdur"), "K:esdur is not a key"),
        (abc("A", "M:3/0\nK:C"), "not a meter"),
        (abc("A/0"), "not a note length"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    assert cause in refusal(".abc", text)


@pytest.mark.parametrize(
    ("field", "meter"),
    [("2/4 3/4", "2/4"), ("3/4+3/8", "6+3/8"), ("(2 + 3) / 8", "2+3/8"), ("6/8 (3/4)", "6/8")],
)
def test_added_and_alternative_meters(field, meter):
    assert str(read(".abc", abc("C", f"M:{field}\nK:C")).bars[0].meter) == meter


@pytest.mark.parametrize("key", ["G -8va", "G treble-8", "G clef=G2-8", "G treble -8va"])
def test_octave_clefs(key):
    assert pitches(read(".abc", abc("F", f"K:{key}"))) == "F#3"


@pytest.mark.parametrize("sign", [":|", "::", ":]"])
def test_a_row_that_opens_with_a_note_and_a_repeat_sign_is_no_field(sign):
    assert pitches(read(".abc", abc(f"CDE\nB{sign}F4|"))) == "C4 D4 E4 B4 F4"


def test_quarter_tones_are_read_and_other_microtones_are_rounded():
    melody = read(".abc", abc("^/F _3/2E ^1/2c G", "K:G"))
    assert pitches(melody) == "F+4 Ebd4 C+5 G4"
    assert not remarks(melody)
    signed = tune("E B _/e ^1/4F", "K:C _/B _3/2E")
    assert pitches(signed) == "Ebd4 Bd4 Ed5 F+4"
    assert remarks(signed) == "The microtones on F are rounded to quarter tones."


def test_each_overlay_sign_goes_back_one_barline():
    music = "G2 A2|B2 c2:|\n&& E4|D4|\nw:a b c d\nC4|\n&& z4|\nF4|]"
    upper, lower = tune(music), tune(music, voice=1)
    assert (pitches(upper), pitches(lower)) == ("G4 A4 B4 C5 C4 F4", "E4 D4 C4 F4")
    assert [bar.barline for bar in upper.bars] == ["single", "repeat", "single", "final"]
    assert lyrics(upper) == ["a", "b", "c", "d", "", ""]


@pytest.mark.parametrize(
    ("music", "cut_off"),
    [("CDEF|GA", True), ("C|DEFG|AB", True), ("C|DEFG|A3", False), ("CDEF|GA|", False), ("CDEF|G4", False)],
)
def test_a_tune_that_stops_in_mid_bar_gets_a_remark(music, cut_off):
    assert ("may be cut short" in remarks(tune(music))) == cut_off


@pytest.mark.parametrize(
    ("head", "music", "remark"),
    [
        ("K:C", "C4|", ""),
        ("K:C", "C4|\nw:one two", "Left out: syllables that have no note."),
        ("K:C", '"Am7"!p!C4!D.C.!|', "Left out: chord symbols and dynamics."),
        ("P:AB\nK:C", '"Slowly"C4|', "Left out: the order of the parts and words above or below the staff."),
        ("K:C", "C4|]\n\nCDEF|", "Left out: the music from line 6, after the tune's end."),
        ("K:E flat", "C4|", "In K:E flat, “flat” was ignored."),
    ],
)
def test_what_is_left_out_is_named(head, music, remark):
    assert remarks(tune(music, head)) == remark
