import pytest
from music21 import converter, note, stream

from corpus.notation.errors import NotationError
from corpus.notation.streams import from_stream, to_stream
from tests.corpus.notation.readers.samples import abc, durations, lyrics, pitches, read

SONG = abc("G|(3c/d/e/ ^f-f|\nw:Oh lit-tle star\n{a}g2:|z|e2|]", "M:3/4\nL:1/4\nK:Gmix")


def test_a_stream_has_the_melody_s_notes_and_beats():
    notes = [n for n in to_stream(read(".abc", SONG)).stripTies().flatten().notes if n.quarterLength]
    assert [n.nameWithOctave for n in notes] == ["G4", "C5", "D5", "E5", "F#5", "G5", "E5"]
    assert (notes[0].beat, notes[0].lyric, notes[4].quarterLength) == (3, "Oh", 2)


def test_there_and_back():
    melody = read(".abc", SONG)
    back = from_stream(to_stream(melody))
    assert (back.title, pitches(back), lyrics(back)) == ("Tune", pitches(melody), lyrics(melody))
    assert (back.notes, back.beat_strengths) == (melody.notes, melody.beat_strengths)


def test_a_plain_stream_is_read_and_left_as_it_is():
    plain = stream.Stream([note.Note("C4", quarterLength=5), note.Note("E-4")])
    melody = from_stream(plain)
    assert (pitches(melody), durations(melody), melody.title, melody.metadata) == ("C4 Eb4", "5 1", "", ())
    assert len(plain) == 2


def test_a_voice_can_be_chosen():
    parts = [converter.parseData(f"3/4 {notes}", format="tinyNotation") for notes in ("g2 a4", "c2.")]
    assert [pitches(from_stream(stream.Score(parts), voice)) for voice in (0, 1)] == ["G4 A4", "C4"]
    assert pitches(from_stream(parts[1])) == "C4"


def test_a_stream_without_notes_is_refused():
    with pytest.raises(NotationError, match="no notes"):
        from_stream(stream.Stream([note.Rest()]))
