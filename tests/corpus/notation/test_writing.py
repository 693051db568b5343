from io import BytesIO
from itertools import accumulate

import pytest
from hypothesis import assume, given
from mido import MidiFile
from msgspec.structs import replace

from corpus.notation.reading import read_file
from corpus.notation.writing import WRITERS
from tests.corpus.notation.melodies import meertens, melodies, sounding, typed

NOTATED = ["kern", "mei", "musicxml", "abc"]
SONG = replace(
    typed(
        "*M3/4 *k[b-] *g:dor *MM90 {4d/Één =1!|: 8aq (12g/lie- 12f# 12g) 4r [4b-/-<ve> =2 4b-]; 4r} "
        "{8cc'/=kind, 8b =3 *>A1 2.aT =4:|! *>A2 *M2/4 *k[f#] *G: 2g} =="
    ),
    title="Lied & “dans”",
    metadata=(("Composer", "Anon."), ("NLB record number", "12")),
)


def round_trip(melody, name):
    writer = WRITERS[name]
    (reading,) = read_file(f"a{writer.extension}", writer.write(melody))
    assert reading.melody, reading.error
    return reading.melody


@pytest.mark.parametrize("name", NOTATED)
def test_everything_written_is_read_back(name):
    assert round_trip(SONG, name) == SONG


@pytest.mark.parametrize("name", NOTATED)
@given(melody=melodies())
def test_any_melody_keeps_its_notes(name, melody):
    # The MusicXML reader takes hidden rests at the end of an upbeat for padding.
    assume(
        name != "musicxml"
        or all("hidden" not in melody.events[bar.start - 1].marks for bar in melody.bars[:2])
    )
    assert sounding(round_trip(melody, name)) == sounding(melody)


@pytest.mark.parametrize("name", NOTATED)
def test_real_melodies_keep_their_notes_lines_and_beats(name):
    for melody_id, melody in list(meertens(50).items())[::4]:
        back = round_trip(melody, name)
        assert (sounding(back), back.notes.line) == (sounding(melody), melody.notes.line), melody_id
        assert str(back.beat_strengths) == str(melody.beat_strengths), melody_id


def test_midi_keeps_notes_beats_lines_and_title():
    back = round_trip(SONG, "midi")
    assert (sounding(back), back.beat_strengths) == (sounding(SONG), SONG.beat_strengths)
    assert (back.notes.line, back.title) == (SONG.notes.line, SONG.title)


def test_midi_upbeat_follows_silence():
    (track,) = MidiFile(file=BytesIO(WRITERS["midi"].write(typed("*M3/4 4c =1 2.c")))).tracks
    times = accumulate(message.time for message in track)
    notes = [(message.type, time) for message, time in zip(track, times, strict=True) if not message.is_meta]
    assert notes == [("note_on", 960), ("note_off", 1440), ("note_on", 1440), ("note_off", 2880)]


@pytest.mark.parametrize(
    ("name", "format_name"), [("kern", "humdrum"), ("mei", "mei"), ("musicxml", "musicxml")]
)
def test_music21_reads_the_same_notes(name, format_name):
    from music21 import converter

    plain = replace(SONG, bars=tuple(replace(bar, ending="") for bar in SONG.bars))  # it skips MEI's endings
    for melody in plain, *list(meertens(50).values())[::40]:
        score = converter.parseData(WRITERS[name].write(melody).decode(), format=format_name)
        notes = [note for note in score.parts[0].stripTies().flatten().notes if not note.duration.isGrace]
        assert [(n.quarterLength, n.pitch.midi) for n in notes] == [note[1:] for note in sounding(melody)]


@pytest.mark.parametrize(
    "music",
    [
        "*M3/4 {4c 2d =1 4e 2f =2 4g 2a =3 4b 2cc}",
        "*M6/8 {2.c =1 *M9/8 4.d 2.e =2 *M6/8 2.f}",
        "*M4/4 {2c =1 *M9/8 4.d 2.e =2 *M6/8 2.f}",
        "*M4/4 {1c =1 2d 4e =2 1f =3 1g}",
    ],
    ids=["long notes off the beat", "a short first meter", "with an upbeat", "a short bar"],
)
def test_midi_keeps_every_barline(music):
    melody = typed(music)
    assert round_trip(melody, "midi").beat_strengths == melody.beat_strengths


@pytest.mark.parametrize("name", WRITERS)
def test_one_long_line_stays_one_line(name):
    back = round_trip(typed("*M4/4 {" + "4c/La 4c/la 2g/la. = 4a/La 4a/la 2g/la. = " * 4 + "1c/la}"), name)
    assert (back.line_starts, back.lines_proposed) == ((0,), False)


@pytest.mark.parametrize("name", WRITERS)
def test_proposed_lines_stay_proposed(name):
    song = typed("*M2/4 4c/a 4d/b = 4e/c 4f/d = 4g/e 4a/f = 2g/g").with_lines([2, 3], proposed=True)
    back = round_trip(round_trip(song, name), name)
    assert (back.line_starts, back.lines_proposed, back.metadata) == ((0, 2, 3), True, ())
    assert not round_trip(song.with_lines([2, 3]), name).lines_proposed


@pytest.mark.parametrize("name", WRITERS)
def test_credits_and_comments_are_written_out(name):
    metadata = (("Comment", "Published by the Archive (http://example.org)"), ("Odd: name", "1930"))
    back = round_trip(replace(SONG, metadata=metadata), name)
    texts = [f"{name}: {text}" for name, text in back.metadata]
    assert [text.endswith(": Published by the Archive (http://example.org)") for text in texts] == [
        True,
        False,
    ]
    assert texts[1].endswith("Odd: name: 1930")
