"""MEI's editorial markup, resolved to the editor's reading, or else the first."""

from lxml import etree

from corpus.notation.errors import NotationError
from corpus.notation.readers.xml_tree import Element

_WRAPPERS = {"abbr", "add", "app", "choice", "corr", "damage", "del", "expan", "lem", "orig", "ossia", "rdg"}
_WRAPPERS |= {"rdgGrp", "reg", "restore", "sic", "subst", "supplied", "unclear"}
_HOLDERS = {"section", "staff", "layer", "beam", "tuplet", "chord"}


def drop_other_readings(score: Element) -> bool:
    """Take rejected and deleted passages out of the tree, with their signs. Says whether there were any."""
    rejected = [element for element in score.iter("del") if element.getparent().tag != "restore"]
    for readings in score.iter("app", "choice", "rdgGrp"):
        preferred = [one for one in readings if one.tag in ("lem", "corr", "reg", "expan")] or readings[:1]
        rejected += [one for one in readings if one is not preferred[0]]
    for element in rejected:
        element.tag = "rejected"
    if rejected:
        etree.strip_elements(score, "rejected", with_tail=False)
    return bool(rejected)


def children(parent: Element) -> list[Element]:
    """The children, with those inside editorial markup in its place."""
    found = []
    for child in parent[:]:
        tag = child.tag
        if tag in _WRAPPERS:
            found += children(child)
        elif tag in _HOLDERS and not len(child) and (child.get("copyof") or child.get("sameas")):
            raise NotationError(f"A <{tag}> that only points at another is not read. Write its notes out.")
        else:
            found.append(child)
    return found


class Opened:
    """An element with its attributes, and its `children` by tag. Asking the tree for each in turn is slow."""

    __slots__ = ("element", "given", "parts")

    def __init__(self, element: Element) -> None:
        self.element = element
        self.given: dict[str, str] = dict(element.items())
        self.parts: dict[str, list[Element]] = {}
        for child in children(element) if len(element) else ():
            self.parts.setdefault(child.tag, []).append(child)
