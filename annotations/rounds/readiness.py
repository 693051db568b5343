"""What a draft's page says of its pairs. They take long to work out, so that of a large draft is kept."""

from collections.abc import Hashable
from typing import NamedTuple

from django.db.models import Max

from annotations.models import Comparison, PairSource, Round
from annotations.rounds import draft_state
from annotations.rounds.choices import choices_of, remarks
from annotations.rounds.wanted import Wanted
from corpus.melodies.listing import filter_state
from corpus.models import HistoryStep, MelodyRecord
from groundwork.derived import derived, heavy
from groundwork.sql import execute

LARGE = 150  # pairs
SLOW = 500
MOST_NAMED = 20


class Readiness(NamedTuple):
    pairs_stamp: str
    obstacles: list[str]
    remarks: list[str]
    proposed: list[str]  # the first few ids of the melodies whose lines are only proposed
    guessed: list[str]
    too_long: list[str]


def readiness_of(round_: Round) -> Readiness:
    """For showing. Whatever acts on a draft works its pairs out afresh."""
    return _kept(round_.pk) if is_large(round_.pk) else _work_out(round_)


def is_large(round_id: int) -> bool:
    return _has_pairs(round_id, LARGE)


def _has_pairs(round_id: int, number: int) -> bool:
    """Whether the draft has about so many, or will have once it follows its norms."""
    rows = Comparison.objects.filter(round=round_id), MelodyRecord.objects.filter(norm__rounds=round_id)
    return any(some.order_by()[:number].count() == number for some in rows)


def _work_out(round_: Round) -> Readiness:
    wanted = Wanted(round_)
    unfit = draft_state.with_proposed_lines, draft_state.with_guessed_barring, draft_state.with_too_many_lines
    return Readiness(
        draft_state.pairs_stamp(wanted),
        draft_state.obstacles_in_pairs(round_, wanted),
        remarks(wanted, choices_of(round_)),
        *(list(find(round_).values_list("pk", flat=True)[:MOST_NAMED]) for find in unfit),
    )


def _state(round_id: int) -> Hashable:
    """The collection, and the draft's rows except for the pairing of lines, which a review changes."""

    def digest(table: str, row: str = "t", key: str = "round_id") -> str:
        return f"(SELECT sum(hashtextextended(({row})::text, 0)) FROM {table} t WHERE {key} = %s)"

    compared = "id, norm_name, reference_id, variant_id, source_id, purpose, expected, showings"
    parts = [
        digest(Round._meta.db_table, key="id"),
        digest(Round.norms.through._meta.db_table),
        digest(PairSource._meta.db_table),
        digest(Comparison._meta.db_table, compared),
    ]
    own = execute(f"SELECT {', '.join(parts)}", [round_id] * len(parts))[0]
    return round_id, *own, *filter_state(), HistoryStep.objects.aggregate(latest=Max("pk"))["latest"]


@derived(_state)
def remarks_of(round_id: int) -> list[str]:
    """For a script, which cannot wait for a job to work out the rest."""
    round_ = Round.objects.get(pk=round_id)
    return remarks(Wanted(round_), choices_of(round_))


@heavy(
    "readiness of a draft",
    title="Checking the draft",
    state=_state,
    is_large=lambda _: True,
    is_slow=lambda round_id: _has_pairs(round_id, SLOW),
)
def _kept(round_id: int) -> Readiness:
    return _work_out(Round.objects.get(pk=round_id))
