"""The rows of a list of norms, for the page, the download and the API."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db.models import Count

from corpus.models import Acceptance, MelodyRecord, Norm
from groundwork.tables.table import Table, batches


class ListedNorm(NamedTuple):
    id: int
    name: str
    reference: str | None
    reference_title: str | None
    size: int
    proposed_by_machine: bool
    accepted_by: str | None


def norm_rows(ids: Sequence[int]) -> list[ListedNorm]:
    """In the order of the ids."""
    members = MelodyRecord.objects.filter(norm__in=ids, archived=False)
    sizes = dict(members.values_list("norm").annotate(count=Count("*")))
    norms = Norm.objects.filter(pk__in=ids).values_list("pk", "name", "reference", "reference__title")
    rows = {row[0]: row for row in norms}
    accepted = dict(Acceptance.objects.filter(norm__in=ids).values_list("norm", "by__username"))
    return [
        ListedNorm(*rows[pk], sizes.get(pk, 0), pk in accepted, accepted.get(pk)) for pk in ids if pk in rows
    ]


def norms_table(ids: Iterable[int]) -> Table:
    rows = (
        (one.name, one.size, one.reference, "yes" if one.proposed_by_machine else "", one.accepted_by)
        for some in batches(ids)
        for one in norm_rows(some)
    )
    return Table(("norm", "melodies", "reference", "proposed_by_machine", "accepted_by"), rows, "Norms")
