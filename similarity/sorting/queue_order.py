"""The order of the queue, surest first, which a job keeps up with the curators' sorting."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from corpus.melodies.derived import sorting, stamp
from corpus.melodies.records import unarchived
from corpus.models import BY_ID, CollectionStamp, MelodyRecord
from groundwork.derived import stored
from groundwork.jobs import report_progress
from groundwork.models import Job
from groundwork.sql import upsert
from similarity.models import Decision, QueuePlace
from similarity.search.index import index_status, search_index
from similarity.sorting.offers import offers_for

BATCH = 100
SURE_ENOUGH_TO_RETURN = 0.5
_MOST_IN_A_SHORT_JOB = 2000


def unclassified() -> QuerySet[MelodyRecord]:
    return unarchived().filter(norm=None)


def queued(*, left: bool = False, first: str = "") -> QuerySet[MelodyRecord]:
    """The melodies that wait for a decision or, with `left`, those that a curator has left unclassified.

    Such a melody waits again once it fits a norm that was not offered at the time. The melody
    named as `first` waits in any case.
    """
    was_left = Decision.objects.filter(record=OuterRef("pk"), verdict=Decision.Verdict.LEAVE)
    returns = Q(record__queue_place__confidence__gte=SURE_ENOUGH_TO_RETURN) | Q(record=first)
    stays_out = Exists(was_left.exclude(returns))
    return unclassified().filter(stays_out if left else ~stays_out)


def head_of_queue(records: QuerySet[MelodyRecord], first: str, most: int) -> list[str]:
    """The surest first, and last those that have no place yet. In parts, so that an index gives the order."""
    ids = records.values_list("pk", flat=True)
    placed = ids.filter(queue_place__isnull=False).order_by("-queue_place__confidence", *BY_ID)
    found = [*(ids.filter(pk=first) if first else []), *placed[:most]]
    if len(found) < most:
        found += ids.filter(queue_place=None).order_by(*BY_ID)[:most]
    return list(dict.fromkeys(found))[:most]


def ordering_job() -> Job | None:
    """The job that brings the order up to date, or None if it is."""
    if not unclassified().exists() or queue_order.is_current():
        return None
    return queue_order.job() or queue_order.start()


@stored(
    "queue order",
    version=2,
    follows=[search_index],
    title="Ordering the queue",
    depends_on=lambda: (sorting(), stamp(CollectionStamp.Aspect.DECISIONS)),
    # In the long lane it comes after the search index.
    is_long=lambda: not index_status().complete or unclassified()[_MOST_IN_A_SHORT_JOB:].exists(),
)
def queue_order() -> None:
    records = list(unclassified().order_by("pk"))
    for first in range(0, len(records), BATCH):
        report_progress(first, len(records), "Finding each melody's likeliest norm")
        batch = records[first : first + BATCH]
        offers = zip(batch, offers_for(batch), strict=True)
        upsert([QueuePlace(record=r, confidence=offer.confidence) for r, offer in offers], "confidence")
