"""The measures' scores for closed rounds. A job computes and stores them; pages only read them."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar

import numpy as np

import similarity.measures
from annotations.models import Comparison, Rating, Round
from annotations.results import sizes
from annotations.results.selection import RoundSelection, Selection, closed_source
from annotations.statistics.correlations import Correlations, correlation_table, correlations
from annotations.statistics.ratings import RATED
from annotations.statistics.scored import Scored, passage_key
from annotations.statistics.scoring import score_passages
from corpus.models import MelodyVersion
from groundwork.derived import derived, heavy, stored
from groundwork.derived.heavy import Heavy
from groundwork.errors import Refused
from groundwork.jobs import report_progress
from groundwork.tables.table import Table
from similarity.measures import MEASURES
from similarity.measures.hybrid import Hybrid
from similarity.search.index_rows import NEIGHBOURS
from similarity.site_measures.hybrids import saved_hybrids

Value = TypeVar("Value")
Passage = tuple[int, int, int]  # a comparison's key, a reference line and a variant line; 0 is the whole


class RoundScores(NamedTuple):
    passages: bytes  # their keys in order, as 64-bit integers
    scores: dict[str, bytes]  # by measure, a 64-bit real for each passage


class Scoring(NamedTuple):
    """A closed round as it is now, and the hybrids that are saved."""

    source: RoundSelection
    round: Round
    hybrids: tuple[Hybrid, ...]

    @property
    def scored(self) -> Scored:
        """Raises `Waiting` until the round is scored."""
        return _load(self)


def scoring_of(round_: Round) -> Scoring:
    return Scoring(closed_source().only([round_.pk]), round_, saved_hybrids())


def scored_round(round_: Round) -> Scored:
    return scoring_of(round_).scored


def made_of_scores(
    name: str, *, title: str, slow_from: int, keep: int = 8
) -> Callable[[Callable[..., Value]], Heavy[Value]]:
    """Declare what is computed from a `Scoring`, which is the first argument. `slow_from` counts ratings."""

    def state(scoring: Scoring, *others: Hashable) -> Hashable:
        return scoring.source.with_own_raters(), scoring.hybrids, round_scores.edition, others

    def is_slow(scoring: Scoring, *_: Hashable) -> bool:
        # Without scores, computing it raises `Waiting` at once, so the page waits for those first.
        return scoring.source.size >= slow_from and round_scores.is_current(scoring.round)

    return heavy(
        name,
        title=title,
        state=state,
        is_large=lambda scoring, *_: scoring.source.size >= sizes.LARGE,
        is_slow=is_slow,
        refusals=(Refused,),
        keep=keep,
    )


@made_of_scores("correlations", title="Correlating the measures with the ratings", slow_from=2 * sizes.LARGE)
def correlations_in(scoring: Scoring) -> tuple[Correlations, Table]:
    found = correlations(scoring.scored)
    return found, correlation_table(found, scoring.scored.ratings)


@stored(
    "round scores",
    version=2,
    follows=[similarity.measures, NEIGHBOURS, lambda: list(MEASURES)],
    title="Scoring {}",
    of=Round.objects.ended(),
    ahead=True,
    frame="annotations/measures/base.html",
)
def round_scores(round_: Round) -> RoundScores:
    """Whole melodies, and each pair of lines that was proposed or rated, of the pairs that count."""
    comparisons = Comparison.objects.filter(
        round=round_, round__status=Round.Status.CLOSED, purpose=RATED
    ).in_bulk()
    rated = Rating.objects.disclosed().filter(
        assignment__comparison__round=round_,
        assignment__comparison__purpose=RATED,
        reference_line__isnull=False,
    )
    found: set[Any] = set(
        rated.values_list("assignment__comparison", "reference_line", "variant_line").distinct()
    )
    for pk, comparison in comparisons.items():
        found |= {(pk, 0, 0), *((pk, line, own) for own, line in enumerate(comparison.pairing, 1) if line)}
    passages: list[Passage] = sorted(found, key=lambda passage: passage_key(*passage))
    sides = [((comparisons[pk].reference_id, a), (comparisons[pk].variant_id, b)) for pk, a, b in passages]
    versions = MelodyVersion.objects.in_bulk({pk for pair in sides for pk, _ in pair})
    melodies = {pk: version.melody for pk, version in versions.items()}
    scores = score_passages(sides, melodies, progress=report_progress)
    keys = np.array([passage_key(*passage) for passage in passages], "<i8")
    return RoundScores(keys.tobytes(), {name: row.astype("<f8").tobytes() for name, row in scores.items()})


@derived(keep=4)
def _load(scoring: Scoring) -> Scored:
    source, round_, hybrids = scoring
    passages, rows = round_scores(round_)
    scores = {name: np.frombuffer(row, "<f8") for name, row in rows.items()}
    combined: dict[str, Any] = {hybrid.name: hybrid.formula.combine(scores) for hybrid in hybrids}
    return Scored(Selection(source).ratings, np.frombuffer(passages, "<i8"), scores | combined)
