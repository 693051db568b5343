"""A file ending in .xml, which is MusicXML or MEI."""

from corpus.notation.errors import NotationError
from corpus.notation.melody import Melody
from corpus.notation.readers import mei, musicxml
from corpus.notation.readers.xml_tree import Element, parse


def tunes(data: bytes) -> list[Element]:
    root = parse(data)
    if root.tag in musicxml.ROOTS:
        return [root]
    if root.tag in mei.ROOTS:
        return mei.scores(root)
    raise NotationError(f"The XML is neither MusicXML nor MEI: it begins with <{root.tag[:40]}>.")


def read(score: Element, voice: int = 0) -> Melody:
    return (musicxml if score.tag in musicxml.ROOTS else mei).read(score, voice)
