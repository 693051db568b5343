import csv
from collections import defaultdict
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.notation.errors import NotationError
from corpus.notation.pitch import Key
from corpus.notation.readers import kern
from corpus.notation.rhythm import Meter, Value
from corpus.notation.sources import find_sources
from testbed.shared_data import shared_data
from tests.corpus.notation.melodies import kern_text, meertens, sounding, typed
from tests.corpus.notation.readers.samples import onsets, pitches, read

DUET = """**kern\t**kern\t**text
*I"Bass\t*I"Voice\t*
2C\t4e 4g\tla
.\t4f\tli
*\t*^\t*
2G\t4a\t2c\tlo
.\t4b\t.\tlu
*\t*v\t*v\t*
1C\t1cc\tle
*-\t*-\t*-
"""


def test_annotated_corpus_matches_its_answer_key():
    expected = defaultdict(list)
    with shared_data("mtc-ann/notes.csv").open() as file:
        for row in csv.DictReader(file):
            strength = str(float(row["beat_strength"] or "nan"))
            note = (
                int(row["line"]),
                int(row["midi"]),
                row["pitch"].replace("-", "b"),
                Fraction(row["duration"]),
            )
            expected[row["melody"]].append((*note, strength))
    found = {}
    for source in find_sources([shared_data("mtc-ann/krn")]):
        ((name, melody, *_),) = source.read()
        columns = zip(
            melody.notes.line, sounding(melody), pitches(melody).split(), melody.beat_strengths, strict=True
        )
        found[name] = [
            (line + 1, note[2], pitch, note[1], str(strength)) for line, note, pitch, strength in columns
        ]
    assert len(found) == 360
    assert found == expected


def test_large_collection_has_its_published_note_counts():
    with shared_data("mtc-fs-inst/labels.csv").open() as file:
        counts = {row["melody"]: int(row["notes"]) for row in csv.DictReader(file)}
    sample = meertens(50)
    assert len(sample) > 300
    assert {name: len(melody) for name, melody in sample.items()} == {name: counts[name] for name in sample}


def test_other_encoders_files_agree_with_music21():
    from music21 import converter

    files = sorted(shared_data("formats/kern").glob("*.krn"))
    assert files
    for path in files:
        text = path.read_text(encoding="utf-8")
        notes = converter.parseData(text, format="humdrum").parts[0].stripTies().flatten().notes
        expected = [(n.quarterLength, n.pitch.midi) for n in notes if not n.duration.isGrace]
        assert [note[1:] for note in sounding(kern.read(text))] == expected, path.name


def test_middle_of_a_tie_is_joined():
    assert sounding(typed("[4d 4d_ 4d] 4d")) == [(0, 3, 62), (3, 1, 62)]


def test_tie_between_different_pitches_joins_nothing():
    assert pitches(typed("[4cc# 4b]")) == "C#5 B4"


def test_beams_do_not_change_tuplets():
    beamed = typed("12cL 12d 12eJ 4f")
    assert sounding(beamed) == sounding(typed("12c 12d 12e 4f"))
    assert [note[0] for note in sounding(beamed)] == [0, Fraction(1, 3), Fraction(2, 3), 1]


def test_unprinted_and_editorial_accidentals_sound():
    assert pitches(typed("*k[f#] 4f#y 4fx# 4fn 4f 4BB--X 4ccc##?")) == "F#4 F#4 F4 F4 Bbb2 C##6"


@pytest.mark.parametrize(
    ("token", "value"),
    [
        ("0c", Value(-1)),
        ("00c", Value(-2)),
        ("4..c", Value(2, 2)),
        ("c8.", Value(3, 1)),
        ("20c", Value(4, 0, 5, 4)),
        ("3%2c", Value(0, 0, 3, 2)),
    ],
)
def test_durations(token, value):
    assert typed(token).events[0].value == value


def test_grace_notes_take_no_time():
    assert sounding(typed("4c dq 16eQ 4f")) == [(0, 1, 60), (1, 1, 65)]


@pytest.mark.parametrize(
    ("tokens", "lines"),
    [
        ("{4c 4r} {4r 4d}", (0, 1)),
        ("{4c 4d {4e", (0, 0, 1)),
        ("4c 4d} 4r 4e}", (0, 0, 1)),
        ("{4c} {2r} {4d} {4r}", (0, 1)),
        ("{[4c} {4c]} {4d}", (0, 1)),
    ],
)
def test_braces_mark_lines_even_when_unbalanced(tokens, lines):
    melody = typed(tokens)
    assert melody.notes.line == lines
    assert not melody.lines_proposed


def test_meters_keys_and_barlines():
    melody = typed("*M3/4 *k[b-] *g:dor *MM88.5 =1!|: 2.g =2:|!|: *MX *k[] *C: *>A1 1c *M2+3/8 8c ==")
    assert [(bar.meter, bar.key, bar.barline, bar.opens_repeat, bar.ending) for bar in melody.bars] == [
        (Meter(3, 4), Key(-1, 1, "dorian"), "repeat", True, ""),
        (None, Key(0, 0, "major"), "none", True, "1"),
        (Meter(5, 8, (2, 3)), Key(0, 0, "major"), "final", False, "1"),
    ]
    assert melody.tempo == 88.5
    assert typed("*MFREI4/4 *g: 4g").bars[0].key == Key(-2, 1, "minor")


def test_title_metadata_and_lyrics():
    head = "!! NLB record number: 12\n!!!OTL@@NL: Één: lied\n!!!COM1: Anon.\n!!!ARE:\n"
    melody = kern.read(head + kern_text("4c/lie- 4d 4e/-ve"))
    assert melody.title == "Één: lied"
    assert melody.metadata == (("NLB record number", "12"), ("Composer", "Anon."))
    assert [event.lyric for event in melody.events] == ["lie-", "", "-ve"]


def test_parts_chords_and_split_spines_offer_voices():
    top, bottom, bass = (kern.read(DUET, voice) for voice in range(3))
    assert top.voices == ("Voice, top notes", "Voice, bottom notes", "Bass")
    assert [pitches(top), pitches(bottom), pitches(bass)] == ["G4 F4 A4 B4 C5", "E4 F4 C4 C5", "C3 G3 C3"]
    assert [event.lyric for event in top.events] == ["la", "li", "lo", "lu", "le"]
    assert bass.voice == 2
    assert not any(event.lyric for event in bass.events)
    with pytest.raises(NotationError, match="no voice 4"):
        kern.read(DUET, 3)


@pytest.mark.parametrize(
    ("old", "new"),
    [("\n", "\r\n"), ("\n", "\r"), ("\n", " \t\n\n"), ("\t", "\t\t"), ("\t", "    "), ("\t.", "")],
)
def test_white_space_changes_nothing(old, new):
    text = kern_text("*M2/4 {4c/la 4d} =1 {2e}/lo")
    assert kern.read(text.replace(old, new)) == kern.read(text)


def test_joined_files_keep_their_own_records():
    text = "".join(f"!!!COM: {n}\n!!!OTL: T{n}\n{kern_text('4c')}!!!ENC: {n}\n" for n in "12")
    assert [(melody.title, melody.metadata) for melody in map(kern.read, kern.tunes(text))] == [
        (f"T{n}", (("Composer", n), ("Encoder", n))) for n in "12"
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("X:1\nK:C\nCDE", "not a kern file"),
        ("**kern\n4c\n4d", "cut short"),
        ("**kern\n4c\n*-\n4d", "follows the"),
        ("**text\nla\n*-", r"no \*\*kern spine"),
        ("**kern\n4r\n*-", "no notes"),
        ("**kern\n4c\t4d\n*-", "2 tab-separated fields, not 1"),
        ("**kern\t**kern\n4c\n*-\t*-", "1 tab-separated fields, not 2"),
        ("**kern\nc\n*-", "needs one duration"),
        ("**kern\n4cd\n*-", "needs one pitch"),
        ("**kern\n4cccccccc\n*-", "out of range"),
        ("**kern\n99999c\n*-", "out of range"),
        ("**kern\n" + "".join(f"{n}c\n" for n in range(1, 60)) + "*-", "too many kinds of tuplet"),
        pytest.param("**kern\n" + "4c\n" * 10_001 + "*-", "more than 10,000 notes", id="notes"),
        pytest.param("**kern\n" + "4c\n" * 300_000 + "*-", "more than 200,000 rows", id="rows"),
    ],
)
def test_bad_files_are_refused_with_the_cause(text, cause):
    with pytest.raises(NotationError, match=cause):
        kern.read(text)


PIECES = [
    *"\t\n .=*!{}[]()%0479#-qrc",
    "*^",
    "*v",
    "*x",
    "*+",
    "*-",
    "**kern",
    "\n*M0/0",
    "\n*k[",
    "\n*MM",
    "",
]


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, len(DUET)), st.integers(0, 3), st.sampled_from(PIECES)), max_size=4))
def test_damage_gives_a_melody_or_a_notation_error(edits):
    text = DUET
    for place, length, piece in edits:
        text = text[:place] + piece + text[place + length :]
    for tune in kern.tunes(text):
        with suppress(NotationError):
            melody = kern.read(tune)
            assert len(melody.beat_strengths) == len(melody) > 0


def test_a_chord_lasts_as_long_as_its_first_note():
    assert onsets(read(".krn", "**kern\n4.c 4e\n8d\n*-")) == "0 3/2"


def test_the_sung_part_goes_first_and_a_silent_one_last():
    rows = ["**kern **text **kern **kern", "4c la 4g 4r", "*- *- *- *-"]
    assert [pitches(read(".krn", "\n".join(rows).replace(" ", "\t"), voice)) for voice in (0, 1)] == [
        "C4",
        "G4",
    ]


def test_a_final_barline_shows_that_a_file_is_whole():
    assert pitches(read(".krn", "**kern\t**kern\n4c\t4e\n==\t==\n")) == "E4"
