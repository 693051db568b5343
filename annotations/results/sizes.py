"""How large closed rounds are, which decides whether their results are stored, and made by a job."""

from typing import NamedTuple

from annotations.models import Assignment, Rating

LARGE = 5_000  # ratings, from which what is made of them is stored
SLOW_TO_FETCH = 20_000
SLOW = 60_000  # from which a table takes longer than a page may


class Outline(NamedTuple):
    ratings: int  # counted no further than `SLOW`
    raters: frozenset[int]


def count_ratings(round_id: int, most: int) -> int:
    return Rating.objects.filter(assignment__comparison__round=round_id)[:most].count()


def outline_of(round_id: int) -> Outline:
    work = Assignment.objects.filter(comparison__round=round_id).order_by()
    return Outline(count_ratings(round_id, SLOW), frozenset(work.values_list("rater", flat=True).distinct()))
