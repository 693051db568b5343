"""Storing the fields that melodies have in the headers of their files."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from corpus.fields.names import MAX_FIELDS
from corpus.fields.queries import field_named
from corpus.fields.storing import Origin, Value, remove_values, stored_values, write_values
from corpus.fields.values import guess_type
from corpus.history.entries import unrecorded
from corpus.models import Field


def store_header_fields(headers: Mapping[str, Mapping[str, str]], new: Collection[str] = ()) -> None:
    """Take each melody's `header_values`. A catalogue's value, an edit and a deleted field stay as they are.

    The values of the `new` melodies need no history: they leave the collection with their melody.
    """
    fields = _fields_for(headers)
    wanted = {
        (melody_id, fields[name]): Value(text, Origin.HEADER.value)
        for melody_id, values in headers.items()
        for name, text in values.items()
        if name in fields
    }
    known = headers.keys() - new
    if len(known) < len(headers) and wanted:
        with unrecorded():
            write_values(item for item in wanted.items() if item[0][0] not in known)
    if not known:
        return
    stored = stored_values(known, [field.pk for field in Field.objects.all()])
    own = {slot: value for slot, value in stored.items() if value.origin == Origin.HEADER}
    remove_values(own.keys() - wanted.keys())
    write_values(
        (slot, value)
        for slot, value in wanted.items()
        if slot[0] in known and (slot not in stored or own.get(slot, value) != value)
    )


def _fields_for(headers: Mapping[str, Mapping[str, str]]) -> dict[str, int]:
    """The id of the field for each name. Those that are missing are made, while there is room."""
    texts: defaultdict[str, set[str]] = defaultdict(set)
    for values in headers.values():
        for name, text in values.items():
            texts[name].add(text)
    present, deleted = list(Field.objects.all()), list(Field.with_removed.filter(state=Field.State.DELETED))
    ids = {}
    for name in texts:
        field = field_named(name, present)
        if not field and len(present) < MAX_FIELDS and not field_named(name, deleted):
            field = Field(name=name)
            field.type_name = guess_type(name, texts[name])
            field.save()
            present.append(field)
        if field:
            ids[name] = field.pk
    return ids
