"""A filtered list of melodies: its length, its order and its rows, for the page, the download and the API."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from django.db.models import Exists, Max, OuterRef, QuerySet

from corpus.fields.conditions import Condition, count_meeting, values_meeting
from corpus.fields.queries import fields_state, values_of
from corpus.fields.values import Type
from corpus.melodies.derived import sorting
from corpus.melodies.search import select_melodies
from corpus.models import BY_ID, Field, FieldValue, HistoryEntry, MelodyCollection, MelodyRecord
from groundwork.derived import derived
from groundwork.tables.table import Cell, Table, batches

# The columns that every site has, with what orders them.
SORTABLE = {
    "melody": "sort_key",
    "title": "title",
    "norm": "norm__name",
    "collection": "collection__name",
    "lines": "current__line_count",
    "notes": "current__note_count",
}


class Sort(NamedTuple):
    column: str | Field
    descending: bool = False

    def __str__(self) -> str:
        return "-" * self.descending + str(self.column).lstrip("-")  # a field is found without its hyphens


class ListedMelody(NamedTuple):
    id: str
    title: str
    norm: int | None
    norm_name: str | None
    norms_reference: str | None
    collection: str | None
    archived: bool
    version_id: int
    version: int
    hash: str
    fingerprint: str
    notes: int
    lines: int
    lines_proposed: bool
    barring_guessed: bool
    fields: dict[str, str]  # the known values as they were written, by the field's name

    @property
    def is_reference(self) -> bool:
        return self.norms_reference == self.id


_STORED = (
    *("pk", "title", "norm", "norm__name", "norm__reference", "collection__name", "archived", "current"),
    *(f"current__{name}" for name in ("number", "digest", "fingerprint")),
    *(f"current__{name}" for name in ("note_count", "line_count", "lines_proposed", "barring_guessed")),
)


def filter_state(*_: Any) -> tuple[str, str]:
    """For derived data: it changes whenever a filter may find other melodies."""
    return sorting(), fields_state()


@derived(filter_state, keep=256)
def count_melodies(**filters: Any) -> int:
    """Those that pass the API's `MelodyFilters`."""
    others = {name: value for name, value in filters.items() if name != "where"}
    if "where" in filters and {"q": ""} | others == {"q": "", "archived": False, "duplicates": False}:
        return count_meeting(filters["where"], count_melodies(**others))
    return select_melodies(**filters).order_by().count()


class OrderedIds:
    """The ids of some melodies, to be sliced. Those that lack the sorted value come last, either way.

    Each kind of value has a query of its own, which can follow an index and stop at the end of the page.
    """

    def __init__(self, parts: Sequence[Any]) -> None:
        self.parts = parts

    def __iter__(self) -> Iterator[str]:
        return (melody for part in self.parts for melody in part)

    def __getitem__(self, wanted: slice) -> list[str]:
        start, size, ids = wanted.start or 0, wanted.stop - (wanted.start or 0), list[str]()
        for part in self.parts:
            if len(ids) < size:
                ids += part[start : start + size - len(ids)]
                start = 0 if ids or not start else max(start - part.count(), 0)
        return ids


def ordered_ids(sort: Sort | None, **filters: Any) -> OrderedIds:
    """Duplicates stay in their groups."""
    records = select_melodies(**filters)
    if not sort or filters["duplicates"]:
        return OrderedIds([records.values_list("pk", flat=True)])
    return OrderedIds(_ordered_parts(records, sort, filters.get("where", ())))


def _order_state(*_: Any) -> tuple[object, ...]:
    """A new name for a norm or a collection renews no stamp, but is in the history."""
    return *filter_state(), HistoryEntry.objects.aggregate(latest=Max("pk"))["latest"]


@derived(_order_state, keep=64)
def ids_between(start: int, stop: int, sort: Sort | None, **filters: Any) -> list[str]:
    return ordered_ids(sort, **filters)[start:stop]


def _ordered_parts(records: QuerySet[MelodyRecord], sort: Sort, where: Iterable[Condition]) -> list[Any]:
    def ordered(rows: QuerySet[Any], *by: str) -> Any:
        return rows.order_by(*("-" * sort.descending + name for name in by)).values_list(by[-1], flat=True)

    by_id = records.order_by(*BY_ID).values_list("pk", flat=True)
    if isinstance(sort.column, Field):
        own = FieldValue.objects.filter(field=sort.column)
        values = values_meeting(sort.column, where).filter(record__in=records.order_by().values("pk"))
        unknown = by_id.filter(~Exists(own.filter(record=OuterRef("pk"))))
        if sort.column.type == Type.TEXT:
            return [ordered(values, "key", "record_id"), unknown]
        readable = ordered(values.filter(low__isnull=False), "low", "high", "record_id")
        return [readable, ordered(values.filter(low=None), "key", "record_id"), unknown]
    lacking: dict[str, dict[str, str | None]] = {
        "title": {"title": ""},
        "norm": {"norm": None},
        "collection": {"collection": None},
    }
    if unknown_if := lacking.get(sort.column):
        return [
            ordered(records.exclude(**unknown_if), SORTABLE[sort.column], *BY_ID),
            by_id.filter(**unknown_if),
        ]
    return [ordered(records, *dict.fromkeys([SORTABLE[sort.column], *BY_ID]))]


def melody_rows(ids: Sequence[str], fields: Collection[Field] | QuerySet[Field]) -> list[ListedMelody]:
    """In the order of the ids, with the values of these fields."""
    rows = {row[0]: row for row in MelodyRecord.objects.filter(pk__in=ids).values_list(*_STORED)}
    values = values_of(ids, list(fields))
    return [
        ListedMelody._make((*rows[pk], {f.name: values[pk][f.pk] for f in fields if f.pk in values[pk]}))
        for pk in ids
        if pk in rows
    ]


def melodies_table(ids: Iterable[str]) -> Table:
    """It is also a labels file and a catalogue. The rows are loaded as they are read."""
    fields, has_collections = list(Field.objects.all()), MelodyCollection.objects.exists()

    def cells(one: ListedMelody) -> tuple[Cell, ...]:
        fixed = one.id, one.norm_name, "yes" if one.is_reference else None, one.title, one.notes, one.lines
        return *fixed, *[one.collection] * has_collections, *(one.fields.get(f.name) for f in fields)

    columns = ["melody", "norm", "reference", "title", "notes", "lines", *["collection"] * has_collections]
    rows = (cells(one) for some in batches(ids) for one in melody_rows(some, fields))
    return Table([*columns, *(field.name for field in fields)], rows, "Melodies")
