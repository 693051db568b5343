"""How far a rater is in each of their rounds."""

from typing import Any

from django.contrib.auth.models import User

from annotations.models import Round
from annotations.rating.layout import is_plain
from annotations.rating.saving import assignments_of, unfinished
from annotations.rounds.assignments import progress_by_round


def own_rounds(rater: User, *, only_unfinished: bool = False) -> list[dict[str, Any]]:
    """The open rounds first. `resume` is the assignment to go on with, if any is left."""
    resumed = unfinished(rater)
    resumed = resumed.order_by("comparison__round", *resumed.query.order_by).distinct("comparison__round")
    resume = dict(resumed.values_list("comparison__round", "pk"))
    mine = assignments_of(rater)
    if only_unfinished:
        mine = mine.filter(comparison__round__in=resume)
    counts = progress_by_round(mine)
    return [
        {"round": round_, "resume": resume.get(round_.pk), "plain": is_plain(round_), **counts[round_.pk]}
        for round_ in Round.objects.filter(pk__in=counts).order_by("-status", "pk")
    ]
