"""How far the drafts and the open rounds have come."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from annotations.models import Assignment, Round, RoundLink
from annotations.participants.progress import Standing, standing
from annotations.rounds.assignments import progress_by_round


class UnderWay(NamedTuple):
    round: Round
    counts: dict[str, Any] | None  # of the raters who have an account
    link: RoundLink | None
    participants: Standing | None

    @property
    def is_rated(self) -> bool:
        """Whether there are ratings, and no more are to come."""
        if self.counts and self.counts["submitted"] < self.counts["total"]:
            return False
        if not (self.link and self.participants):
            return bool(self.counts)
        finished, at_work, _ = self.participants
        can_join = self.link.token and finished < self.link.cap
        return not (at_work or can_join) and bool(finished or self.counts)


def under_way(rounds: Sequence[Round]) -> list[UnderWay]:
    opened = [round_ for round_ in rounds if round_.status == Round.Status.OPEN]
    counts = progress_by_round(
        Assignment.objects.filter(comparison__round__in=opened, rater__participant=None)
    )
    links = {link.pk: link for link in RoundLink.objects.filter(round__in=opened)}
    standings = {pk: standing(link) for pk, link in links.items()}
    return [UnderWay(one, counts.get(one.pk), links.get(one.pk), standings.get(one.pk)) for one in rounds]
