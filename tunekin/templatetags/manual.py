from django import template
from django.urls import get_script_prefix, resolve, reverse

from tunekin.manual.help import part_for

register = template.Library()


@register.simple_tag(takes_context=True)
def help_address(context: template.RequestContext) -> str:
    """This page's part of the manual. The error page for an unknown address gets the contents."""
    match = context.request.resolver_match
    if address := context.get("belongs_to"):
        match = resolve(f"/{address.removeprefix(get_script_prefix())}")
    if not (part := match and part_for(match.url_name or "", match.func)):
        return reverse("manual")
    name, sign, anchor = part.partition("#")
    return reverse("manual-page", args=[name]) + sign + anchor
