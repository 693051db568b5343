import subprocess

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st
from msgspec.structs import replace

from corpus.notation.melody import Melody
from corpus.notation.reading import read_file
from corpus.notation.writers import abc
from testbed import oracles
from testbed.programs import program
from tests.corpus.notation.melodies import meertens, melodies, typed
from tests.corpus.notation.test_writing import SONG, round_trip


def test_a_song_is_written_as_a_person_would():
    assert abc.write(SONG).decode().splitlines()[2:] == [
        "T:Lied & “dans”",
        "%%abc-creator Tunekin",
        "C:Anon.",
        "N:NLB record number: 12",
        "M:3/4",
        "L:1/8",
        "Q:1/4=90",
        "K:GDor",
        "D2 |: (3{A}(G^FG) z2 B2- | !fermata!B2 z2",
        "w:Één lie-_ _ <ve> _",
        ".c=B | [1 !trill!A6 :| [2 [M:2/4] [K:G] G4 |]",
        "w:=kind,",
    ]


def test_real_melodies_come_back_whole():
    for melody_id, melody in list(meertens(50).items())[::2]:
        assert round_trip(melody, "abc") == melody, melody_id


def without_what_abc_lacks(melody: Melody) -> Melody:
    """A grace note has only a pitch, a value, a tie and slurs."""
    events = [
        replace(event, lyric="", marks=(), value=replace(event.value, actual=1, normal=1))
        if event.grace
        else event
        for event in melody.events
    ]
    return replace(melody, events=tuple(events))


@given(melody=melodies().map(without_what_abc_lacks))
def test_any_melody_comes_back_whole(melody):
    assume(max(event.value.quarters for event in melody.events) <= 24)  # a longer one is read as tied notes
    assert round_trip(melody, "abc") == melody


_texts = st.text("a-_*|~\\%&;:# é", min_size=1, max_size=5).map(lambda text: " ".join(text.split()))


@example(lyrics=["lin-", "- de in", "|", "a-"], name="a", text="b")
@given(lyrics=st.lists(_texts, min_size=4, max_size=4), name=_texts.filter(bool), text=_texts.filter(bool))
def test_any_words_come_back(lyrics, name, text):
    song = typed("{4c 4d} {4e 4f}")
    events = tuple(replace(event, lyric=lyric) for event, lyric in zip(song.events, lyrics, strict=True))
    song = replace(song, events=events, title=text, metadata=((name, text), ("Notes", text)))
    assert round_trip(song, "abc") == song


@pytest.mark.parametrize(
    "music",
    [
        "*M2/4 *k[f#] {4C 4D =1 *>A1 2E =:|! *>A2 2F = *>B *k[b-] *g: 2G} ==",
        "*M2/4 {4c/a 4d/b} {4e/c = 2f/d} ==",
        "*M2/4 {4c 8d} {8e =:|! 2f} ==",
    ],
    ids=["odd keys and an open ending", "a line ends in a bar that is too long", "a row like a field"],
)
def test_what_abc_has_no_plain_way_to_say(music):
    assert round_trip(typed(music), "abc") == typed(music)


def test_a_tonic_with_no_mode_stays_so():
    song = replace(SONG, bars=tuple(replace(bar, key=replace(bar.key, mode="")) for bar in SONG.bars))
    assert round_trip(song, "abc") == song


def test_several_downloads_in_one_file_are_a_tunebook():
    readings = read_file("book.abc", b"\n".join([abc.write(SONG)] * 2))
    assert [reading.melody for reading in readings] == [SONG, SONG]


def test_abc2midi_reads_the_same_notes_and_has_no_complaint(tmp_path):
    songs = [SONG, *list(meertens(50).values())[::10]]
    played = oracles.abc2midi([abc.write(song).decode() for song in songs], tmp_path)
    for song, notes in zip(songs, played, strict=True):
        assert oracles.from_first_note(notes) == oracles.from_first_note(oracles.ours(song)), song.title
    (tmp_path / "a.abc").write_bytes(abc.write(typed("*M2/4 *k[f#] {4C/a 4D/b = *k[b-] *g: 2G/c} ==")))
    said = subprocess.run(
        [program("abc2midi", "abcmidi"), "a.abc"], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert said.stdout.splitlines()[1:] == ["writing MIDI file a1.mid"]
