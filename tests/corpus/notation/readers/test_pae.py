import pytest

from corpus.notation.reading import read_file
from tests.corpus.notation.readers.samples import durations, onsets, pae, pitches, read, refusal


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ("'8.68ABCDEF", "3/4 1/4 1/2 3/4 1/4 1/2"),
        ("4('6DEFGA;5)4B", "1/5 1/5 1/5 1/5 1/5 1"),
        ("8(ABC)(D)", "1/3 1/3 1/3 1/2"),
        ("4AgBCq8D4Eqq6FGr2A", "1 1 1 2"),
        ("!8A4B!ff", "1/2 1 1/2 1 1/2 1"),
        ("2.A4B/i/", "3 1 3 1"),
    ],
)
def test_durations(data, expected):
    assert durations(read(".pae", pae(data))) == expected


def test_octaves_last_and_signatures_change():
    assert pitches(read(".pae", pae(",B'B''nBB/B$xF BF", "bB"))) == "Bb3 Bb4 B5 B5 Bb5 B5 F#5"


def test_bars_of_rest():
    assert onsets(read(".pae", pae("=2/4-A", meter="3/4"))) == "7"


def test_chords_offer_voices():
    assert [pitches(read(".pae", pae("''4C^'E''D"), voice)) for voice in (0, 1)] == ["C5 D5", "E4 D5"]


def test_the_three_layouts_agree():
    melody = read(".pae", pae("'4AB", "bB", "c/"))
    assert read(".pae", "%G-2$bB@c/ '4AB") == melody
    assert read(".pae", """{"clef": "G-2", "keysig": "bB", "timesig": "c/", "data": "'4AB"}""") == melody


def test_several_incipits():
    good, bad = read_file("set.pae", (pae("'4A") + pae("'4AH")).encode())
    assert pitches(good.melody) == "A4"
    assert "“H”, at place 4" in bad.error


def test_an_open_bracket_is_refused():
    assert "not closed" in refusal(".pae", pae("(8ABC/D"))


def test_an_incipit_is_proposed_as_one_line():
    phrase = "'4CCGG/AA2G/4FFEE/DD2C/"
    short, long = (read(".pae", pae(phrase * times)) for times in (2, 4))
    assert (short.line_starts, short.lines_proposed) == ((0,), True)
    assert len(long.line_starts) > 1
