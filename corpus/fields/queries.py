"""Reading fields and their values."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from corpus.melodies.derived import stamp
from corpus.models import CollectionStamp, Field, FieldValue
from groundwork.tables.names import name_key


def fields_state(*_: object) -> str:
    """For derived data: it changes whenever a field or a value does."""
    return stamp(CollectionStamp.Aspect.FIELDS)


def field_named(name: str, among: Iterable[Field] | None = None) -> Field | None:
    """In any letter case or spacing, or else by a name that it had before."""
    fields, key = list(Field.objects.all() if among is None else among), name_key(name)
    by_earlier_name = (field for field in fields if key in map(name_key, field.earlier_names))
    return next((field for field in fields if name_key(field.name) == key), next(by_earlier_name, None))


def values_of(melody_ids: Collection[str], fields: Iterable[Field]) -> defaultdict[str, dict[int, str]]:
    """The written values, by melody and then by the field's id."""
    values: defaultdict[str, dict[int, str]] = defaultdict(dict)
    rows = FieldValue.objects.filter(record__in=melody_ids, field__in=fields)
    for melody_id, field_id, text in rows.values_list("record", "field", "text"):
        values[melody_id][field_id] = text
    return values
