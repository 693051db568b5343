from django import template
from django.contrib.auth.models import User

from annotations.motifs.characteristic import why_hidden

register = template.Library()


@register.filter
def why_motifs_are_hidden(person: User) -> str:
    return why_hidden(person)
