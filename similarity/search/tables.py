"""What a search has found, as the pages' downloads and the API give it."""

from collections.abc import Iterable
from typing import Any

from corpus.melodies.records import unarchived
from corpus.melodies.search import is_narrowing, narrow
from corpus.models import MelodyRecord
from groundwork.tables.table import Cell, Table
from similarity.alignment.neighbours import FURTHER, NEAREST
from similarity.search.fragments import FragmentHit
from similarity.search.relatives import Relative, find_relatives

_FOUND = ("melody", "title", "norm", "score")


def _found(record: MelodyRecord, score: float) -> tuple[Cell, ...]:
    return record.pk, record.title, record.norm.name if record.norm else None, score


def ranked_relatives(
    record: MelodyRecord, limit: int, *, indexed: bool = False, **filters: Any
) -> list[tuple[int, Relative]]:
    """The nearest that pass a `MelodyFilter`, of those that the index ranks. Ranks count among all."""
    if not is_narrowing(filters):
        return list(enumerate(find_relatives(record, limit, indexed=indexed), 1))
    ranked = list(enumerate(find_relatives(record, NEAREST + FURTHER, indexed=indexed), 1))
    nearest = unarchived().filter(pk__in=[relative.record.pk for _, relative in ranked])
    found = set(narrow(nearest, **filters).values_list("pk", flat=True))
    return [(rank, relative) for rank, relative in ranked if relative.record.pk in found][:limit]


def relatives_table(ranked: Iterable[tuple[int, Relative]]) -> Table:
    return Table((*_FOUND, "rank"), [(*_found(*relative), rank) for rank, relative in ranked], "Relatives")


def hits_table(hits: Iterable[FragmentHit]) -> Table:
    """`first` and `last` are sounding notes, counted from 0."""
    rows = [(*_found(hit.record, hit.score), hit.transposition, hit.notes[0], hit.notes[-1]) for hit in hits]
    return Table((*_FOUND, "transposition", "first", "last"), rows, "Fragment")
