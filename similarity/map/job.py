"""The job that keeps each melody's place on the map. Places stay as they are while the collection grows."""

from functools import partial
from typing import NamedTuple

import numpy as np

from corpus.melodies.derived import music
from corpus.melodies.records import unarchived
from corpus.models import BY_ID
from groundwork.derived import stored
from groundwork.jobs import report_progress
from groundwork.models import Job
from similarity.search.index import index_status, search_index
from similarity.search.index_rows import NEIGHBOURS, read_lists

MOST_ADDED = 0.25  # the share of melodies that may be fitted in before the whole map is drawn anew
_MOST_IN_A_SHORT_JOB = 2000


class Places(NamedTuple):
    """In the order of the ids."""

    melodies: list[str] = []
    versions: list[int] = []
    packed: bytes = b""
    added: int = 0  # how many have been fitted in since the whole map was drawn

    @property
    def points(self) -> np.ndarray:
        return np.frombuffer(self.packed, "<f4").reshape(-1, 2)


@stored(
    "map",
    version=1,
    follows=[NEIGHBOURS],
    title="Drawing the map",
    depends_on=lambda: (music(), search_index.is_current()),
    # In the long lane it comes after the search index.
    is_long=lambda: not search_index.is_current() or unarchived()[_MOST_IN_A_SHORT_JOB:].exists(),
)
def places() -> Places:
    from similarity.layout.places import lay_out  # Numba is slow to import

    before: Places = places.latest() or Places()
    if not search_index.is_current():
        return before  # which is stale as soon as the index is ready
    version_of = dict(unarchived().order_by(*BY_ID).values_list("pk", "current"))
    versions, in_order = np.unique(np.array(list(version_of.values()), int), return_inverse=True)
    row_of = {version: row for row, version in enumerate(before.versions)}
    fixed = np.vstack([before.points, [np.nan, np.nan]])[[row_of.get(pk, -1) for pk in versions.tolist()]]
    added = before.added + int(np.isnan(fixed[:, 0]).sum())
    if added > MOST_ADDED * (len(versions) - added):
        fixed[:], added = np.nan, 0
    points = lay_out(read_lists(versions)[0], fixed, partial(report_progress, message="Steps taken"))
    packed = points[in_order].astype("<f4").tobytes()
    return Places(list(version_of), list(version_of.values()), packed, added)


def is_up_to_date() -> bool:
    return places.is_current() and search_index.is_current()


def require_current() -> None:
    """Raises `Waiting` unless every melody has its place: for the search index first."""
    if unarchived().exists() and drawing_job():
        search_index()
        places()


def drawing_job() -> Job | None:
    """The job that the map waits for, or None if it is up to date."""
    if is_up_to_date():
        return None
    index_job = index_status().job
    return index_job if index_job and index_job.error else places.job() or places.start()
