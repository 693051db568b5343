"""Who rates what in a round, and how far they are."""

from collections.abc import Sequence
from random import Random
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, Max, Q, QuerySet

from annotations.models import Assignment, Comparison, Round
from annotations.rounds.dealing import deal, rated_pairs
from annotations.rounds.draft_state import Outdated
from annotations.rounds.handover import Handover, needed_among, of_raters
from annotations.rounds.locks import hold_round
from groundwork.effects import Effects
from groundwork.errors import Refused
from groundwork.roles import CURATOR, RATER, require
from groundwork.tables.table import Table


def active_raters() -> QuerySet[User]:
    return User.objects.filter(is_active=True, groups__name=RATER).order_by("username")


def assign_all(round_: Round) -> None:
    """Give each comparison to as many raters as the round asks for, evenly and in changing company."""
    raters = list(round_.raters.order_by("pk"))
    chance = Random(round_.name)
    shares: dict[User, list[Comparison]] = {rater: [] for rater in raters}
    for comparison in rated_pairs(round_).order_by("norm_name", "variant__record_id", "pk"):
        least_busy = sorted(raters, key=lambda rater: (len(shares[rater]), chance.random()))
        for rater in least_busy[: round_.raters_per_comparison]:
            shares[rater].append(comparison)
    deal(round_, shares)


@transaction.atomic
def change_raters(
    round_: Round,
    *,
    rater: User | None = None,
    leaving: User | None = None,
    dry_run: bool = False,
    seen: Sequence[str] = (),
    by: User,
) -> Effects:
    """Add, replace or remove a rater or, with neither, only pass on the work that has no rater.

    A newcomer rates everything or, with k of n raters, takes over work that others have not begun.
    `seen` has the sentences of the dry run that the curator was shown, and nothing else is carried out.
    """
    require(by, CURATOR)
    hold_round(round_, Round.Status.OPEN)
    able = set(active_raters().values_list("pk", flat=True))
    if leaving and not round_.raters.contains(leaving):
        raise Refused(f"{leaving} is not, or no longer, a rater in this round.")
    if rater and rater.pk not in able:
        raise Refused(f"{rater} is not an active rater.")
    if rater and rater == leaving:
        raise Refused(f"{rater} cannot be their own replacement.")
    if rater and not leaving and round_.raters.contains(rater):
        raise Refused(f"{rater} already rates in this round.")
    handover = Handover(round_, able, rater, leaving)
    effects = handover.effects()
    if seen and list(seen) != [effects.done, *effects.also]:
        raise Outdated("Nothing was changed: work has gone on since you were shown this. Look again.")
    if not dry_run:
        if rater:
            round_.raters.add(rater)
        if leaving:
            round_.raters.remove(leaving)
        taken = [work.pk for work in (*handover.taken, *handover.dropped)]
        Assignment.objects.filter(pk__in=taken).update(withdrawn=True)
        shares = {
            person: rated_pairs(round_).filter(pk__in=handover.given.get(person.pk, ())).order_by("pk")
            for person in User.objects.filter(pk__in=handover.dealt_to).order_by("pk")
        }
        deal(round_, shares)
    return effects


def in_round(round_: Round) -> QuerySet[Assignment]:
    return of_raters(round_).filter(withdrawn=False)


def open_work(person: User) -> list[tuple[Round, int]]:
    """The open rounds in which this person has comparisons still to submit, and how many."""
    left = person.assignments.filter(
        comparison__round__status=Round.Status.OPEN, withdrawn=False, submitted_at=None
    )
    counts = dict(left.values_list("comparison__round").annotate(Count("pk")))
    return [(round_, counts[round_.pk]) for round_ in Round.objects.filter(pk__in=counts)]


def progress(assignments: QuerySet[Assignment], *fields: str) -> QuerySet[Assignment, dict[str, Any]]:
    """Counts of work for each value of these fields. They give away no answer."""
    return (
        assignments.values(*fields)
        .annotate(
            total=Count("pk"),
            submitted=Count("submitted_at"),
            begun=Count("touched_at", filter=Q(submitted_at=None)),
            last_active=Max("touched_at"),
        )
        .order_by(*fields)
    )


def progress_by_round(assignments: QuerySet[Assignment]) -> dict[int, dict[str, Any]]:
    counts = progress(assignments.filter(withdrawn=False), "comparison__round")
    return {row["comparison__round"]: row for row in counts}


def rounds_with_progress(rounds: Sequence[Round]) -> list[tuple[Round, dict[str, Any] | None]]:
    counts = progress_by_round(Assignment.objects.filter(comparison__round__in=rounds))
    return [(round_, counts.get(round_.pk)) for round_ in rounds]


def progress_by_rater(round_: Round) -> list[dict[str, Any]]:
    """A row for each rater of the round, with or without work, and for each who left and still has some."""
    counts = {row["rater"]: row for row in progress(in_round(round_), "rater")}
    present = set(round_.raters.values_list("pk", flat=True))
    able = set(active_raters().values_list("pk", flat=True))
    return [
        {"total": 0, "submitted": 0, "begun": 0}
        | counts.get(person.pk, {})
        | {"rater": person, "has_left": person.pk not in present, "can_rate": person.pk in able}
        for person in User.objects.filter(pk__in={*counts, *present}).order_by("username")
    ]


def progress_table(round_: Round) -> Table:
    rows = [
        (row["rater"].username, row["total"], row["submitted"], row["begun"])
        for row in progress_by_rater(round_)
    ]
    return Table(("rater", "comparisons", "submitted", "begun"), rows, "Progress")


def raters_needed(round_: Round) -> int:
    return needed_among(round_, round_.raters.count())


def with_rater_counts(round_: Round) -> QuerySet[Any]:
    """The comparisons, each with how many `raters` it has and how many have `submitted` it.

    `participants` counts those of the round's link who have rated it.
    """
    first = Q(assignments__trial=1, assignments__rater__participant=None)
    return round_.comparisons.annotate(
        raters=Count("assignments", filter=first & Q(assignments__withdrawn=False)),
        submitted=Count("assignments__submitted_at", filter=first),
        participants=Count(
            "assignments__submitted_at",
            filter=Q(assignments__trial=1, assignments__rater__participant__isnull=False),
        ),
    )


def short_of_raters(round_: Round) -> QuerySet[Comparison]:
    return with_rater_counts(round_).filter(
        purpose=Comparison.Purpose.RATED, raters__lt=raters_needed(round_)
    )


def left_behind(round_: Round) -> QuerySet[Assignment]:
    """Work that its rater had submitted before leaving the round, and has made incomplete since."""
    return in_round(round_).filter(submitted_at=None).exclude(rater__in=round_.raters.all())
