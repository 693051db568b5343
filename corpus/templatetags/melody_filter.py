from collections.abc import Mapping
from typing import Any

from django import template

from corpus.melodies.api.filters import FilterWithoutWords
from corpus.melodies.filter_wording import filter_parts
from corpus.models import Field, MelodyCollection

register = template.Library()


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
    own = {"q", "page", without, *FilterWithoutWords._declared_fields}
    query = context.request.GET
    kept = [(name, value) for name in query if name not in own for value in query.getlist(name)]
    return {"filters": filters, "kept": kept}
