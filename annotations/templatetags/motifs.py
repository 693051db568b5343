from django import template

from annotations.motifs.characteristic import why_hidden

register = template.Library()
register.filter("why_motifs_are_hidden", why_hidden)
