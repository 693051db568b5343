"""Opening and closing a round."""

from django.contrib.auth.models import User
from django.db import transaction
from django.template.defaultfilters import pluralize
from django.utils import timezone

from annotations.domain import drafts
from annotations.domain.assignments import assign_all, lock
from annotations.models import Round
from corpus.errors import Refused
from corpus.jobs import enqueue
from corpus.roles import CURATOR, RATER, require


def obstacles(round_: Round) -> list[str]:
    """Why a draft cannot open yet."""
    found = []
    if names := list(drafts.without_reference(round_.pk).values_list("name", flat=True)):
        more = f" and {len(names) - 3} more" if len(names) > 3 else ""
        found.append(f"Choose a reference melody for {', '.join(names[:3])}{more}.")
    if not drafts.is_up_to_date(round_):
        found.append(
            "The comparisons do not match the norms as they are now. Update them, and look them over."
        )
    elif not round_.comparisons.exists():
        found.append("There is nothing to compare. Choose a norm with a reference and at least one variant.")
    if proposed := drafts.with_proposed_lines(round_).count():
        found.append(
            f"The lines of {proposed} melod{pluralize(proposed, 'y,ies')} are only proposed. Confirm them."
        )
    unable = round_.raters.exclude(is_active=True, groups__name=RATER).values_list("username", flat=True)
    if names := list(unable):
        found.append(f"No longer an active rater: {', '.join(names)}.")
    if round_.raters.count() < (needed := round_.raters_per_comparison or 1):
        found.append(f"The round needs at least {needed} rater{pluralize(needed)}.")
    return found


@transaction.atomic
def open_round(round_: Round, *, by: User) -> None:
    """Freeze the comparisons, and hand them to the raters."""
    require(by, CURATOR)
    lock(round_, Round.Status.DRAFT)
    if found := obstacles(round_):
        raise Refused(" ".join(found))
    assign_all(round_)
    round_.status, round_.opened_at = Round.Status.OPEN, timezone.now()
    round_.save()
    enqueue(drafts.engrave_comparisons, round_.pk, title="Engraving the comparisons", by=by, long=True)


@transaction.atomic
def close_round(round_: Round, *, by: User) -> None:
    """Final. It waits for answers that are being saved, and those that come later are refused."""
    require(by, CURATOR)
    lock(round_, Round.Status.OPEN)
    round_.status, round_.closed_at = Round.Status.CLOSED, timezone.now()
    round_.save()
