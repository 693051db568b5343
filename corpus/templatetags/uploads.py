"""What the form for files needs, on whatever page includes it."""

from django import template

from corpus.attachments.checking import EXTENSIONS
from corpus.importing.kinds import Kind, kinds
from corpus.notation.reading import READERS
from corpus.notation.sources import HEAD_BYTES, UNTELLING

register = template.Library()


@register.simple_tag
def import_kind(name: str) -> Kind:
    return kinds[name]


@register.simple_tag
def wanted_whole() -> dict[str, str | int]:
    """Of a folder's other files the browser sends just enough for the report to say what they are."""
    return {"extensions": ",".join([*READERS, *UNTELLING, *EXTENSIONS, ".zip"]), "head": HEAD_BYTES}
