"""Sites hold melodies in format 1, and exported ratings name them by hash. These values never change."""

from corpus.notation import storage
from corpus.notation.melody import Bar, Event, Melody
from corpus.notation.pitch import Key, Pitch
from corpus.notation.rhythm import Meter, Value

MELODY = Melody(
    events=(
        Event(Pitch.spelled("F", 1, 4), Value(3), "La", grace=True),
        Event(Pitch.spelled("B", -1, 3), Value(2, dots=1), "Één-", tied=True, slur_starts=1),
        Event(Pitch.spelled("B", -1, 3), Value(3, actual=3, normal=2), slur_stops=1, marks=("fermata",)),
        Event(None, Value(2)),
        Event(Pitch.spelled("G", 0, 4), Value(1)),
    ),
    bars=(Bar(0, Meter(6, 8), Key(-1, 1, "dorian"), "repeat", True, "1"), Bar(4, None, Key())),
    line_starts=(0, 4),
    lines_proposed=True,
    title="A title",
    metadata=(("Region", "None"),),
    tempo=90.0,
    voices=("Upper", "Lower"),
    voice=1,
)
FORMAT_1 = bytes.fromhex(
    "89a66576656e747395989242069403000101a24c61c2c300009098923afe9402010101a6c389c3a96e2dc3c201009098923a"
    "fe9403000302a0c2c2000191a76665726d61746198c09402000101a0c2c2000090989243019401000101a0c2c2000090a462"
    "61727392960092060893ff01a6646f7269616ea6726570656174c3a1319604c09300c0a0a673696e676c65c2a0ab6c696e65"
    "5f737461727473920004ae6c696e65735f70726f706f736564c3a57469746c65a741207469746c65a86d6574616461746191"
    "92a6526567696f6ea44e6f6e65a574656d706fcb4056800000000000a6766f6963657392a55570706572a54c6f776572a576"
    "6f69636501"
)


def test_format_1_opens_whole():
    assert storage.decode(FORMAT_1) == MELODY


def test_the_hashes_stay_the_same():
    assert storage.digest(MELODY) == "3bb303b2015d3758da8fa4985cdcf799"
    assert storage.fingerprint(MELODY) == "96bd72189b24125753b82c4a7dd74252"
