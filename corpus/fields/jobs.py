"""Changes to so many values that a job makes them. It changes all of them, or none."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.urls import reverse

from corpus.fields.operations import change_field, fitting, free_name, known_type, set_values
from corpus.history.entries import refuse_if_overruling
from corpus.melodies.storing import changing_collection
from corpus.models import Field, FieldValue
from groundwork.jobs import background, enqueue, finish
from groundwork.models import Job
from groundwork.roles import CURATOR, require

MOST_VALUES_AT_ONCE = 5000


def queue_edit_if_long(ids: Collection[str], field: Field, text: str, *, seen: int, by: User) -> Job | None:
    """In place of `set_values`. The job overwrites nothing that has changed after the step `seen`."""
    require(by, CURATOR)
    if len(ids) <= MOST_VALUES_AT_ONCE:
        return None
    arguments = list(ids), field.pk, fitting(text, field), seen, by.pk
    title = f"Editing “{field}” of {len(ids):,} melodies"
    return enqueue(_edit, *arguments, title=title, by=by, next_url=reverse("history"))


def queue_change_if_long(
    field: Field, *, name: str | None = None, type_name: str | None = None, seen: int, by: User
) -> Job | None:
    """In place of `change_field`, for a new type."""
    require(by, CURATOR)
    beyond = FieldValue.objects.filter(field=field)[MOST_VALUES_AT_ONCE:]
    if type_name is None or known_type(type_name) == field.type_name or not beyond.exists():
        return None
    arguments = field.pk, None if name is None else free_name(name, field), type_name, seen, by.pk
    title = f"Changing the type of “{field}”"
    return enqueue(_change, *arguments, title=title, by=by, next_url=reverse("history"))


@background("edit field")
def _edit(ids: list[str], field_id: int, text: str, seen: int, person_id: int) -> None:
    with _overruling_nobody(person_id, seen) as by:
        set_values(ids, {Field.with_removed.get(pk=field_id): text}, by=by)


@background("change field")
def _change(field_id: int, name: str | None, type_name: str, seen: int, person_id: int) -> None:
    with _overruling_nobody(person_id, seen) as by:
        change_field(Field.with_removed.get(pk=field_id), name=name, type_name=type_name, by=by)


@contextmanager
def _overruling_nobody(person_id: int, seen: int) -> Iterator[User]:
    with changing_collection(by := User.objects.get(pk=person_id)) as entry:
        yield by
        refuse_if_overruling(entry, seen)
        finish(None)
