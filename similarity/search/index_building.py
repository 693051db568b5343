"""Adding to the search index whatever it lacks. It saves as it goes, so an interruption loses little."""

from time import monotonic

import numpy as np
from django.db import transaction

from groundwork.jobs import report_progress
from groundwork.processes import usable_cores
from groundwork.tables.table import batches
from similarity.alignment.linking import link_melodies
from similarity.alignment.neighbours import ABSENT, Neighbours
from similarity.alignment.tracks import EncodedMelodies
from similarity.models import NeighbourList
from similarity.search.held import unpack_encoded
from similarity.search.index_rows import (
    ENCODED,
    WRITTEN,
    current_versions,
    lacking,
    read_lists,
    store_lists,
)

THREADS = min(usable_cores(), 8)
SECONDS_BETWEEN_SAVES = 60


def build_missing() -> int:
    versions = current_versions()
    for _ in WRITTEN.fill(lacking(WRITTEN)):
        report_progress(0, len(versions), "Reading the melodies")
    neighbours, linked = _sound_lists(versions)
    new = np.flatnonzero(~linked)
    if not len(new):
        return 0
    encoded = _encode_all(versions)
    unsaved, saved_at = np.zeros(len(versions), bool), monotonic()
    for changed in link_melodies(encoded, neighbours, new, threads=THREADS):
        unsaved[changed] = linked[changed] = True
        report_progress(linked.sum(), len(versions), "Finding each melody's neighbours")
        if linked.all() or monotonic() - saved_at > SECONDS_BETWEEN_SAVES:
            _save(versions, neighbours, np.flatnonzero(unsaved))
            unsaved[:], saved_at = False, monotonic()
    return len(new)


def _sound_lists(versions: np.ndarray) -> tuple[Neighbours, np.ndarray]:
    """As `read_lists`. The stored lists that it leaves out are deleted, to be found afresh."""
    neighbours, sound = read_lists(versions)
    with transaction.atomic():
        for chunk in batches(
            np.setdiff1d(list(NeighbourList.objects.values_list("pk")), versions[sound]).tolist()
        ):
            NeighbourList.objects.filter(pk__in=chunk).delete()
    return neighbours, sound


def _encode_all(versions: np.ndarray) -> EncodedMelodies:
    values = ENCODED.read(versions.tolist())
    for more in ENCODED.fill([pk for pk in versions.tolist() if pk not in values]):
        values |= more
        report_progress(0, len(versions), f"Reading the melodies: {len(values):,} so far")
    return unpack_encoded(values[pk] for pk in versions.tolist())


@transaction.atomic
def _save(versions: np.ndarray, neighbours: Neighbours, rows: np.ndarray) -> None:
    for chunk in batches(rows):
        places = neighbours.melodies[chunk]
        named = Neighbours(np.where(places == ABSENT, ABSENT, versions[places]), neighbours.scores[chunk])
        store_lists(versions[chunk].tolist(), named)
