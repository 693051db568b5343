from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mido import MidiFile
from msgspec.structs import replace

from corpus.melodies.words import lyrics_of
from corpus.notation import storage
from corpus.notation.engraving import engrave_lines
from corpus.notation.reading import read_file
from corpus.notation.verses import MAX_VERSES, sung_lines, text_verses, trimmed, verse_count, with_only_verse
from corpus.notation.writing import WRITERS
from testbed.shared_data import shared_data
from tests.corpus.notation.melodies import typed

SONG = """X:1
T:Three verses
M:2/4
L:1/4
K:C
CD|EF|
w:Mor-ning has bro-
w:Sweet the \\
w:rain's new
w:* Mine * is
GA|G2|]
w:ken like this
w:fall
+:from high
W:Praise for the singing,
W:Tra la la
W:Tra la la
W:
W:Refrain
W:
W:Refrain
"""
TEXT = [["Praise for the singing,", "Tra la la", "Tra la la"], ["Refrain"], ["Refrain"]]
KEEPING_VERSES = ["abc", "kern", "mei", "musicxml"]


def read(name, content):
    (reading,) = read_file(name, content.encode() if isinstance(content, str) else content)
    assert reading.melody, reading.error
    return reading.melody


def saved(melody, format):
    return read(f"a{WRITERS[format].extension}", WRITERS[format].write(melody))


def sung(melody):
    return [sung_lines(melody, verse) for verse in range(verse_count(melody))]


def test_abc_has_verses_under_the_notes_and_after_the_tune():
    melody = read("a.abc", SONG)
    assert sung(melody) == [
        ["Morning has bro-", "-ken like this"],
        ["Sweet the rain's new", "fall from high"],
        ["Mine is"],
    ]
    assert text_verses(melody) == TEXT


@pytest.mark.parametrize("format", KEEPING_VERSES)
def test_they_are_written_and_read_back(format):
    melody = read("a.abc", SONG)
    again = saved(melody, format)
    assert (sung(again), text_verses(again)) == (sung(melody), TEXT)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(
    st.lists(
        st.lists(st.sampled_from(["", "la", "*ë", "=", "a b", "<&>"]), max_size=4), min_size=3, max_size=3
    )
)
def test_any_syllables_stay_on_their_notes(rows):
    plain = typed("*M4/4 {4c/a 4d/b 4e/c 4f/d} ==")
    rows = [*rows, ["x"] * 4]
    events = [replace(event, verses=trimmed(row)) for event, row in zip(plain.events, rows, strict=True)]
    melody = replace(plain, events=tuple(events))
    for format in KEEPING_VERSES:
        assert [event.verses for event in saved(melody, format).events] == list(map(trimmed, rows)), format


def test_midi_has_the_further_verses_as_text():
    track = MidiFile(file=BytesIO(WRITERS["midi"].write(read("a.abc", SONG)))).tracks[0]
    assert "Verse 3: Mine is" in [message.text for message in track if message.type == "text"]


def test_further_verses_change_neither_the_hash_nor_the_engraving():
    melody = read("a.abc", SONG)
    first = with_only_verse(melody, 0)
    assert (verse_count(first), storage.digest(first)) == (1, storage.digest(melody))
    assert "Sweet" not in "".join(engrave_lines(melody))
    assert "Sweet" in engrave_lines(with_only_verse(melody, 1))[0]


def test_text_after_the_music_is_kept():
    block = "X:1\nK:C\nCDEF|]\n%%begintext\n%%One\n%%Two\n%%\nThree\n%%endtext\n"
    assert [text for name, text in read("a.abc", block).metadata][1:] == ["One / Two", "Three"]
    back = b"</body><back><div><lg><l>One</l><l>Two</l></lg><lg><l>Three</l></lg></div></back>"
    mei = WRITERS["mei"].write(typed("4c")).replace(b"</body>", back)
    assert text_verses(read("a.mei", mei)) == [["One", "Two"], ["Three"]]


def test_verses_past_the_limit_are_named():
    melody = read("a.abc", "X:1\nK:C\nC|]\n" + "w:la\n" * (MAX_VERSES + 1))
    assert verse_count(melody) == MAX_VERSES
    assert ("Remark", "Left out: the verses after the first 99.") in melody.metadata


def test_a_real_song_has_nine():
    path = shared_data("formats/mei/PT-1999-XX-DM-021.mei")
    melody = read(path.name, path.read_bytes())
    assert [verse_count(saved(melody, format)) for format in KEEPING_VERSES] == [9] * 4
    assert sum(len(list(filter(None, (e.lyric, *e.verses)))) for e in melody.events) == 283
    assert lyrics_of(melody).count("ajadinhos") == 2
