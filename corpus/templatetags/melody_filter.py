from collections.abc import Mapping
from typing import Any

from django import template
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from corpus.melodies.api.filters import FilterWithoutWords
from corpus.melodies.filter_wording import filter_parts
from corpus.melodies.search import is_narrowing
from corpus.models import Field, MelodyCollection

register = template.Library()
register.filter(is_narrowing)


@register.inclusion_tag("corpus/melodies/filter.html")
def melody_filter(filters: Mapping[str, Any] = {}, words: str = "q") -> dict[str, Any]:
    """The checked `filters` as controls of the form that it stands in. `words` names the box for words."""
    return {
        "words": words,
        "q": filters.get("q", ""),
        "parts": filter_parts(filters),
        "fields": Field.objects.values_list("name", "type"),
        "has_collections": MelodyCollection.objects.exists(),
    }


@register.inclusion_tag("corpus/melodies/filter_form.html", takes_context=True)
def filter_form(
    context: template.RequestContext, filters: Mapping[str, Any], without: str = ""
) -> dict[str, Any]:
    """A filter that loads its page again, with the rest of the address but the parameter `without`."""
    kept = rest_of_address(context, "q", "page", without, *FilterWithoutWords._declared_fields)
    return {"filters": filters, "kept": kept}


@register.simple_tag(takes_context=True)
def rest_of_address(context: template.RequestContext, *own: str) -> SafeString:
    """Hidden fields, by which a form that sends the parameters `own` keeps the others."""
    query = context.request.GET
    kept = [(name, value) for name in query if name not in own for value in query.getlist(name)]
    return format_html_join("", '<input type="hidden" name="{}" value="{}">', kept)
