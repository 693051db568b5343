"""The rows of a list of norms, for the page, the download and the API."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db.models import Count

from corpus.models import MelodyRecord, Norm
from groundwork.tables.table import Table, batches


class ListedNorm(NamedTuple):
    id: int
    name: str
    reference: str | None
    reference_title: str | None
    size: int


def norm_rows(ids: Sequence[int]) -> list[ListedNorm]:
    """In the order of the ids."""
    members = MelodyRecord.objects.filter(norm__in=ids, archived=False)
    sizes = dict(members.values_list("norm").annotate(count=Count("*")))
    norms = Norm.objects.filter(pk__in=ids).values_list("pk", "name", "reference", "reference__title")
    rows = {row[0]: row for row in norms}
    return [ListedNorm(*rows[pk], sizes.get(pk, 0)) for pk in ids if pk in rows]


def norms_table(ids: Iterable[int]) -> Table:
    rows = ((one.name, one.size, one.reference) for some in batches(ids) for one in norm_rows(some))
    return Table(("norm", "melodies", "reference"), rows, "Norms")
