"""Ranking every measure by how well it finds the site's own norms."""

import random
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.urls import reverse

import similarity.measures
from corpus.melodies.derived import sorting
from corpus.melodies.records import unarchived
from corpus.models import MelodyVersion
from groundwork.derived import derived, stored
from groundwork.errors import Refused
from groundwork.jobs import report_progress
from groundwork.models import Job
from groundwork.roles import CURATOR, RESEARCHER, require
from groundwork.tables.table import Table
from similarity.evaluation.metrics import METRICS
from similarity.evaluation.retrieval import mean_metrics, query_rows, truth_from_norms
from similarity.measures import MEASURES, Measure
from similarity.measures.scorer import Scores
from similarity.models import SavedHybrid
from similarity.search.index_rows import NEIGHBOURS
from similarity.site_measures.hybrids import site_measures

SAMPLE_SIZE = 1000
_MOST_IN_A_SHORT_JOB = 100
_SHOWN = [name for name in METRICS if name not in ("ap", "nrgb")]


class MeasureRanking(NamedTuple):
    metrics: dict[str, dict[str, float | None]]  # by measure
    queries: int
    melodies: int
    norms: int
    all_norms: int


@derived(sorting)
def classified_count() -> int:
    return unarchived().filter(norm__isnull=False).count()


def start_ranking(*, everything: bool = False, by: User) -> Job:
    """Unless `everything` is asked for, a large collection is ranked on a sample of its norms."""
    require(by, RESEARCHER, CURATOR)
    size = None if everything else SAMPLE_SIZE
    return measure_ranking.start(by=by, next_url=reverse("measures-ranking"), sample_size=size)


def standing_ranking(job: Job) -> MeasureRanking | None:
    """What the job found, without the hybrids that were deleted since, whatever now has their names."""
    if not (found := measure_ranking.latest()):
        return None
    ranked = SavedHybrid.objects.filter(created_at__lte=job.task.started_at).values_list("name", flat=True)
    names = {*MEASURES, *ranked}
    return found._replace(metrics={name: row for name, row in found.metrics.items() if name in names})


@stored(
    "measure ranking",
    version=2,
    follows=[similarity.measures, NEIGHBOURS],
    title="Ranking the measures",
    depends_on=sorting,
    is_long=lambda: classified_count() > _MOST_IN_A_SHORT_JOB,
)
def measure_ranking(sample_size: int | None = SAMPLE_SIZE) -> MeasureRanking:
    classified = unarchived().filter(norm__isnull=False).order_by("pk")
    members = defaultdict(list)
    for norm, version in classified.values_list("norm", "current"):
        members[norm].append(version)
    norm_of: dict[int, int] = {}
    for norm in random.Random(0).sample(list(members), len(members)):
        if sample_size is None or len(norm_of) < sample_size:
            norm_of |= dict.fromkeys(members[norm], norm)
    versions = list(MelodyVersion.objects.filter(pk__in=norm_of).order_by("record"))
    truth = truth_from_norms([norm_of[version.pk] for version in versions])
    norms = len(set(norm_of.values()))
    if norms < 2 or not truth:
        raise Refused("It takes at least two norms, and two melodies in one of them.")
    melodies, measures = [version.melody for version in versions], site_measures()

    def rows(place: int, measure: Measure) -> Iterator[tuple[int, Scores]]:
        for done, row in enumerate(query_rows(measure.prepare(melodies), truth), place * len(truth)):
            report_progress(done, len(measures) * len(truth), measure.name)
            yield row

    any_rhythm = any(melody.has_rhythm for melody in melodies)
    metrics = {
        measure.name: mean_metrics(
            rows(place, measure) if any_rhythm or not measure.needs_rhythm else (), truth
        )
        for place, measure in enumerate(measures.values())
    }
    return MeasureRanking(metrics, len(truth), len(melodies), norms, len(members))


def ranking_table(found: MeasureRanking) -> Table:
    """The best measure first."""
    rows: list[Any] = [(name, *(metrics[key] for key in _SHOWN)) for name, metrics in found.metrics.items()]
    sampled = f", drawn at random from {found.all_norms:,}" if found.norms < found.all_norms else ""
    stale = "The collection or the measures may have changed since this ranking was made."
    return Table(
        ["measure", *_SHOWN],
        sorted(rows, key=lambda row: -(row[1] or 0)),
        "The measures on this site's norms",
        [
            *([] if measure_ranking.is_current() else [stale]),
            f"{found.queries:,} queries among the {found.melodies:,} melodies of "
            f"{found.norms:,} norms{sampled}.",
            "; ".join(f"{key}: {METRICS[key]}" for key in _SHOWN)
            + ". With norms as the ground truth, MIREX's "
            "average precision equals map, and its normalised recall at group boundaries equals p@n.",
        ],
        headings={key: key.upper() for key in _SHOWN},
    )
