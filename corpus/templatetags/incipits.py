from collections.abc import Mapping
from typing import Any

from django import template
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString

from corpus.notation.incipit import glyphs

register = template.Library()


@register.simple_tag
def incipit_assets() -> SafeString:
    """What the incipits of a page need. It goes in the page's body."""
    return format_html(
        '<link rel="stylesheet" href="{}"><script type="module" src="{}"></script>{}',
        static("css/incipits.css"),
        static("js/melodies/player.js"),
        SafeString(glyphs()),
    )


@register.filter
def of(incipits: Mapping[Any, SafeString], key: Any) -> SafeString:
    return incipits.get(key, SafeString())
