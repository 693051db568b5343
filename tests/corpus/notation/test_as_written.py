"""Quarter tones, additive meters and jumps, from each reader to each writer."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mido import Message

from corpus.notation import storage
from corpus.notation.engraving import engrave_lines
from corpus.notation.listing import NOTE_COLUMNS, note_rows
from corpus.notation.repeats import played
from corpus.notation.writers import layout
from tests.corpus.notation.melodies import typed
from tests.corpus.notation.readers.samples import (
    abc,
    mei,
    mei_notes,
    midi,
    musicxml,
    note,
    pitches,
    read,
    remarks,
)
from tests.corpus.notation.test_repeats import letters
from tests.corpus.notation.test_writing import NOTATED, round_trip

TEXT = abc(
    'A|!segno!DE FG ABc|de ^/fg _3/2BAG|^3/2G2 _/B2 "To Coda"A3|\n'
    '|:ab ag fed::|c2 B2 A3 "D.S. al Coda"||\n!coda!G2 =e2 D3|]',
    "M:2+2+3/8\nL:1/8\nK:D _/e",
)
DANCE = read(".abc", TEXT)
DA_CAPO = "<direction><direction-type><words>D.C. al Fine</words></direction-type></direction>"


@pytest.mark.parametrize("name", NOTATED)
def test_every_notated_format_keeps_them(name):
    again = round_trip(DANCE, name)
    assert (again.events, again.bars, remarks(again)) == (DANCE.events, DANCE.bars, "")


@given(st.sampled_from([*NOTATED, "midi", "table"]), st.integers(-12, 12))
def test_quarter_tones_sound_the_same_in_any_key_and_format(name, semitones):
    melody = DANCE.transposed(semitones)
    if name == "table":
        csv.writer(table := io.StringIO()).writerows([NOTE_COLUMNS, *note_rows("a", melody)])
    again = read(".csv", table.getvalue()) if name == "table" else round_trip(melody, name)
    assert again.exact_midi == tuple(midi + semitones for midi in DANCE.exact_midi)


def test_quarter_tones_are_spelled_and_a_natural_cancels_them():
    melody = read(".abc", abc("_/E E =E ^/F|^3/2F _3/2B _/E-=E|"))
    assert pitches(melody) == "Ed4 Ed4 E4 F+4 F#+4 Bbd4 Ed4 E4"
    assert melody.exact_midi == (63.5, 63.5, 64, 65.5, 66.5, 69.5, 63.5, 64)
    assert [bar.accidentals for bar in layout.measures(melody)] == [{0, 2, 3}, {4, 5, 6, 7}]


def test_a_printed_quarter_tone_counts_where_the_sound_is_given_in_semitones():
    assert pitches(read(".xml", musicxml(note("E4", 48, "<accidental>quarter-flat</accidental>")))) == "Ed4"
    assert pitches(read(".mei", mei(mei_notes("f", 1, 'accid="1qs" accid.ges="s"')))) == "F+4"


def test_only_a_bend_that_is_held_through_a_note_is_a_quarter_tone():
    def bend(time, pitch):
        return time, Message("pitchwheel", pitch=pitch)

    wider = [(2.5, Message("control_change", control=c, value=v)) for c, v in ((101, 0), (100, 0), (6, 12))]
    bends = [bend(0, -2048), bend(1, 0), bend(1.5, 2048), bend(2, 4096), *wider, bend(3, 341)]
    melody = read(".mid", midi([(start, 1, 64) for start in range(4)], *bends))
    assert (melody.exact_midi, remarks(melody)) == ((63.5, 64, 64, 64.5), "Left out: pitch bends.")


@pytest.mark.parametrize(
    ("meter", "strengths", "beams"),
    [
        ("2+2+3/8", "8 2 4 2 4 2 2", [2, 2, 3]),
        ("3+2+2/8", "8 2 2 4 2 4 2", [3, 2, 2]),
        ("2+2+2+3/8", "8 2 4 2 4 2 4 2 2", [2, 2, 2, 3]),
        ("2/4+3/8", "8 1 2 1 4 2 2", [4, 3]),
    ],
)
def test_groups_give_the_accents_and_the_beams(meter, strengths, beams):
    melody = read(".abc", abc("C" * sum(beams) + "|", f"M:{meter}\nL:1/8\nK:C"))
    assert melody.beat_strengths == tuple(int(eighths) / 8 for eighths in strengths.split())
    assert [len(beam) for beam in next(layout.measures(melody)).beams] == beams


def test_jumps_and_counts_are_engraved():
    staves = engrave_lines(DANCE)
    assert ">To Coda<" in staves[0]
    assert ">3×<" in staves[1]
    assert ">D.S. al Coda<" in staves[1]


@pytest.mark.parametrize(
    ("extension", "content"),
    [
        (".krn", "**kern\n*M1/4\n! Fine\n4c\n=||\n4d\n=\n4e\n! D.C.\n==\n*-\n"),
        (".krn", "**kern\n*M1/4\n!LO:TX:b:i:t=Fine\n4c\n=||\n4d\n=\n!LO:TX:a:t=D.S. [al Fine]\n4e\n==\n*-\n"),
        (".krn", "**kern\n*>[A,B,A]\n*>A\n*M1/4\n4c\n=||\n*>B\n4d\n=\n4e\n==\n*-\n"),
        (".xml", musicxml(note("C4", 48) + '<sound fine="yes"/>', note("D4", 48), DA_CAPO + note("E4", 48))),
        (
            ".mei",
            mei(
                *(mei_notes(name, 1, f'xml:id="{name}"') for name in "cde"),
                signs='<dir tstamp="5" staff="1">Fine</dir><repeatMark func="daCapo" startid="#e"/>',
            ),
        ),
        (".abc", abc('V:1\nz4"Fine"|z4|z4"D.C."|]\nV:2\nC4|D4|E4|]')),
    ],
)
def test_a_da_capo_as_files_write_it(extension, content):
    melody = read(extension, content)
    assert (letters(played(melody)), remarks(melody)) == ("CDEC", "")


def test_an_expansion_list_that_no_jump_explains_is_remarked_on():
    assert remarks(typed("*>[B,A] *>A 4c = *>B 4d ==")) == "Left out: the order of the sections."


def test_the_hash_tells_them_apart_and_the_former_hash_is_known():
    plain = read(".abc", abc("|:C4|E4:|", "M:4/4\nL:1/4\nK:C"))
    others = [
        read(".abc", abc(music, f"M:{meter}\nL:1/4\nK:C"))
        for music, meter in [
            ("|:C4|_/E4:|", "4/4"),
            ("|:C4|E4:|", "1+3/4"),
            ("|:C4|E4::|", "4/4"),
            ("|:C4|E4!D.C.!:|", "4/4"),
        ]
    ]
    assert len({storage.digest(melody) for melody in (plain, *others)}) == 5
    for other in others:
        assert storage.decode(storage.encode(other)) == other
        assert storage.as_format_1(other) == plain
        assert storage.format_1_digest(other) == storage.digest(plain)
