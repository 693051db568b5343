"""How well a norm holds together: its most typical melody, members that fit badly, outsiders that fit well.

Typical means the highest mean `align` score with the other members. Fit is the confidence of `suggest_norms`,
which never looks at a melody's own norm. A job works these out, again whenever melodies have been sorted.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from corpus.melodies.derived import sorting
from corpus.melodies.records import unarchived
from corpus.models import MelodyRecord, Norm
from groundwork.charts.heat import heat_map
from groundwork.derived import stored
from groundwork.jobs import report_progress
from groundwork.tables.table import Table
from similarity.sampling import evenly
from similarity.search.index import search_index
from similarity.sorting.queue_order import BATCH

if TYPE_CHECKING:
    from similarity.search.relatives import Suggestions

FITS = 0.5  # the confidence from which a melody more likely belongs to a norm than not
MOST_COMPARED = 1000
MOST_ON_THE_MAP = 48
MOST_OUTSIDERS = 200


class Member(NamedTuple):
    melody: str
    typicality: float | None
    confidence: float
    rival: int | None  # the likeliest other norm
    rival_confidence: float | None


class NormFit(NamedTuple):
    members: list[Member]  # the most typical first
    outsiders: dict[str, float]  # with their confidence, the surest first
    map: str


def members_of(norm_id: int) -> list[MelodyRecord]:
    return list(unarchived().filter(norm=norm_id).order_by("pk"))


def most_typical(members: Sequence[MelodyRecord]) -> MelodyRecord:
    return max(zip(members, _typicality(members), strict=True), key=lambda pair: pair[1] or 0)[0]


def _typicality(members: Sequence[MelodyRecord]) -> list[float | None]:
    from similarity.sorting.likeness import likeness

    if len(members) == 1:
        return [None]
    versions = [member.current_id for member in members]
    sample = evenly(len(members), MOST_COMPARED)
    scores = likeness(versions, [versions[place] for place in sample])
    scores[sample, range(len(sample))] = 0
    compared = set(sample.tolist())
    return [float(row.sum() / (len(compared) - (place in compared))) for place, row in enumerate(scores)]


@stored(
    "norm fit",
    version=2,
    follows=[search_index],
    title="Comparing the melodies of “{}”",
    of=Norm.objects.all(),
    depends_on=lambda norm: (sorting(), search_index.is_current()),
    frame="similarity/sorting/fit_frame.html",
)
def fit_of(norm: Norm) -> NormFit:
    from similarity.search.relatives import relatives_of, suggest_norms

    members = members_of(norm.pk)
    if not members:
        return NormFit([], {}, "")
    typicality = _typicality(members)
    rows: list[Member] = []
    near: dict[MelodyRecord, float] = {}
    for first in range(0, len(members), BATCH):
        report_progress(first, len(members), "Looking at each melody's relatives")
        batch = members[first : first + BATCH]
        for place, suggestions in enumerate(suggest_norms(batch, limit=10), first):
            rows.append(Member(members[place].pk, typicality[place], *_judge(suggestions, norm.pk)))
        for relatives in relatives_of(batch, limit=min(len(members) + 10, 100)):
            for record, score in relatives:
                if record.norm_id != norm.pk:
                    near[record] = max(score, near.get(record, 0))
    candidates = sorted(near, key=lambda record: -near[record])[: min(len(members) + 40, MOST_OUTSIDERS)]
    outsiders = [
        (record.pk, confidence)
        for record, suggestions in zip(candidates, suggest_norms(candidates, limit=1), strict=True)
        if (confidence := _judge(suggestions, norm.pk)[0]) >= FITS
    ]
    return NormFit(
        sorted(rows, key=lambda member: -(member.typicality or 0)),
        dict(sorted(outsiders, key=lambda row: -row[1])),
        _draw_map(members) if len(members) > 1 else "",
    )


def _judge(suggestions: "Suggestions", norm_id: int) -> tuple[float, int | None, float | None]:
    """The confidence in this norm, and the likeliest other norm with its confidence."""
    own = sum(one.confidence for one in suggestions.norms if one.norm.pk == norm_id)
    rival = next((one for one in suggestions.norms if one.norm.pk != norm_id), None)
    return (own, rival.norm.pk, rival.confidence) if rival and rival.confidence >= 0.01 else (own, None, None)


def likeness_table(members: Sequence[MelodyRecord]) -> Table:
    """Every member against every other, in clustered order."""
    from similarity.sorting.likeness import clustered_order, likeness

    members = [members[place] for place in evenly(len(members), MOST_COMPARED)]
    versions = [member.current_id for member in members]
    scores = likeness(versions, versions)
    order = clustered_order(scores)
    ids = [members[place].pk for place in order]
    rows = scores[order][:, order].astype(float).round(4).tolist()
    return Table(["melody", *ids], [[melody, *row] for melody, row in zip(ids, rows, strict=True)])


def _draw_map(members: Sequence[MelodyRecord]) -> str:
    rows: list[Any] = list(likeness_table(members).rows)
    shown = evenly(len(rows), MOST_ON_THE_MAP)
    ids = [rows[place][0] for place in shown]
    values = [[rows[row][1 + column] for column in shown] for row in shown]
    return heat_map("Each melody against each, by align", ids, ids, values)
