"""A melody's fields, on whatever page shows them to curators and researchers."""

from typing import Any

from django import template
from django.urls import reverse
from django.utils.http import urlencode

from corpus.fields.conditions import HAS, IS, Condition
from corpus.fields.dates import in_words, read_date
from corpus.fields.header_names import header_values, other_metadata
from corpus.fields.values import EXAMPLES, Type, read_number
from corpus.models import Field, FieldValue, MelodyRecord
from corpus.notation.melody import Melody

register = template.Library()
_LONGEST_IN_ADDRESS = 300


@register.simple_tag
def melody_fields(record: MelodyRecord, melody: Melody) -> dict[str, Any]:
    """`rows` has every field, those with a value first. `rest` is what else the melody's file says."""
    fields = list(Field.objects.all())
    values = {value.field_id: value for value in FieldValue.objects.filter(record=record)}
    rows = [(field, values.get(field.pk), EXAMPLES.get(field.type, "")) for field in fields]
    known = [(field, value) for field, value, _ in rows if value]
    shown = {value.text for _, value in known}
    differing = [(name, text) for name, text in header_values(melody).items() if text not in shown]
    return {
        "known": known,
        "rows": sorted(rows, key=lambda row: not row[1]),
        "rest": [*differing, *other_metadata(melody)],
    }


@register.simple_tag
def has_fields() -> bool:
    return Field.objects.exists()


@register.filter
def melodies_with(field: Field, text: str) -> str:
    """The address of their list. A long text would not fit in it, and is looked for by its first words."""
    condition = Condition(field, IS if len(text) <= _LONGEST_IN_ADDRESS else HAS, text[:_LONGEST_IN_ADDRESS])
    return f"{reverse('melodies')}?{urlencode({'where': str(condition)})}"


@register.filter
def as_read(field: Field, text: str) -> str:
    if field.type == Type.NUMBER:
        number = read_number(text, field.decimal_comma)
        return "not a number" if number is None else f"{number:.15g}"
    return in_words(span) if (span := read_date(text, field.month_first)) else "not a date"
