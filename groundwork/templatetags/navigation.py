from django import template
from django.urls import reverse
from django.utils.encoding import iri_to_uri
from django.utils.html import format_html

register = template.Library()


@register.simple_tag(takes_context=True)
def tab(context: template.RequestContext, label: str, url_name: str, *parts: object, also: str = "") -> str:
    """A link that is marked as current on its own page, and on those of the URL name `also`."""
    url, match = reverse(url_name, args=parts), context.request.resolver_match
    if url == iri_to_uri(context.request.path) or (match and match.url_name == also):
        return format_html('<a href="{}" aria-current="page">{}</a>', url, label)
    return format_html('<a href="{}">{}</a>', url, label)
