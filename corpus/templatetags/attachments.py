from django import template

from corpus.attachments.checking import EXTENSIONS, MOST_BYTES
from corpus.attachments.shown import shown_attachments

register = template.Library()
register.simple_tag(shown_attachments)


@register.simple_tag
def attachable() -> dict[str, str]:
    return {"extensions": ",".join(EXTENSIONS), "bytes": str(MOST_BYTES)}
