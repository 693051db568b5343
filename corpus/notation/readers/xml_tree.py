"""XML as an element tree, with no entities, no DTD and no network, and the numbers in it.

Where it is done for each note, readers go through `element[:]`. lxml takes three times as long to set up an
iterator, and ten times as long to look for a tag.
"""

import re
from fractions import Fraction
from functools import lru_cache, partial
from typing import TypeAlias

from lxml import etree

from corpus.notation.errors import NotationError
from corpus.notation.readers.lengths import meter_of
from corpus.notation.rhythm import Meter
from groundwork.text import decode_file

Element: TypeAlias = etree._Element
_DECLARATION = re.compile(rb"""\s*<\?xml\s[^>]{0,99}?encoding ?= ?["']([\w.-]{1,40})[^>]{0,99}>""")
_MEI = b'xmlns="http://www.music-encoding.org/ns/mei"'
_SAFE = {"resolve_entities": False, "no_network": True, "load_dtd": False}
_parser = partial(etree.XMLParser, **_SAFE, remove_comments=True, remove_pis=True)
# Over half of a file's nodes are indentation. In MusicXML, no space between two elements is part of a text.
_PARSER, _MUSICXML_PARSER = _parser(), _parser(remove_blank_text=True)
_IN_A_NAMESPACE = etree.XPath("descendant-or-self::*[namespace-uri()]")


def decode(data: bytes, encoding: str) -> tuple[bytes, str]:
    """The document in Unicode, and the encoding that was taken if it was in another."""
    declared = _DECLARATION.match(data)
    text, taken = decode_file(data, encoding, declared=declared[1].decode() if declared else "")
    if not taken:
        return data, ""
    return (text.partition(">")[2] if declared else text).encode(errors="replace"), taken


def parse(data: bytes) -> Element:
    """The root element. Tags lose their namespaces."""
    parser = _MUSICXML_PARSER if b"</score-partwise>" in data[-30:] else _PARSER
    plain = data.replace(_MEI, b" " * len(_MEI), 1)  # much quicker than renaming every element
    try:
        root = etree.fromstring(plain.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise NotationError(f"The XML is damaged: {' '.join(error.msg.split())}.") from None
    subset = root.getroottree().docinfo.internalDTD
    if (subset is not None and subset.entities()) or next(root.iter(etree.Entity), None) is not None:
        raise NotationError("The XML uses entities of its own, which are not read.")
    if root.tag[0] == "{" or (plain != data and b"xmlns" in plain):
        for element in _IN_A_NAMESPACE(root):
            element.tag = element.tag.rpartition("}")[2].rpartition(":")[2]
    return root


def text_of(element: Element | None) -> str:
    if element is None:
        return ""
    return ("".join(element.itertext()) if len(element) else element.text or "").strip()


@lru_cache(maxsize=1024)
def number(text: str | None, what: str) -> Fraction:
    if not re.fullmatch(r"[+-]?(\d{1,12}(\.\d{0,20})?|\.\d{1,20})", (text or "").strip()):
        raise NotationError(f"“{(text or '')[:20]}” is not a number, as {what} must be.")
    return Fraction(text or "")


def first_tempo(texts: list[str]) -> float | None:
    """A tempo that cannot be read changes no note, and so is no reason to refuse a file."""
    try:
        return float(texts[0].replace(",", "."))
    except (IndexError, ValueError):
        return None


@lru_cache(maxsize=1024)
def integer(text: str | None, what: str) -> int:
    value = number(text, what)
    if value.denominator != 1:
        raise NotationError(f"{text} is not a whole number, as {what} must be.")
    return value.numerator


@lru_cache(maxsize=1024)
def parse_meter(count: str | None, unit: str | None) -> Meter:
    """The count can be a sum, as in 3+2."""
    groups = [integer(term, "a meter") for term in (count or "").split("+")]
    return meter_of(sum(groups), integer(unit, "a meter"), groups)
