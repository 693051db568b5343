"""MusicXML, partwise or timewise, at written pitch. Breath marks and caesuras end lines."""

from collections import defaultdict
from collections.abc import Iterator

from lxml.etree import XPath

from corpus.notation.errors import NotationError
from corpus.notation.melody import Melody
from corpus.notation.readers.limits import MAX_STAVES
from corpus.notation.readers.musicxml_part import Part
from corpus.notation.readers.remarks import CHORD_SYMBOLS, DYNAMICS, Remarks
from corpus.notation.readers.staff import is_refrain, verse_places
from corpus.notation.readers.voices import build_melody
from corpus.notation.readers.xml_tree import Element, first_tempo, parse, text_of

ROOTS = ("score-partwise", "score-timewise")
_LEFT_OUT = {"harmony": CHORD_SYMBOLS, "dynamics": DYNAMICS, "wedge": DYNAMICS}
_LEFT_OUT |= {"figured-bass": "figured bass"}
_PARTS = XPath("part | measure/part")
_FACTS = XPath("work/work-number | identification/* | identification/miscellaneous/*")


def tunes(data: bytes) -> list[Element]:
    root = parse(data)
    if root.tag not in ROOTS:
        raise NotationError(f"The XML is not a MusicXML score: it begins with <{root.tag[:40]}>.")
    return [root]


def read(root: Element, voice: int = 0) -> Melody:
    names = {
        part.get("id"): part.findtext("part-name") or "" for part in root.iterfind("part-list/score-part")
    }
    remarks = Remarks(left_out={_LEFT_OUT[element.tag] for element in root.iter(*_LEFT_OUT)})
    verses = _verses(root)
    parts: dict[str | None, Part] = {}
    for part_id, measure, content in _measures(root):
        if part_id not in parts:
            if len(parts) == MAX_STAVES:
                raise NotationError(f"The score has more than {MAX_STAVES} parts.")
            places = verse_places(verses[part_id or ""], remarks)
            parts[part_id] = Part(names.get(part_id, ""), places, remarks)
        try:
            upbeat = measure.get("implicit") == "yes" or measure.get("number") == "0"
            parts[part_id].read_measure(content, upbeat=upbeat)
        except NotationError as error:
            raise NotationError(f"Bar {measure.get('number', '')[:10]}: {error}") from None
    title, metadata = _header(root)
    return build_melody(
        [staff for part in parts.values() for _, staff in sorted(part.staves.items())],
        voice,
        title=title,
        metadata=metadata + remarks.metadata(),
        tempo=first_tempo([sound.get("tempo") for sound in root.iter("sound") if "tempo" in sound.attrib]),
    )


def _measures(root: Element) -> Iterator[tuple[str | None, Element, Element]]:
    """Each part's id, with a measure and the element that holds its notes."""
    for part in root.iterchildren("part"):
        yield from ((part.get("id"), measure, measure) for measure in part.iterchildren("measure"))
    for measure in root.iterchildren("measure"):
        yield from ((part.get("id"), measure, part) for part in measure.iterchildren("part"))


def _verses(root: Element) -> dict[str, set[str]]:
    """The numbers of each part's verses."""
    verses = defaultdict[str, set[str]](set)
    for part in _PARTS(root):
        numbers = verses[part.get("id", "")]
        for lyric in part.iter("lyric"):
            number = lyric.get("number", "1")
            is_new = number not in numbers and not is_refrain(number + lyric.get("name", ""))
            if is_new and any(text.text for text in lyric.iterchildren("text")):
                numbers.add(number)
    return verses


def _header(root: Element) -> tuple[str, list[tuple[str, str]]]:
    """Where no title is declared, it is the largest text on the page."""
    titles = [text_of(root.find(path)) for path in ("work/work-title", "movement-title")]
    credits = root.findall("credit/credit-words")
    titles += [text_of(w) for w in credits if w.getparent().findtext("credit-type") == "title"]
    if credits and not any(titles):
        titles = [text_of(max(credits, key=_font_size))]
    title = next(filter(None, titles), "")
    metadata = [("Other title", other) for other in titles if other != title]
    for element in _FACTS(root):
        if not len(element):
            kind = element.get("name") or element.get("type", element.tag).replace("-", " ").capitalize()
            metadata.append((kind, text_of(element)))
    return title, metadata + [("Text on the page", text_of(w)) for w in credits if text_of(w) not in titles]


def _font_size(words: Element) -> int:
    size = words.get("font-size", "").partition(".")[0]
    return int(size[:4]) if size.isdecimal() else 0
