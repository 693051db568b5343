"""MEI in common notation, versions 3 to 5. Each <score> is a tune; phrases or breaths give its lines."""

from lxml.etree import XPath

from corpus.notation.errors import NotationError
from corpus.notation.melody import Melody
from corpus.notation.readers.limits import few_tunes
from corpus.notation.readers.mei_music import Music
from corpus.notation.readers.voices import build_melody
from corpus.notation.readers.xml_tree import Element, first_tempo, parse, text_of
from corpus.notation.verses import LINE_BREAK, WORDS

ROOTS = ("mei", "meiCorpus", "music")
_PEOPLE = ("persName", "composer", "lyricist", "author", "arranger", "editor")
_FACTS = {
    "publisher": "Publisher",
    "pubPlace": "Place of publication",
    "date": "Date",
    "availability": "Rights",
    "geogName": "Place",
    "identifier": "Identifier",
    "annot": "Notes",
    "term": "Term",
}
_SCORES = XPath("/descendant::mdiv/score | /descendant::mdiv[not(score)]/parts/part")
_TEMPO = XPath("descendant-or-self::*/@midi.bpm")
_TITLES = XPath("*/titleStmt/title | */work/title")
_STANZAS = XPath("descendant::lg[l]")
_STANZAS_AROUND = XPath(f"{_STANZAS.path} | ancestor::music[1]/*[self::front or self::back]//lg[l]")


def tunes(data: bytes) -> list[Element]:
    root = parse(data)
    if root.tag not in ROOTS:
        raise NotationError(f"The XML is not MEI: it begins with <{root.tag[:40]}>.")
    return scores(root)


def scores(root: Element) -> list[Element]:
    found = _SCORES(root)
    if not found:
        raise NotationError("The MEI has no <score>.")
    return few_tunes(found)


def read(score: Element, voice: int = 0) -> Melody:
    music = Music(score)
    document = next(score.iterancestors("mei"), score)
    head = next(document.iterchildren("meiHead"), None)
    title, metadata = _header(head) if head is not None else ("", [])
    if not _is_alone(score):
        title = score.getparent().get("label") or title
    return build_melody(
        music.staves,
        voice,
        title=title,
        metadata=metadata + _text_verses(score) + music.remarks.metadata(),
        tempo=first_tempo(_TEMPO(score)),
    )


def _text_verses(score: Element) -> list[tuple[str, str]]:
    """Those in the score and, if it is the only one, those before and after it."""
    groups = _STANZAS_AROUND(score) if _is_alone(score) else _STANZAS(score)
    return [(WORDS, LINE_BREAK.join(filter(None, map(text_of, lg.iterchildren("l"))))) for lg in groups]


def _is_alone(score: Element) -> bool:
    division = score.getparent()
    return division.getnext() is None and division.getprevious() is None


def _header(head: Element) -> tuple[str, list[tuple[str, str]]]:
    titles = [text for title in _TITLES(head) if (text := text_of(title))]
    metadata = [("Other title", title) for title in titles[1:] if title != titles[0]]
    metadata += [("Source", text_of(title)) for title in head.iterfind(".//source//title")]
    for element in head.iter(*_PEOPLE, *_FACTS):
        if element.getparent().tag not in _PEOPLE:
            kind = element.get("role") or element.get("type") or _FACTS.get(element.tag, element.tag)
            label = element.get("label") or kind.replace("persName", "person").capitalize()
            metadata.append((label, text_of(element)))
    return "".join(titles[:1]), metadata
