"""The job that keeps the search index up with the collection, and how far it is."""

from typing import NamedTuple

from django.db.models import Count, Q

from corpus.melodies.derived import music
from corpus.melodies.records import unarchived
from groundwork.derived import Waiting, stored
from groundwork.models import Job
from similarity.search.index_rows import NEIGHBOURS, WRITTEN, lacking


class IndexStatus(NamedTuple):
    melodies: int
    indexed: int
    job: Job | None = None

    @property
    def complete(self) -> bool:
        return self.indexed == self.melodies


@stored(
    "search index",
    version=1,
    follows=[NEIGHBOURS, WRITTEN],
    title="Building the search index",
    depends_on=music,
    ahead=True,
    is_complete=lambda: _count().complete and not lacking(WRITTEN),
    is_long=lambda: True,
)
def search_index() -> dict[str, int]:
    """How many melodies the index holds, and for how many this run had to look for neighbours."""
    from similarity.search.index_building import build_missing  # Numba is slow to import

    return {"linked": build_missing(), "melodies": unarchived().count()}


def index_status() -> IndexStatus:
    try:
        melodies = search_index()["melodies"]
    except Waiting as waiting:
        return _count()._replace(job=waiting.job)
    return IndexStatus(melodies, melodies)


def _count() -> IndexStatus:
    indexed = Count("pk", filter=Q(current__neighbours__edition=NEIGHBOURS.edition))
    return IndexStatus(**unarchived().aggregate(melodies=Count("pk"), indexed=indexed))
