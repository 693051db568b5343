"""The job that proposes norms, merges and splits. It assigns nothing."""

from collections.abc import Iterator

import numpy as np
from django.db.models import Count, Sum

from corpus.melodies.derived import sorting, stamp
from corpus.melodies.records import unarchived
from corpus.melodies.storing import locking_collection
from corpus.models import CollectionStamp, Norm
from groundwork.derived import Waiting, stored
from groundwork.jobs import report_progress
from groundwork.models import Job
from groundwork.tables.table import batches
from similarity.clustering.merging import WEIGHTS
from similarity.clustering.proposals import NO_NORM, discover, propose_splits
from similarity.discovery.earlier_answers import EarlierAnswers
from similarity.discovery.listing import waiting
from similarity.models import Kind, Proposal, Review
from similarity.search.index import search_index
from similarity.search.index_rows import read_lists
from similarity.sorting.decisions import rejected_norms

_MOST_IN_A_SHORT_JOB = 20_000


def _state() -> tuple[object, ...]:
    reviews = Review.objects.aggregate(Count("pk"), Sum("pk"))
    return sorting(), stamp(CollectionStamp.Aspect.DECISIONS), search_index.is_current(), *reviews.values()


@stored(
    "proposed norms",
    version=1,
    follows=[search_index, WEIGHTS],
    title="Looking for norms",
    depends_on=_state,
    is_long=lambda: unarchived()[_MOST_IN_A_SHORT_JOB:].exists(),
)
def proposed_norms() -> None:
    """A proposal that is found again keeps its id, so that a review which is under way can go on."""
    report_progress(0, 2, "Grouping the melodies")
    found = list(_find())
    with locking_collection(by=None):
        answers = EarlierAnswers(Review.objects.all())
        old = {_identity(one): one for one in waiting()}
        fresh = [one for one in found if not answers.has_answered(one)]
        for one in fresh:
            if earlier := old.pop(_identity(one), None):
                one.pk = earlier.pk
        for gone in batches(old.values()):
            Proposal.objects.filter(pk__in=[one.pk for one in gone]).delete()
        changing = ["confidence", "melodies", "confidences", "others", "near"]
        Proposal.objects.bulk_create(
            fresh, 1000, update_conflicts=True, unique_fields=["id"], update_fields=changing
        )


def bring_up_to_date() -> None:
    """Raises `Waiting` while the index or the proposals are behind."""
    search_index()
    proposed_norms()


def awaited_job() -> Job | None:
    try:
        bring_up_to_date()
    except Waiting as behind:
        return behind.job
    return None


def _identity(one: Proposal) -> tuple[object, ...]:
    return one.kind, one.norm, one.into, frozenset(one.melodies)


def _find() -> Iterator[Proposal]:
    rows = list(
        unarchived().order_by("current_id").values_list("pk", "current", "current__note_count", "norm")
    )
    if not rows:
        return
    ids, versions, lengths, norms = zip(*rows, strict=True)
    neighbours, _ = read_lists(np.array(versions))
    given = np.array([norm or NO_NORM for norm in norms])
    place = {melody: place for place, melody in enumerate(ids)}
    ruled_out = [(place[melody], norm) for melody, norm in rejected_norms() if melody in place]

    def named(places: list[int]) -> list[str]:
        return [ids[place] for place in places]

    groups, merges = discover(neighbours, np.array(lengths), given, ruled_out)
    for group in groups:
        if group.given == NO_NORM:
            yield Proposal(
                kind=Kind.NEW,
                confidence=group.confidence,
                melodies=named(group.members),
                confidences=group.confidences,
                near=named(group.near),
            )
    report_progress(1, 2, "Checking the norms")
    references = [place[pk] for pk in Norm.objects.values_list("reference", flat=True) if pk in place]
    splits = propose_splits(neighbours, np.array(lengths), given, references)
    for kind, regroupings in ((Kind.MERGE, merges), (Kind.SPLIT, splits)):
        for moving, staying, confidence in regroupings:
            yield Proposal(
                kind=kind,
                confidence=confidence,
                melodies=named(moving),
                others=named(staying),
                norm=norms[moving[0]],
                into=norms[staying[0]] if kind == Kind.MERGE else None,
            )
