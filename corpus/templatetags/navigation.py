from django import template
from django.urls import reverse
from django.utils.html import format_html

register = template.Library()


@register.simple_tag(takes_context=True)
def nav_link(context: template.RequestContext, url_name: str, label: str) -> str:
    """A link that is marked as current on its page and on the pages below it."""
    url = reverse(url_name)
    if context.request.path.startswith(url):
        return format_html('<a href="{}" aria-current="true">{}</a>', url, label)
    return format_html('<a href="{}">{}</a>', url, label)
