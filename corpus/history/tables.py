"""The history as tables: its entries, and each thing that one of them changed."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from django.db.models import Q, QuerySet

from corpus.collections.history import last_collection_name
from corpus.history.entries import Aspect, last_names, slot_of
from corpus.models import Field, HistoryEntry, HistoryStep, MelodyVersion, Norm
from groundwork.tables.table import Table
from groundwork.text import query_words

_OF_MELODY = (Aspect.VERSION, Aspect.PLACE, Aspect.ARCHIVED, Aspect.COLLECTION)
_OF_FIELD = (Aspect.FIELD, Aspect.VALUE)
_OF_NORM = (Aspect.NAME, Aspect.REFERENCE)
_OF_ATTACHMENT = (Aspect.ATTACHMENT, Aspect.MARKS)


def entries_table(entries: QuerySet[HistoryEntry]) -> Table:
    rows = [
        (e.pk, e.at.isoformat(timespec="seconds"), e.who, e.done, " ".join(e.also), e.undoes_id)
        for e in entries.iterator()
    ]
    return Table(("entry", "when", "who", "done", "also", "undoes"), rows, "History")


def shown_steps(entry: HistoryEntry, query: str = "") -> QuerySet[HistoryStep]:
    """Those on melodies and norms. The entry's own words tell of drafts and of the queue."""
    steps = entry.steps.filter(
        aspect__in=[*_OF_MELODY, *_OF_NORM, *_OF_ATTACHMENT, Aspect.ABOUT_COLLECTION, *_OF_FIELD]
    )
    steps = steps.exclude(before__isnull=True, after__isnull=True)
    for word in query_words(query):
        named = [
            str(pk) for pk in Norm.objects.filter(name__unaccent__icontains=word).values_list("pk", flat=True)
        ]
        steps = steps.filter(
            Q(aspect__in=[*_OF_MELODY, Aspect.VALUE], subject__icontains=word)
            | Q(aspect__in=_OF_NORM, subject__in=named)
            | Q(Q(before__icontains=word) | Q(after__icontains=word), aspect__in=_OF_ATTACHMENT)
        )
    return steps.order_by("aspect", "subject")


def changes_table(chosen: Iterable[HistoryStep]) -> Table:
    steps = list(chosen)

    def values(aspect: str) -> list[Any]:
        return [value for s in steps if s.aspect == aspect for value in (s.before, s.after) if value]

    numbers = dict(MelodyVersion.objects.filter(pk__in=values(Aspect.VERSION)).values_list("pk", "number"))
    places = {norm for norm, _ in values(Aspect.PLACE) if norm}
    names = last_names(places | {int(step.subject) for step in steps if step.aspect in _OF_NORM})
    fields = Field.with_removed.in_bulk()
    collection_name = cache(last_collection_name)

    def thing(step: HistoryStep) -> tuple[str, str]:
        """What was changed, and in which respect."""
        if step.aspect == Aspect.ABOUT_COLLECTION:
            collection, column = step.subject.split()
            return collection_name(collection), f"{column} of the collection"
        if step.aspect in _OF_ATTACHMENT:
            return (step.before or step.after)["melody"], step.aspect
        if step.aspect == Aspect.VALUE:
            melody_id, field_id = slot_of(step.subject)
            return melody_id, fields[field_id].name
        if step.aspect == Aspect.FIELD:
            return fields[int(step.subject)].name, "field"
        name = names[int(step.subject)] if step.aspect in _OF_NORM else step.subject
        return name, "norm" if step.aspect == Aspect.PLACE else step.aspect

    def shown(aspect: str, value: Any) -> str:
        match aspect:
            case Aspect.VERSION:
                return f"version {numbers[value]}" if value else "not in the collection"
            case Aspect.PLACE:
                return names[value[0]] if value and value[0] else "unclassified"
            case Aspect.ARCHIVED:
                return "yes" if value else "no"
            case Aspect.COLLECTION if value:
                return collection_name(value)
            case Aspect.ATTACHMENT if value:
                return value["name"]
            case Aspect.MARKS if value:
                return f"{value['name']}: {' '.join(map(str, value['marks']['seconds']))}"
            case Aspect.VALUE:
                return (value and value[0]) or "none"
            case Aspect.FIELD:
                is_there = value and value["state"] == Field.State.PRESENT
                return (
                    f"{value['name']}, holding {Field(**value).type_label}" if is_there else "no such field"
                )
            case Aspect.NAME:
                return value or "no such norm"
        return value or "none"

    rows = [
        (
            *thing(step),
            shown(step.aspect, step.before),
            shown(step.aspect, step.after),
        )
        for step in steps
    ]
    return Table(("melody_or_norm", "changed", "before", "after"), rows)
