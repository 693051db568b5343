from fractions import Fraction

import pytest

from corpus.notation import storage
from corpus.notation.editing.settings import Settings
from corpus.notation.editing.text import as_text, read_text
from corpus.notation.engraving import engrave_lines
from corpus.notation.reading import read_file
from corpus.notation.repeats import as_played
from corpus.notation.writing import WRITERS

PARTS = "P:A\nC2|D2|\nP:B\nE2|[1F2:|[2G2|[P:C]A[P:D]B|]"


def tune(order, music=PARTS):
    return read_file("a.abc", f"X:1\nM:2/4\nL:1/4\nP:{order}\nK:C\n{music}\n".encode())[0].melody


def letters(melody):
    whole = as_played(melody)
    return "".join(whole.events[index].pitch.letter for index in whole.notes.event)


@pytest.mark.parametrize(
    ("order", "music", "expected"),
    [
        ("AAB", PARTS, "CDCDEFEG"),
        ("D.(A2C)2", PARTS, "BCDCDACDCDA"),
        ("BA", "G2|[P:A]|:C2:|[P:B]D2|]", "GDCC"),
    ],
)
def test_the_order_is_played_and_kept_in_every_format(order, music, expected):
    melody = tune(order, music)
    assert letters(melody) == expected
    assert "Remark" not in dict(melody.metadata)
    for writer in map(WRITERS.get, ("abc", "kern", "mei", "musicxml")):
        assert letters(read_file(f"a{writer.extension}", writer.write(melody))[0].melody) == expected, writer


def test_it_is_engraved_and_outlasts_the_editor_and_the_old_hash_is_known():
    melody = tune("AAB")
    assert "Order AAB" in engrave_lines(melody)[0]
    assert letters(read_text(Settings(upbeat=Fraction(1)).applied_to(as_text(melody))).melody) == "CDCDEFEG"
    assert storage.format_1_digest(melody) == storage.digest(tune("")) != storage.digest(melody)


def test_the_written_order_changes_nothing():
    assert tune("ABCD") == tune("")


@pytest.mark.parametrize("order", ["AAX", "first part twice", "((A99)99)99", "(AB"])
def test_an_order_that_cannot_be_followed_gets_a_remark(order):
    melody = tune(order)
    assert dict(melody.metadata)["Remark"] == "Left out: the order of the parts."
    assert melody.events == tune("").events
