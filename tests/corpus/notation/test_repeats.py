import re
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from corpus.notation.errors import NotationError
from corpus.notation.melody import JUMPS
from corpus.notation.reading import read_file
from corpus.notation.repeats import played, played_events, played_notes
from testbed.programs import program
from testbed.shared_data import shared_data
from tests.corpus.notation.melodies import melodies
from tests.corpus.notation.readers.samples import abc, durations, read


def tune(music):
    return read(".abc", abc(music, "M:2/4\nL:1/2\nK:C"))


def letters(melody):
    return "".join(melody.events[index].pitch.letter for index in melody.notes.event)


@pytest.mark.parametrize(
    ("music", "order"),
    [
        ("C|D|]", "CD"),
        ("C|:D|E:|F|]", "CDEDEF"),
        ("C|D:|E|F:|", "CDCDEFEF"),
        ("C||D:|E||F:|", "CDCDEFF"),
        ("G/||C|D:|", "GCDCD"),
        ("G/||C|D/:|", "GCDGCD"),
        ("|:C::|D|]", "CCCD"),
        ('|:C"^4x":|', "CCCC"),
        ("|:C|1D:|2E||F:|", "CDCEFF"),
        ("|:C|1D:|E|]", "CDCE"),
        ("|:C|1,3D:|2E:|4F|]", "CDCECDCF"),
        ("|:C|1D:|2E|:F|1G:|2A|]", "CDCEFGFA"),
        ("|:C|:D:|E:|", "CDDECDDE"),
        ("|:C||:D:|E:|", "CDDEE"),
        ("C|D!D.C.!|]", "CDCD"),
        ('|:C"Fine":|:D"D.C. al Fine":|', "CCDDC"),
        ('|:C|1D:|2E"Fine"||F"_DC"|]', "CDCEFCE"),
        ('C|"Fine"D/4E3/4||"Da Capo"F/G/|]', "CDEFGCDE"),
        ("C|!fine!D/E/|F!D.C.!|]", "CDEFCD"),
        ("C|!segno!D|E!dacoda!|F!D.S.!||!coda!G|]", "CDEFDEG"),
        ("C|D|OE|F!D.C.!||OG|]", "CDEFCDG"),
        ("C/SD/|E|FS|]", "CDEFDEF"),
        ('C"Fine"||D"D.C."||E"D.C."|]', "CDCEC"),
        ('"D/C"C|"Dsus"D|"C"E|]', "CDE"),
    ],
)
def test_the_order_of_playing(music, order):
    assert letters(played(tune(music))) == order


def test_a_tie_holds_only_where_the_same_pitch_is_played_next():
    melody = tune("|:C-|1C:|2D|]")
    assert (durations(played(melody)), played_notes(melody)) == ("4 2 2", [0, 0, 1])


def test_each_time_through_is_a_line_and_keeps_its_beats():
    whole = played(tune("G/|C|\nD|E/:|"))
    assert whole.notes.line == (0, 0, 1, 1, 2, 2, 3, 3)
    assert whole.beat_strengths == (0.5, 1, 1, 1) * 2


@pytest.mark.parametrize(
    "music", ["|:C" * 9 + "::::::::|D" * 9, "C|" * 5000 + "D!D.C.!|" * 20, "C!D.C.!|" * 51], ids=len
)
def test_repeats_past_the_limit_are_refused(music):
    with pytest.raises(NotationError, match="has more than"):
        played(tune(music))


@given(melodies(), st.lists(st.tuples(st.integers(0, 24), st.sampled_from(JUMPS)), max_size=5))
def test_any_signs_give_a_melody_that_is_played_straight_through(melody, signs):
    jumps = dict(signs)
    events = [replace(e, jumps=(jumps[n],)) if n in jumps else e for n, e in enumerate(melody.events)]
    melody = replace(melody, events=tuple(events))
    whole = played(melody)
    assert played_events(whole) == list(range(len(whole.events)))
    assert [melody.notes.midi[note] for note in played_notes(melody)] == list(whole.notes.midi)
    afresh = replace(whole)
    assert (whole.onsets, whole.notes) == (afresh.onsets, afresh.notes)


@pytest.mark.slow
def test_the_nottingham_jigs_are_played_as_abc2midi_plays_them(tmp_path):
    book = re.sub(r'"[^"\n]*"|!trill!|~', "", shared_data("nottingham/jigs.abc").read_text())
    (tmp_path / "jig.abc").write_text(book)
    subprocess.run(
        [program("abc2midi", "abcmidi"), "jig.abc", "-silent", "-NGRA"],
        cwd=tmp_path,
        capture_output=True,
        check=True,
    )
    readings = read_file("jig.abc", book.encode())
    differing = [
        number
        for number, reading in enumerate(readings, 1)
        if reading.melody
        and played(reading.melody).notes.midi
        != read(".mid", (tmp_path / f"jig{number}.mid").read_bytes()).notes.midi
    ]
    assert (len(readings), differing) == (340, [1, 2, 81, 256, 326])
