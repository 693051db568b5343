import random
from fractions import Fraction
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.corpus.notation.readers.samples import (
    durations,
    lyrics,
    meta,
    midi,
    onsets,
    pitches,
    raw_midi,
    read,
    refusal,
    signature,
)

BEATS = [
    "1",
    "1/2 1/2",
    "1/3 1/3 1/3",
    "3/4 1/4",
    "1/8 1/8 1/4 1/2",
    "2/3 1/3",
    "2",
    "3/2 1/2",
    "1/6 1/6 1/6 1/2",
]


def tune(rhythm, share=1, shift=lambda: 0):
    lengths = [Fraction(length) for length in rhythm.split()]
    starts = accumulate(lengths, initial=4)
    return [
        (start + shift(), length * share, 60 + n % 5)
        for n, (length, start) in enumerate(zip(lengths, starts, strict=False))
    ]


@given(st.lists(st.sampled_from(BEATS), min_size=2, max_size=12), st.sampled_from([1, 0.95, 0.8, 0.5]))
def test_shortened_notes_get_their_written_lengths(beats, share):
    rhythm = " ".join(beats)
    assert durations(read(".mid", midi(tune(rhythm, share), signature(3)))) == rhythm


def test_played_notes_are_rounded_and_that_is_said():
    rhythm, chance = "1 1/2 1/2 1/3 1/3 1/3 3/4 1/4 2 3/2 1/2 1 1 2", random.Random(1)
    melody = read(".mid", midi(tune(rhythm, 0.9, lambda: chance.uniform(-0.05, 0.05)), signature(4)))
    assert durations(melody) == rhythm
    assert "played" in dict(melody.metadata)["Remark"]


def test_rests_are_kept():
    melody = read(".mid", midi([(0, 1, 60), (1, 0.75, 62), (2, 1, 64), (3, 1, 65), (4, 1, 64), (6, 1, 60)]))
    assert durations(melody) == "1 3/4 1 1 1 1"
    assert melody.bars[0].meter is None


def test_an_unmarked_upbeat_is_inferred_and_a_downbeat_is_left_alone():
    def waltz(*starts):
        notes = [(start, 1, 60) for start in starts]
        return read(".mid", midi(notes, signature(3)))

    melody = waltz(0, 1, 3, 4, 6, 7, 9, 10)
    assert melody.beat_strengths[:2] == (0.5, 1)
    assert "inferred" in dict(melody.metadata)["Remark"]
    assert waltz(1, 2, 4, 5, 7, 8, 10, 11).beat_strengths[:2] == (0.5, 1)
    assert waltz(0, 2, 3, 5, 6, 8, 9).beat_strengths[:2] == (1, 0.5)


def test_meters_change():
    melody = read(".mid", midi([(0, 3, 60), (3, 4, 62)], signature(3), signature(2, time=3)))
    assert [str(bar.meter) for bar in melody.bars] == ["3/4", "2/4", "2/4"]


@pytest.mark.parametrize(
    ("key", "notes", "expected"),
    [
        ("Eb", [63, 68, 70, 61], "Eb4 Ab4 Bb4 Db4"),
        ("E", [63, 68, 70, 61], "D#4 G#4 A#4 C#4"),
        ("Dm", [62, 61, 62, 70], "D4 C#4 D4 Bb4"),
        ("C", [62, 63, 64, 63, 62], "D4 D#4 E4 Eb4 D4"),
        (None, [68, 70, 72, 73, 75, 65, 67], "Ab4 Bb4 C5 Db5 Eb5 F4 G4"),
    ],
)
def test_spelling_follows_the_key(key, notes, expected):
    events = [meta(0, "key_signature", key=key)] if key else []
    assert pitches(read(".mid", midi([(n, 1, pitch) for n, pitch in enumerate(notes)], *events))) == expected


def test_voices_without_drums():
    data = midi([(0, 2, 72), (0, 1, 60), (1, 1, 62), (2, 1, 71), (0, 3, 48, 1), (0, 1, 80, 9)])
    assert [pitches(read(".mid", data, voice)) for voice in range(3)] == ["C5 B4", "C4 D4 B4", "C3"]
    assert read(".mid", data, 2).voices[1:] == ("Track 1, channel 1, bottom notes", "Track 1, channel 2")
    assert "no notes" in refusal(".mid", midi([(0, 1, 36, 9)]))


def test_legato_is_one_voice():
    melody = read(".mid", midi([(0, 1.1, 64), (1, 1.1, 62), (2, 1, 60)]))
    assert (melody.voices, onsets(melody)) == ((), "0 1 2")


def test_lyrics_and_their_lines():
    words = [meta(n, "lyrics", text=text) for n, text in enumerate(["Schö", "ne ", "Maid\r", "komm "])]
    melody = read(".mid", midi([(n, 1, 60) for n in range(4)], *words))
    assert (lyrics(melody), melody.notes.line) == (["Schö-", "-ne", "Maid", "komm"], (0, 0, 0, 1))


def test_damage_is_named():
    assert "cut short" in refusal(".mid", midi([(0, 1, 60)])[:-5])
    assert "damaged" in refusal(".mid", b"Not what it says it is.")


def test_megabytes_of_controllers_do_not_hide_a_melody():
    bends = b"\0\xe0\0@" + b"\0\0@" * 400_000
    assert pitches(read(".mid", raw_midi(b"\0\x90<@" + bends + b"\x60\x80<\0"))) == "C4"


def test_unknown_chunks_and_odd_signatures_are_passed_over():
    track = b"\0\xff\x59\2\1\xff" + b"\0\xf0\2\1\xf7" + b"\0\xc0\5" + b"\0\x90B@\x60B\0\0C@\x60C\0"
    melody = read(".mid", raw_midi(track, before=b"XFIH\0\0\0\2ab"))
    assert (pitches(melody), onsets(melody), melody.bars[0].key.sharps) == ("F#4 G4", "0 1", 1)


def test_a_bass_on_the_first_channel_is_not_taken_for_the_melody():
    assert pitches(read(".mid", midi([(0, 2, 36, 0), (0, 1, 72, 1), (1, 1, 74, 1)]))) == "C5 D5"


def test_an_upbeat_may_begin_with_a_rest_and_come_back_in_a_repeat():
    meters = signature(1), signature(4, time=1), signature(1, time=5), signature(4, time=6)
    melody = read(".mid", midi([(0.5, 0.5, 55), (1, 4, 60), (5.5, 0.5, 55), (6, 4, 60)], *meters))
    assert melody.beat_strengths[:2] == (0.125, 1)
