from django import template
from django.urls import reverse
from django.utils.html import format_html

register = template.Library()

# Pages whose address does not lie below that of the link they belong to.
_FILED_UNDER = {
    "melody-features": "melodies",
    "map": "melodies",
    "fields": "melodies",
    "field": "melodies",
    "fields-edit": "melodies",
    "norm-features": "norms",
    "feature-histograms": "norms",
    "measures-norm": "norms",
    "discussion": "results",
    "discussion-comparison": "results",
}


@register.simple_tag(takes_context=True)
def nav_link(context: template.RequestContext, url_name: str, label: str) -> str:
    """A link that is marked as current on its page and on the pages below it."""
    url, request = reverse(url_name), context.request
    section = request.resolver_match and _FILED_UNDER.get(request.resolver_match.url_name or "")
    if section == url_name if section else request.path.startswith(url):
        return format_html('<a href="{}" aria-current="true">{}</a>', url, label)
    return format_html('<a href="{}">{}</a>', url, label)
