"""Reading fields and their values."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from django.db.models import Count, Min, QuerySet

from corpus.fields.names import field_key
from corpus.fields.values import Type, fits, value_key
from corpus.melodies.derived import music, stamp
from corpus.melodies.records import archived, unarchived
from corpus.models import BY_ID, CollectionStamp, Field, FieldValue, MelodyRecord
from groundwork.derived import derived
from groundwork.sql import execute
from groundwork.tables.table import Table, batches


def fields_state(*_: object) -> str:
    """For derived data: it changes whenever a field or a value does."""
    return stamp(CollectionStamp.Aspect.FIELDS)


def field_named(name: str, among: Iterable[Field] | None = None) -> Field | None:
    """In any letter case or spacing, or else by a name that it had before."""
    fields, key = list(Field.objects.all() if among is None else among), field_key(name)
    by_earlier_name = (field for field in fields if key in map(field_key, field.earlier_names))
    return next((field for field in fields if field_key(field.name) == key), next(by_earlier_name, None))


def values_of(melody_ids: Collection[str], fields: Iterable[Field]) -> defaultdict[str, dict[int, str]]:
    """The written values, by melody and then by the field's id."""
    values: defaultdict[str, dict[int, str]] = defaultdict(dict)
    rows = FieldValue.objects.filter(record__in=melody_ids, field__in=fields)
    for melody_id, field_id, text in rows.values_list("record", "field", "text"):
        values[melody_id][field_id] = text
    return values


def select_fields(q: str = "") -> list[Field]:
    words = value_key(q).split()
    return [field for field in Field.objects.all() if all(word in value_key(field.name) for word in words)]


def _values_state(*_: object) -> tuple[str, str]:
    return fields_state(), music()


@derived(_values_state)
def melodies_by_field() -> Counter[int]:
    """How many melodies have a value, by the field's id. Archived ones are few, so they are subtracted."""

    def counted(values: QuerySet[FieldValue]) -> Counter[int]:
        return Counter(dict(values.values_list("field").annotate(count=Count("*"))))

    return counted(FieldValue.objects.all()) - counted(FieldValue.objects.filter(record__in=archived()))


@dataclass(frozen=True)
class DifferentValues:
    """Each value's key and its number of melodies, in the order of the field's type. Slices are kept."""

    field: Field
    q: str = ""
    unreadable: bool = False

    def __len__(self) -> int:
        return _count_values(self)

    def __iter__(self) -> Iterator[tuple[str, int]]:
        return iter(_counted(self))

    def __getitem__(self, part: slice) -> list[tuple[str, int]]:
        return _some_values(self, part.start, part.stop)


@derived(_values_state, keep=16)
def _count_values(values: DifferentValues) -> int:
    return _counted(values).count()


@derived(_values_state, keep=4)
def _some_values(values: DifferentValues, start: int, stop: int) -> list[tuple[str, int]]:
    return list(_counted(values)[start:stop])


def _counted(wanted: DifferentValues) -> QuerySet[FieldValue, tuple]:
    field = wanted.field
    values = FieldValue.objects.filter(field=field).exclude(record__in=archived())
    for word in value_key(wanted.q).split():
        values = values.filter(key__contains=word)
    if wanted.unreadable:
        values = values.filter(low=None)
    counted = values.values_list("key").annotate(count=Count("*"))
    if field.type == Type.TEXT:
        return counted.order_by("key")
    return counted.alias(start=Min("low")).order_by("start", "key")


def melodies_with(field: Field, text: str) -> QuerySet[FieldValue, str]:
    """The ids of those that `DifferentValues` counts for this value."""
    values = FieldValue.objects.filter(field=field, key=value_key(text))
    return values.exclude(record__in=archived()).values_list("record", flat=True)


def values_table(field: Field, counted: Iterable[tuple[str, int]]) -> Table:
    """Of `DifferentValues`. Spellings that differ only in case or accents are shown as one of them."""
    rows: list[tuple[str, int]] = []
    for batch in batches(counted):
        texts = execute(
            """SELECT (SELECT text FROM corpus_fieldvalue WHERE field_id = %s AND key = wanted LIMIT 1)
            FROM unnest(%s::text[]) WITH ORDINALITY AS keys (wanted, place) ORDER BY place""",
            [field.pk, [key for key, _ in batch]],
        )
        rows += [(text, count) for (text,), (_, count) in zip(texts, batch, strict=True)]
    return Table(("value", "melodies"), rows, field.name)


def examples(fields: Iterable[Field]) -> defaultdict[int, list[str]]:
    """The first three different values of each field, by its id. Each costs one step in an index."""
    rows = execute(
        """WITH RECURSIVE found (field, key, text, place) AS (
            SELECT field, '' COLLATE "C", '', 0 FROM unnest(%s::bigint[]) AS field
            UNION ALL SELECT field, next.key, next.text, place + 1 FROM found, LATERAL (
                SELECT value.key, value.text FROM corpus_fieldvalue value
                WHERE field_id = found.field AND value.key > found.key
                    AND NOT (SELECT archived FROM corpus_melodyrecord WHERE id = record_id)
                ORDER BY value.key LIMIT 1
            ) next WHERE place < 3
        ) SELECT field, text FROM found WHERE place > 0 ORDER BY place""",
        [[field.pk for field in fields]],
    )
    texts = defaultdict(list)
    for field_id, text in rows:
        texts[field_id].append(text)
    return texts


def misfits(field: Field) -> list[str]:
    """The different values that cannot be read as the field's type."""
    if field.type == Type.TEXT:
        return []
    values = FieldValue.objects.filter(field=field, low=None, record__removed=False)
    texts = values.values_list("text", flat=True).distinct().order_by("text")
    return [text for text in texts if not fits(text, field.type)]


def fields_table(fields: Iterable[Field]) -> Table:
    counts = melodies_by_field()
    return Table(
        ("field", "type", "melodies"), [(f.name, f.type_name, counts[f.pk]) for f in fields], "Fields"
    )


def catalogued_ids() -> QuerySet[MelodyRecord, str]:
    return unarchived().order_by(*BY_ID).values_list("pk", flat=True)


def catalogue_table(melody_ids: Iterable[str]) -> Table:
    """It imports as it is."""
    fields = list(Field.objects.all())

    def rows() -> Iterator[list[str | None]]:
        for batch in batches(melody_ids):
            values = values_of(batch, fields)
            yield from ([pk, *(values[pk].get(field.pk) for field in fields)] for pk in batch)

    return Table(("melody", *(field.name for field in fields)), rows(), "Catalogue")
