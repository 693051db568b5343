"""Leaving raters out of a closed round's results. It is recorded, can be taken back, and deletes nothing."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models.functions import Now

from annotations.models import Assignment, Exclusion, Round, RoundChange
from annotations.rounds.closed_rounds import hold_standing
from annotations.statistics.pooling import named
from groundwork.effects import Effects
from groundwork.errors import Refused
from groundwork.wording import how_many

LONGEST_REASON = 2000
_MADE_BEFORE = "Files and archives that were made before stay as they are."


@transaction.atomic
def leave_raters_out(round_: Round, names: Collection[str], reason: str, *, by: User) -> Effects:
    hold_standing(round_, by)
    raters, reason = _raters(round_, names), " ".join(reason.split())
    if not reason or len(reason) > LONGEST_REASON:
        raise Refused(
            f"Say why, in at most {LONGEST_REASON:,} characters. The reason is kept with the round."
        )
    out = set(Exclusion.objects.in_force().filter(round=round_).values_list("rater", flat=True))
    new, already = ([rater for rater in raters if (rater.pk in out) == was] for was in (False, True))
    kept = [f"{_are(already)} left out already, and the earlier reason was kept."] if already else []
    if not new:
        return Effects(kept[0])
    submitted = Assignment.objects.filter(comparison__round=round_).exclude(submitted_at=None)
    if not submitted.exclude(rater__in=[*out, *(rater.pk for rater in new)]).exists():
        raise Refused("That would leave no rater's work in the results. Set the round aside instead.")
    Exclusion.objects.bulk_create(Exclusion(round=round_, rater=rater, reason=reason, by=by) for rater in new)
    RoundChange.objects.create(
        round=round_, what=f"Left {how_many(len(new), 'rater')} out of the results", by=by
    )
    marked = "The ratings are kept, and the ratings file marks them in its column left_out."
    return Effects(f"{_are(new)} left out of the results of “{round_}”.", [*kept, f"{marked} {_MADE_BEFORE}"])


@transaction.atomic
def bring_raters_back(round_: Round, names: Collection[str], *, by: User) -> Effects:
    hold_standing(round_, by)
    raters = _raters(round_, names)
    standing = Exclusion.objects.in_force().filter(round=round_, rater__in=raters)
    out = set(standing.values_list("rater", flat=True))
    back, others = ([rater for rater in raters if (rater.pk in out) == was] for was in (True, False))
    counting = [f"{_are(others)} in the results already."] if others else []
    if not back:
        return Effects(counting[0])
    standing.update(taken_back_at=Now(), taken_back_by=by)
    RoundChange.objects.create(
        round=round_, what=f"Brought {how_many(len(back), 'rater')} back into the results", by=by
    )
    return Effects(f"{_are(back)} back in the results of “{round_}”.", [*counting, _MADE_BEFORE])


def _raters(round_: Round, names: Collection[str]) -> list[User]:
    if not names:
        raise Refused("Choose one or more raters.")
    took_part = Assignment.objects.filter(comparison__round=round_).values("rater")
    raters = list(User.objects.filter(pk__in=took_part, username__in=names).order_by("username"))
    if unknown := set(names) - {rater.username for rater in raters}:
        raise Refused(f"“{round_}” has no rater “{min(unknown)}”. They may have been renamed, or withdrawn.")
    return raters


def _are(raters: list[User]) -> str:
    return f"{named([rater.username for rater in raters])} {'is' if len(raters) == 1 else 'are'}"
