"""Making a large round's results before anyone asks, whenever it closes, is imported or changes."""

from contextlib import suppress
from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from annotations.discussion.passages import Passages
from annotations.measures.scores import correlations_in, round_scores, scoring_of
from annotations.models import Round, RoundChange
from annotations.results import computed, sizes
from annotations.results.blocks import PAGES
from annotations.results.selection import Selection, closed_source
from annotations.scale import ScaleError
from annotations.statistics.tables import TABLES
from groundwork.jobs import background, enqueue, report_progress


def queue_results(round_: Round) -> None:
    if not round_.withdrawn and sizes.count_ratings(round_.pk, sizes.LARGE) == sizes.LARGE:
        enqueue(prepare_results, round_.pk, title=f"Preparing the results of “{round_}”", long=True)


@receiver(post_save, sender=RoundChange)
def _follow_change(instance: RoundChange, **signal: Any) -> None:
    queue_results(instance.round)


@background("prepare_results")
def prepare_results(round_id: int) -> None:
    """What each page opens on, and the tables of the API. The rest is made when it is asked for."""
    closed = closed_source()
    own, counted = Selection(closed.only([round_id])), Selection(closed.counted())
    steps: list[tuple[Any, ...]] = [
        *((computed.contents_of, selection) for selection in (own, counted)),
        *((computed.blocks_of, own, page) for page in PAGES),
        (computed.blocks_of, counted, "results-rounds"),
        (computed.items_of, own, "disputed", ""),
        (Passages.disputed, own),
        *((computed.result_table, own, name) for name in TABLES),
    ]
    for done, (compute, *arguments) in enumerate(steps):
        report_progress(done, len(steps))
        with suppress(ScaleError):
            compute(*arguments)
    round_ = Round.objects.get(pk=round_id)
    if not round_scores.is_current(round_):
        round_scores.refresh(round_)
    correlations_in(scoring_of(round_))
