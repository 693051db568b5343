"""The melodies on the map as they are sorted now, and their table."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models.functions import Coalesce

from corpus.history.entries import newest_step
from corpus.melodies.listing import filter_state
from corpus.melodies.records import unarchived
from corpus.melodies.search import is_narrowing, narrow
from corpus.models import MelodyRecord, Norm
from groundwork.derived import derived
from groundwork.tables.table import Cell, Table, batches
from similarity.map.job import Places, is_up_to_date, places

NONE = -1
DECIMALS = 2


class MappedMelodies(NamedTuple):
    """A row for each melody that has a place and is still in the collection."""

    row_of: dict[str, int]
    points: np.ndarray
    norms: np.ndarray  # a place in `norm_names`, or NONE
    norm_ids: np.ndarray  # of the norms that have melodies here, the oldest first
    norm_names: list[str]
    unplaced: int


def map_state(*_: Any) -> tuple[object, ...]:
    """A norm's new name renews no stamp, but is in the history."""
    return *filter_state(), newest_step(), is_up_to_date()


@derived(map_state, keep=1)
def shown_melodies() -> MappedMelodies:
    kept = places.latest() or Places()
    now = unarchived().aggregate(
        ids=ArrayAgg("pk", default=[]), norms=ArrayAgg(Coalesce("norm_id", 0), default=[])
    )
    norm_of = dict(zip(now["ids"], now["norms"], strict=True))
    norms = np.array([norm_of.get(melody, NONE) for melody in kept.melodies], int)
    present = np.flatnonzero(norms != NONE)
    norm_ids, numbers = np.unique(np.append(norms[present], 0), return_inverse=True)
    names = dict(Norm.objects.values_list("pk", "name"))
    return MappedMelodies(
        {kept.melodies[place]: row for row, place in enumerate(present.tolist())},
        kept.points[present].astype(float).round(DECIMALS),
        numbers[:-1] - 1,
        norm_ids[1:],
        [names.get(pk, "") for pk in norm_ids[1:].tolist()],
        len(norm_of) - len(present),
    )


def passing_rows(shown: MappedMelodies, **filters: Any) -> np.ndarray:
    """The rows of those that pass a `MelodyFilter`, in order."""
    if not is_narrowing(filters):
        return np.arange(len(shown.row_of))
    ids = narrow(unarchived(), **filters).aggregate(ids=ArrayAgg("pk", default=[]))["ids"]
    return np.sort(np.array([shown.row_of[melody] for melody in ids if melody in shown.row_of], int))


def places_table(shown: MappedMelodies, rows: np.ndarray) -> Table:
    ids, names = list(shown.row_of), [*shown.norm_names, None]

    def cells() -> Iterator[tuple[Cell, ...]]:
        for some in batches(rows.tolist()):
            records = MelodyRecord.objects.filter(pk__in=[ids[row] for row in some])
            titles = dict(records.values_list("pk", "title"))
            for row, (x, y), norm in zip(some, shown.points[some].tolist(), shown.norms[some], strict=True):
                yield ids[row], x, y, names[norm], titles.get(ids[row])

    note = "Melodies that lie close together are alike. The axes and long distances mean nothing."
    return Table(("melody", "x", "y", "norm", "title"), cells(), "Map of the collection", [note], DECIMALS)
