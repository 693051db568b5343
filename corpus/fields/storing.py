"""Writing fields and values, for whoever has locked the collection."""

from collections.abc import Callable, Collection, Iterable
from functools import lru_cache
from typing import NamedTuple

from corpus.fields.values import span_of, value_key
from corpus.models import Field, FieldValue
from groundwork.sql import execute
from groundwork.tables.table import batches

Origin = FieldValue.Origin
Slot = tuple[str, int]  # a melody's id and a field's
_BATCH = 10_000


class Value(NamedTuple):
    text: str
    origin: str
    catalogued: str = ""


def stored_values(melody_ids: Collection[str], field_ids: Collection[int]) -> dict[Slot, Value]:
    """Also those that were cleared."""
    rows = execute(
        """SELECT record_id, field_id, text, origin, catalogued FROM corpus_fieldvalue
        WHERE record_id = ANY(%s) AND field_id = ANY(%s::bigint[])""",
        [list(melody_ids), list(field_ids)],
    )
    return {(melody_id, field_id): Value(*value) for melody_id, field_id, *value in rows}


def write_values(values: Iterable[tuple[Slot, Value]]) -> None:
    fields = Field.with_removed.in_bulk()

    @lru_cache(_BATCH)
    def compared_as(field_id: int, text: str) -> tuple[str, float | None, float | None]:
        low, high = span_of(text, fields[field_id].type_name) or (None, None)
        return value_key(text), low, high

    for batch in batches(values, _BATCH):
        rows = [(*slot, *value, *compared_as(slot[1], value.text)) for slot, value in batch]
        execute(
            """INSERT INTO corpus_fieldvalue (record_id, field_id, text, origin, catalogued, key, low, high)
            SELECT * FROM unnest(%s::text[], %s::bigint[], %s::text[], %s::text[], %s::text[], %s::text[],
                %s::float8[], %s::float8[])
            ON CONFLICT (record_id, field_id) DO UPDATE SET (text, origin, catalogued, key, low, high) = (
                excluded.text, excluded.origin, excluded.catalogued, excluded.key, excluded.low, excluded.high
            )""",
            list(map(list, zip(*rows, strict=True))),
        )


def remove_values(slots: Iterable[Slot]) -> None:
    for batch in batches(slots, _BATCH):
        execute(
            """DELETE FROM corpus_fieldvalue USING unnest(%s::text[], %s::bigint[]) AS gone (melody, field)
            WHERE record_id = gone.melody AND field_id = gone.field""",
            list(map(list, zip(*batch, strict=True))),
        )


def refresh_spans(field: Field, progress: Callable[[int, int], None] = lambda done, total: None) -> None:
    """After its type has changed."""
    read = lru_cache(_BATCH)(lambda text: span_of(text, field.type_name) or (None, None))
    stored = list(FieldValue.objects.filter(field=field).values_list("record", "text", "low", "high"))
    for number, batch in enumerate(batches(stored, _BATCH)):
        progress(number * _BATCH, len(stored))
        if rows := [(pk, *read(text)) for pk, text, low, high in batch if read(text) != (low, high)]:
            execute(
                """UPDATE corpus_fieldvalue SET low = new.low, high = new.high
                FROM unnest(%s::text[], %s::float8[], %s::float8[]) AS new (melody, low, high)
                WHERE record_id = new.melody AND field_id = %s""",
                [*map(list, zip(*rows, strict=True)), field.pk],
            )
