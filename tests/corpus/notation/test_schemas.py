"""What the writers make obeys the MusicXML 2 schema that music21 ships, and the rules of MEI 5."""

import re
from functools import cache
from importlib.metadata import distribution

import pytest
from hypothesis import given
from lxml import etree

from corpus.notation.errors import NotationError
from corpus.notation.writers import mei, musicxml
from tests.corpus.notation.melodies import melodies, sounding, typed
from tests.corpus.notation.readers.samples import abc, read
from tests.corpus.notation.test_as_written import DANCE
from tests.corpus.notation.test_writing import SONG, round_trip

# The schema fetches these attributes from the web.
IMPORTS = {
    "xml.xsd": ("http://www.w3.org/XML/1998/namespace", "lang space"),
    "xlink.xsd": ("http://www.w3.org/1999/xlink", "href type role title show actuate"),
}
MEI_VALUES = {
    "dur": r"maxima|long|breve|1|2|4|8|16|32|64|128|256|512|1024|2048",
    "dots": "[0-4]",
    "oct": r"\d",
    "pname": "[a-g]",
    "accid": "s|f|ss|x|ff|n|[13]q[fs]",
    "accid.ges": "s|f|ss|ff|n|[fs][ud]",
    "sig": "0|[1-7][fs]",
    "n": r"\S+",
    "right": "dbl|end|rptend|dashed|invis",
    "wordpos": "[imt]",
}
ODD = {
    "song": SONG,
    "quarter tones, groups and jumps": DANCE,
    "endings": read(".abc", abc("|:C4|[1-3,5 D4:|[4 E4|]")),
    "signs on rests that take no time": typed("{(8rq; 4c 4d) 8rq} {4e 8rq}"),
}


class Imports(etree.Resolver):
    def resolve(self, url, public_id, context):
        namespace, names = IMPORTS[url.rpartition("/")[2]]
        attributes = "".join(f'<attribute name="{name}"/>' for name in names.split())
        head = f'<schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="{namespace}">'
        return self.resolve_string(f"{head}{attributes}</schema>", context)


@cache
def musicxml_schema():
    parser = etree.XMLParser(no_network=True)
    parser.resolvers.add(Imports())
    text = distribution("music21").locate_file("music21/musicxml/musicxml.xsd").read_bytes()
    return etree.XMLSchema(etree.fromstring(text, parser))


def assert_valid(melody):
    musicxml_schema().assertValid(etree.fromstring(musicxml.write(melody)))
    root = etree.fromstring(mei.write(melody))
    assert {reference[1:] for reference in root.xpath("//@startid | //@endid")} <= set(
        root.xpath("//@xml:id")
    )
    assert all(len(list(beam.iter("{*}note", "{*}rest", "{*}space"))) > 1 for beam in root.iter("{*}beam"))
    for name, pattern in MEI_VALUES.items():
        assert all(re.fullmatch(pattern, value) for value in root.xpath(f"//@{name}")), name


@given(melodies())
def test_any_melody_is_valid(melody):
    assert_valid(melody)


@pytest.mark.parametrize("name", ODD)
def test_odd_melodies_are_valid_and_keep_their_notes(name):
    assert_valid(ODD[name])
    assert sounding(round_trip(ODD[name], "mei")) == sounding(ODD[name])


def test_mei_keeps_a_maxima():
    assert sounding(round_trip(typed("000c 4d"), "mei")) == [(0, 32, 60), (32, 1, 62)]


def test_musicxml_lists_the_numbers_of_an_ending():
    endings = etree.fromstring(musicxml.write(ODD["endings"])).iter("ending")
    assert [(e.get("number"), e.text) for e in endings][::2] == [("1, 2, 3, 5", "1-3,5"), ("4", None)]


def test_musicxml_gives_overlapping_slurs_different_numbers():
    slurs = etree.fromstring(musicxml.write(typed("(4c " + "(4d 4e) " * 6 + "4c)"))).iter("slur")
    assert [slur.get("number") for slur in slurs] == ["1", *["2"] * 12, "1"]


@pytest.mark.parametrize("writer", [mei, musicxml])
def test_an_octave_that_the_format_lacks_is_refused(writer):
    with pytest.raises(NotationError, match="outside the range"):
        writer.write(typed("4CCCCC"))
