from math import isnan

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from corpus.notation.errors import NotationError
from corpus.notation.storage import decode, digest, encode, fingerprint
from tests.corpus.notation.melodies import melodies, sounding, typed


@pytest.mark.parametrize(
    ("tokens", "strengths"),
    [
        ("*M3/4 4c =1 4c 4c 4c", (0.5, 1, 0.5, 0.5)),
        ("*M4/4 8c 8c 4c 4c 4c", (1, 0.125, 0.25, 0.5, 0.25)),
        ("*M6/8 8c 8c 8c 4.c", (1, 0.25, 0.25, 0.5)),
        ("*M3/4 2.c =2 2c =:|! 4c =3 2.c", (1, 1, 0.5, 1)),
        ("*M3/4 2.c =2 *M5/4 4c 4c", (1, 1, 0.5)),
    ],
)
def test_beat_strengths(tokens, strengths):
    assert typed(tokens).beat_strengths == strengths


def test_quarter_note_upbeat_in_three_four_falls_on_beat_three():
    melody = typed("*M3/4 4c =1 2.d")
    assert melody.notes.onset[0] - melody.downbeats[0] == 2 * melody.ticks


def test_free_meter_has_no_beat_strength():
    assert isnan(typed("4c").beat_strengths[0])


def test_a_line_alone_keeps_its_place_in_the_bar():
    melody = typed("*M4/4 {4c 4d} {4e} {4f =2 2g} {2a}")
    assert [melody.line(n).beat_strengths for n in range(4)] == [(1, 0.25), (0.5,), (0.25, 1), (0.5,)]


def test_grace_notes_before_a_line_do_not_move_its_barlines():
    melody = typed("*M2/4 {8cq 8dq 4c} {4d =2 2e}")
    assert melody.line(1).beat_strengths == (0.5, 1)


def test_new_breaks_leave_rests_behind_unless_they_open_a_section():
    melody = typed("4c 4r 8dq 4e =:|! 4r 4f")
    assert melody.with_lines([1, 2]).line_starts == (0, 2, 4)
    assert typed("{4c} {4r 4d 4e}").with_lines([1, 2]).line_starts == (0, 1, 3)
    with pytest.raises(NotationError, match="note 4 of 3"):
        melody.with_lines([3])


@given(melodies(), st.data())
def test_lines_begin_at_the_notes_asked_for(melody, data):
    first_notes = sorted({0, *data.draw(st.sets(st.integers(0, len(melody) - 1)))})
    lines = melody.with_lines(first_notes).notes.line
    assert [lines.index(line) for line in sorted(set(lines))] == first_notes


def test_transposing_respells_in_the_simplest_key():
    melody = typed("*k[f#] *G: 4g 4f# 4b-").transposed(3)
    assert [str(event.pitch) for event in melody.events] == ["Bb4", "A4", "Db5"]
    assert melody.bars[0].key.sharps == -2


@given(melodies(), st.integers(-24, 24))
def test_transposing_moves_only_the_pitches(melody, semitones):
    moved = melody.transposed(semitones)
    assert sounding(moved) == [(onset, length, midi + semitones) for onset, length, midi in sounding(melody)]
    assert all(abs(event.pitch.alter) <= 2 for event in moved.events if event.pitch)
    assert fingerprint(moved) == fingerprint(melody)


@given(melodies())
def test_storage_round_trip(melody):
    assert decode(encode(melody)) == melody


def test_hashes_tell_music_apart_but_not_titles():
    melody = typed("4c 4d 4e")
    assert digest(replace(melody, title="Other")) == digest(melody) != digest(melody.with_lines([1]))
    assert fingerprint(typed("4c 4d 4e-")) != fingerprint(melody) != fingerprint(typed("4.c 8d 4e"))
