"""Opening and closing a round."""

from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, Q
from django.template.defaultfilters import pluralize
from django.utils import timezone

from annotations.models import Round, RoundLink
from annotations.participants.progress import count_at_work
from annotations.recordings.choosing import freeze_recordings, obstacles_in_recordings
from annotations.results.ahead import queue_results
from annotations.rounds import assignments, draft_state, drafts
from annotations.rounds.draft_state import Outdated
from annotations.rounds.handover import shortage
from annotations.rounds.locks import hold_round
from annotations.rounds.proposing import engrave_comparisons
from annotations.rounds.wanted import Wanted
from corpus.notation.melody import MAX_LINES
from groundwork.effects import Effects
from groundwork.errors import Refused
from groundwork.jobs import enqueue, report_progress
from groundwork.roles import CURATOR, RATER, require
from groundwork.tables.ordering import id_order
from groundwork.wording import how_many, some_of


def obstacles(round_: Round, in_pairs: list[str] | None = None) -> list[str]:
    """Why a draft cannot open yet. `in_pairs` are those of its `Readiness`, if that is at hand."""
    if in_pairs is None:
        in_pairs = draft_state.obstacles_in_pairs(round_, Wanted(round_))
    found = in_pairs + obstacles_in_recordings(round_)
    unable = round_.raters.exclude(is_active=True, groups__name=RATER).values_list("username", flat=True)
    if names := list(unable):
        found.append(f"No longer an active rater: {', '.join(names)}.")
    if round_.raters.count() < (needed := assignments.raters_needed(round_)):
        otherwise = "" if round_.raters.exists() else " Or invite participants by link."
        found.append(f"The round needs at least {needed} rater{pluralize(needed)}.{otherwise}")
    return found


@transaction.atomic
def open_round(round_: Round, *, seen: str | None = None, by: User) -> Effects:
    """Freeze the comparisons, and hand them to the raters. `seen` is a `draft_stamp`."""
    report_progress(0, 0, "Checking the draft")
    drafts.hold_draft(round_, seen, by)
    if found := obstacles(round_):
        raise Refused(" ".join(found))
    also = freeze_recordings(round_)
    if guessed := list(draft_state.with_guessed_barring(round_).values_list("pk", flat=True)):
        also.append(f"Raters see the guessed barring of {some_of(guessed, 10)}.")
    assignments.assign_all(round_)
    round_.status, round_.opened_at = Round.Status.OPEN, timezone.now()
    round_.save()
    enqueue(engrave_comparisons, round_.pk, title="Engraving the comparisons", by=by, long=True)
    if idle := [row["rater"] for row in assignments.progress_by_rater(round_) if not row["total"]]:
        also.append(f"There is too little work for everyone, and none for {some_of(idle, 10)}.")
    if unused := round_.norms.exclude(name__in=round_.comparisons.values("norm_name")):
        also.append(f"There is no variant to compare in {some_of(unused, 10)}.")
    who = [
        *(["Its raters find it when they sign in."] if round_.raters.exists() else []),
        *(
            ["Participants can join by its link."]
            if RoundLink.objects.filter(round=round_).exclude(token="")
            else []
        ),
    ]
    return Effects(" ".join(["The round is open.", *who]), also)


def too_long_to_rate(round_: Round) -> list[str]:
    """The melodies past the limit in a round that release 0.1.0 opened."""
    found: set[str] = set()
    for side in "reference", "variant":
        past = round_.comparisons.filter(**{f"{side}__line_count__gt": MAX_LINES})
        found.update(past.values_list(f"{side}__record", flat=True))
    return sorted(found, key=id_order)


class Unfinished(NamedTuple):
    """What closing would leave undone."""

    unsubmitted: int  # assignments
    incomplete_again: int  # of those, the ones that had been submitted
    short: int  # comparisons with too few raters
    raters_needed: int
    at_work: int = 0  # participants

    @property
    def sentences(self) -> list[str]:
        said = []
        if number := self.unsubmitted:
            said.append(
                f"{how_many(number, 'comparison')} {pluralize(number, 'is,are')} not submitted, "
                "in all raters’ lists together. Only submitted work counts in the tables."
            )
        if number := self.incomplete_again:
            said.append(
                f"{number:,} of them had been submitted, but {pluralize(number, 'is,are')} now incomplete."
            )
        if self.short:
            said.append(shortage(self.short, self.raters_needed))
        if number := self.at_work:
            said.append(
                f"{how_many(number, 'participant')} {pluralize(number, 'is,are')} still at work. "
                "Closing cuts them off, without the completion code."
            )
        return said


def unfinished(round_: Round) -> Unfinished:
    left = assignments.in_round(round_).filter(submitted_at=None)
    return Unfinished(
        **left.aggregate(unsubmitted=Count("pk"), incomplete_again=Count("pk", filter=Q(handed_in=True))),
        short=assignments.short_of_raters(round_).count(),
        raters_needed=assignments.raters_needed(round_),
        at_work=count_at_work(round_),
    )


@transaction.atomic
def close_round(round_: Round, *, seen: Unfinished | None = None, by: User) -> Effects:
    """Final. It waits for answers that are being saved, and those that come later are refused.

    `seen` is the `Unfinished` that the curator was shown. The round stays open if matters are now worse.
    """
    require(by, CURATOR)
    hold_round(round_, Round.Status.OPEN)
    now = unfinished(round_)
    if seen and (
        now.raters_needed != seen.raters_needed or any(a > b for a, b in zip(now, seen, strict=True))
    ):
        raise Outdated(
            "The round is still open: its raters have changed, or more is unfinished than you were shown. "
            "Look again before you close it."
        )
    round_.status, round_.closed_at = Round.Status.CLOSED, timezone.now()
    round_.save()
    queue_results(round_)
    also = now._replace(at_work=0).sentences
    if now.at_work:
        also.append(f"This has cut off {how_many(now.at_work, 'participant')}, without the completion code.")
    return Effects("The round is closed, and its results can be read.", also)
