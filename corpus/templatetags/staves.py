from django import template

from corpus.melodies.pages.awaited import address_of_line

register = template.Library()
register.simple_tag(address_of_line)
