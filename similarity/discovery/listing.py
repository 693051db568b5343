"""The proposals that wait and those that were rejected, for the pages, the downloads and the API."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db.models import Count, QuerySet

from corpus.history.entries import last_names
from corpus.melodies.records import unarchived
from corpus.melodies.search import is_narrowing, narrow
from groundwork.tables.table import Cell, Table, batches
from similarity.models import Kind, Proposal, Review


def waiting() -> QuerySet[Proposal]:
    return Proposal.objects.filter(review=None)


def waiting_counts() -> dict[str, int]:
    return dict(waiting().values_list("kind").annotate(Count("pk")))


def waiting_ids(kind: str = "", **filters: Any) -> list[int]:
    """New norms, then merges, then splits, each the surest first. `filters` are those of a `MelodyFilter`."""
    kinds = [kind] if kind else Kind.values
    ordered = (waiting().filter(kind=one).order_by("-confidence", "pk") for one in kinds)
    return [pk for proposals in ordered for pk in with_a_melody(proposals, **filters)]


def with_a_melody(rows: QuerySet[Proposal] | QuerySet[Review], **filters: Any) -> list[int]:
    """The ids of those rows of which a melody passes the filter."""
    if not is_narrowing(filters):
        return list(rows.values_list("pk", flat=True))
    passing = set(narrow(unarchived(), **filters).values_list("pk", flat=True))
    named = rows.values_list("pk", "melodies", "others")
    return [pk for pk, melodies, others in named if not passing.isdisjoint([*melodies, *others])]


def proposal_rows(ids: Sequence[int]) -> list[Proposal]:
    found = Proposal.objects.in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]


def proposals_table(ids: Iterable[int]) -> Table:
    """A row for each melody that would move."""

    def rows() -> Iterator[list[Cell]]:
        for some in batches(ids):
            proposals = proposal_rows(some)
            names = last_names({pk for one in proposals for pk in (one.norm, one.into) if pk})
            for one in proposals:
                norms = [names.get(pk or 0) for pk in (one.norm, one.into)]
                for place, melody in enumerate(one.melodies):
                    leads = "yes" if place == 0 and one.kind != Kind.MERGE else ""
                    own = round(one.confidences[place], 4) if one.confidences else None
                    yield [one.pk, one.kind, round(one.confidence, 4), melody, leads, own, *norms]

    columns = ("proposal", "kind", "confidence", "melody", "reference", "melody_confidence", "from", "into")
    return Table(columns, rows(), "Proposals")


def rejection_rows(ids: Sequence[int]) -> list[Review]:
    found = Review.objects.select_related("made_by").in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]


def rejections_table(ids: Iterable[int]) -> Table:
    rows = (
        (
            one.proposal_id,
            one.kind,
            melody,
            one.made_by.get_username(),
            one.made_at.isoformat(timespec="seconds"),
        )
        for some in batches(ids)
        for one in rejection_rows(some)
        for melody in one.melodies
    )
    return Table(("proposal", "kind", "melody", "who", "when"), rows, "Rejected proposals")
