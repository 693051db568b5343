"""What is done for speed gives what the plain way would."""

from pathlib import PurePosixPath

import pytest
from msgspec.structs import replace

from corpus.notation.readers.xml_tree import parse, text_of
from corpus.notation.reading import read_file, stem_and_extension
from corpus.notation.sources import find_sources, read_sources

MEI = "http://www.music-encoding.org/ns/mei"


def mei(root, layer=""):
    notes = "".join(f'<note pname="{letter}" oct="4" dur="4"/>' for letter in "cdefgab")
    score = (
        f"<score><section><measure><staff><layer {layer}>{notes}</layer></staff></measure></section></score>"
    )
    return read_file("a.mei", f"<mei {root}><music><body><mdiv>{score}</mdiv></body></music></mei>".encode())[
        0
    ]


@pytest.mark.parametrize("path", ["a.abc", "x.y/a", "x/.abc", "x/..abc", "a.", "a.b.c", "x/a b.XML"])
def test_names_are_split_as_pathlib_does(path):
    assert stem_and_extension(path) == (PurePosixPath(path).stem, PurePosixPath(path).suffix)


@pytest.mark.parametrize("root", [f'xmlns="{MEI}"', f"xmlns='{MEI}'"])
@pytest.mark.parametrize("layer", ["", f'xmlns="{MEI}"'])
def test_mei_is_read_however_its_namespace_is_declared(root, layer):
    assert mei(root, layer).melody.notes.midi == (60, 62, 64, 65, 67, 69, 71)


def test_notes_follow_a_change_of_lines():
    lined = mei("").melody.with_lines([2, 5])
    assert lined.notes.line == (0, 0, 1, 1, 1, 2, 2)
    assert lined.notes == replace(lined).notes


def test_musicxml_times_stay_exact_in_unusual_divisions():
    note = "<note><pitch><step>C</step><octave>4</octave></pitch><duration>{}</duration></note>"
    bar = f"{note.format(3)}<forward><duration>8</duration></forward>{note.format(11)}"
    part = f"<part><measure><attributes><divisions>11</divisions></attributes>{bar}</measure></part>"
    melody = read_file("a.musicxml", f"<score-partwise>{part}</score-partwise>".encode())[0].melody
    assert (melody.ticks, melody.notes.onset, melody.notes.duration) == (11, (0, 11), (3, 11))


def test_spaces_that_belong_to_a_text_are_kept():
    name = "<persName><foreName>Anna</foreName> <famName>Bijns</famName></persName>"
    assert text_of(parse(f"<mei>{name}</mei>".encode())) == "Anna Bijns"
    root = parse(b"<score-partwise>\n <text> </text>\n <text>a &amp; &#233; b</text>\n</score-partwise>\n")
    assert [text.text for text in root] == [" ", "a & é b"]


def test_damaged_xml_does_not_affect_the_next_file():
    alone = read_file("a.mei", b"<mei><b></mei>")
    assert "line 3" in read_file("a.mei", b"<mei>\n\n<a x></mei>")[0].error
    assert read_file("a.mei", b"<mei><b></mei>") == alone
    assert mei("").melody


def test_files_read_in_batches_give_what_each_gives_alone(tmp_path):
    for number in range(120):
        (tmp_path / f"{number}.pae").write_text("@data:" + "C" * (number % 9))
    sources = [*find_sources([tmp_path / "missing.pae", tmp_path])]
    assert [*read_sources(sources)] == [(source, source.read()) for source in sources]
