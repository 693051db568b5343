"""A curator's steps that take long in a large round. There a job takes them, in one transaction."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import transaction

from annotations.models import Round
from annotations.rounds import assignments, drafts, stages
from annotations.rounds.readiness import is_large
from groundwork.effects import Effects
from groundwork.errors import Refused
from groundwork.jobs import background, enqueue, finish, latest_job
from groundwork.locks import take_turn
from groundwork.models import Job
from groundwork.roles import CURATOR, require

_ASKING = int.from_bytes(b"stp") << 32


def _confirm(round_: Round, **given: Any) -> Effects:
    return drafts.refresh_draft(round_, confirming_lines=True, **given)


def _change_raters(round_: Round, *, rater: int | None, leaving: int | None, **given: Any) -> Effects:
    joins, leaves = (User.objects.filter(pk=pk).first() if pk else None for pk in (rater, leaving))
    return assignments.change_raters(round_, rater=joins, leaving=leaves, **given)


STEPS: dict[str, tuple[str, Callable[..., Effects]]] = {
    "open": ("Opening “{}”", stages.open_round),
    "confirm": ("Confirming the melodies of “{}”", _confirm),
    "raters": ("Changing the raters of “{}”", _change_raters),
}


@transaction.atomic
def take_step(round_: Round, step: str, *, by: User, **given: Any) -> Effects | None:
    """None if it is left to a job, which refuses what the step would refuse when its turn comes."""
    require(by, CURATOR)
    title, operation = STEPS[step]
    if not is_large(round_.pk):
        return operation(round_, **given, by=by)
    take_turn(_ASKING + round_.pk)
    asked = [round_.pk, step, given, by.pk]
    if (job := latest_step(round_)) and not job.is_finished:
        if job.arguments != asked:
            raise Refused(f"{job} is still going on, so nothing more was done. Try again when it has ended.")
    else:
        enqueue(_take, *asked, key=str(round_.pk), title=title.format(round_), by=by)
    return None


def latest_step(round_: Round) -> Job | None:
    return latest_job(_take, key=str(round_.pk))


def outcome_of(job: Job, *, by: User) -> Effects | None:
    """Of a finished step, once, for the person who asked for it. Raises `Refused` if it failed."""
    if job.started_by_id != by.pk or not job.mark_as_seen():
        return None
    if job.error:
        raise Refused(f"{job} failed, and nothing was changed. {job.error}")
    return Effects(*job.result)


@background("take_step")
@transaction.atomic
def _take(round_id: int, step: str, given: dict[str, Any], curator_id: int) -> list[Any]:
    _, operation = STEPS[step]
    if not (round_ := Round.objects.filter(pk=round_id).first()):
        raise Refused("The draft has been deleted.")
    try:
        return finish(list(operation(round_, **given, by=User.objects.get(pk=curator_id))))
    except (PermissionDenied, Refused) as denial:
        raise Refused(str(denial)) from denial
