"""Storing every melody version's features, keeping them up to date, and loading them."""

from dataclasses import replace

import numpy as np
from django.db.models import QuerySet

from corpus.melodies.derived import PerVersion, music
from corpus.melodies.records import unarchived
from corpus.models import MelodyRecord, MelodyVersion
from groundwork.derived import stored
from groundwork.jobs import report_progress
from groundwork.tables.table import Table, batches
from similarity.features import arrays, batch, definitions
from similarity.features.discrimination import Histogram, histograms
from similarity.features.matrix import FeatureMatrix, compute_features, packed_features, unpack
from similarity.features.registry import all_features
from similarity.models import FeatureValues

AT_ONCE = 1000  # a collection of up to this many versions is brought up to date without a job

FEATURES = PerVersion(
    "features",
    version=1,
    follows=[definitions, arrays, batch, lambda: [one.name for one in all_features()]],
    table=FeatureValues,
    compute=packed_features,
    at_import=True,
)


def load_features(records: QuerySet[MelodyRecord]) -> FeatureMatrix:
    """The features of these melodies' current versions, in the query's order.

    Values that the background job has not reached yet are computed here, so none is ever out of date.
    """
    columns = ("pk", "current_id", "current__features__edition", "current__features__value")
    rows = list(records.values_list(*columns))
    fresh = FEATURES.computed(version for _, version, edition, _ in rows if edition != FEATURES.edition)
    values = unpack(fresh.get(version, packed) for _, version, _, packed in rows)
    return FeatureMatrix([row[0] for row in rows], values)


def features_table(records: QuerySet[MelodyRecord]) -> Table:
    """Of melodies that are in the order of their ids. The values are loaded as the rows are read."""
    parts = batches(records.values_list("pk", flat=True))
    matrices = (load_features(MelodyRecord.objects.filter(pk__in=part).order_by("pk")) for part in parts)
    return replace(compute_features([]).table(), rows=(row for matrix in matrices for row in matrix.rows()))


def collection_histograms() -> list[Histogram]:
    """Each feature's histogram over the collection, so that a page need load only the norms it shows."""
    features = {one.name: one for one in all_features()}
    return [
        Histogram(features[name], np.array(marks), np.array(counts, dtype=int), whole)
        for name, marks, counts, whole in histogram_counts()
    ]


@stored(
    "feature histograms",
    version=1,
    follows=[FEATURES],
    title="Bringing the features up to date",
    depends_on=music,
    ahead=True,
    is_quick=lambda: not MelodyVersion.objects.all()[AT_ONCE:].exists(),
    is_long=lambda: not FEATURES.current().exists(),
    frame="similarity/site_features/base.html",
)
def histogram_counts() -> list[tuple[str, list[float], list[int], bool]]:
    """This first stores the features that are missing or out of date."""
    outdated = MelodyVersion.objects.exclude(features__edition=FEATURES.edition).values_list("pk", flat=True)
    done = 0
    for values in FEATURES.fill(outdated):
        report_progress(done := done + len(values), len(outdated))
    counted = histograms(load_features(unarchived()))
    return [(one.feature.name, one.marks.tolist(), one.counts.tolist(), one.whole) for one in counted]
