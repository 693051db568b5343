import re

from hypothesis import given
from lxml import etree

from corpus.notation import incipit
from corpus.notation.readers.kern import read
from tests.corpus.notation.melodies import melodies


def drawn(text):
    svg = etree.fromstring(incipit.draw(incipit.opening(read(f"**kern\n{text}\n*-\n".replace(" ", "\n")))))
    return [(use.get("href")[2:], int(use.get("y"))) for use in svg.iter("use")]


def test_signs_and_notes_stand_on_their_lines():
    assert drawn("*k[f#] *M3/4 4e 8qg 4f 4ff# = 2.b- ==") == [
        *[("G", 30), ("a1", 0), ("d3", 10), ("d4", 30)],
        *[("n2", 40), ("n2", 35), ("a0", 35), ("n2", 0), ("a1", 0), ("n1", 20), ("a-1", 20)],
    ]
    assert drawn("*k[b-] 4A 8GG 4r") == [
        ("F", 10),
        ("a-1", 30),
        ("n2", 0),
        ("n2", 40),
        ("r2", 20),
        ("f1u", 7),
    ]


def test_bars_of_rest_are_passed_over():
    assert drawn("*M2/4 " + "2r = " * 20 + "4r 4g ==")[3:] == [("r2", 20), ("n2", 30)]


@given(melodies())
def test_any_melody_opens_with_its_own_notes_from_left_to_right(melody):
    opening = incipit.opening(melody)
    assert 0 < len(opening) <= incipit.MOST_EVENTS
    assert opening.notes.midi == melody.notes.midi[: len(opening)]
    svg = etree.fromstring(incipit.draw(opening))
    heads = svg.findall("use[@data-note]")
    assert {int(head.get("data-note")) for head in heads} == set(range(len(opening)))
    xs = [int(head.get("x")) for head in heads]
    assert xs == sorted(set(xs))
    _, top, width, height = map(int, svg.get("viewBox").split())
    assert all(int(head.get("x")) < width and top < int(head.get("y")) < top + height for head in heads)
    assert {use.get("href")[1:] for use in svg.iter("use")} <= set(
        re.findall(' id="(.+?)"', incipit.glyphs())
    )
