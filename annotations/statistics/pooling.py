"""Several rounds in one table.

A comparison that was rated in two rounds gives two sets of items, but it is one piece of music. So rounds
that share comparisons are pooled only when asked, and an interval then takes such a comparison as one unit.
Rounds on different scales are never pooled.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from annotations.scale import Scale
from annotations.statistics.ratings import RATED, Integers, Ratings
from groundwork.wording import quoted, with_and

_MOST_NAMED = 10


def sampling_units(ratings: Ratings) -> Integers:
    """A number for each comparison, the same for those of two melodies in different rounds."""
    earlier: Counter[tuple[str, ...]] = Counter()  # a round may have the two melodies in several norms
    numbers: dict[tuple[str, str, int], int] = {}
    units = []
    for round_, _, reference, variant, *_, purpose, _ in ratings.comparisons:
        units.append(
            numbers.setdefault((reference, variant, earlier[round_, reference, variant]), len(numbers))
        )
        earlier[round_, reference, variant] += purpose == RATED
    return np.array(units, np.int64)


def repeated_comparisons(ratings: Ratings) -> int:
    """How many comparisons have ratings in more than one round."""
    return int((np.bincount(sampling_units(ratings)[_rated(ratings)]) > 1).sum())


def scale_within(ratings: Ratings, by: Sequence[str]) -> Scale | None:
    """None if the rounds differ in scale and `by` keeps them apart. Raises `ScaleError` if it does not."""
    return None if "round" in by and len(ratings.rounds_by_scale) > 1 else ratings.scale


def pooling_notes(ratings: Ratings, by: Sequence[str] = ()) -> list[str]:
    """For a table with a row for each combination of `by`: which rounds it pools, and whom it leaves out."""
    notes = []
    if "round" not in by and len(ratings.rated_rounds) > 1:
        notes.append(f"These figures pool the rounds {named(ratings.rated_rounds)}.")
        if repeated := repeated_comparisons(ratings):
            notes[0] += f" Comparisons rated in more than one of them ({repeated:,}) count once for each."
    raw = everyone_raw(ratings)
    (rounds, round_of), out = raw.names["round"], raw.left_out == 1
    of_rounds = round_of[raw.comparison[out]]
    for number in np.unique(of_rounds):
        raters = [raw.raters[rater] for rater in np.unique(raw.rater[out][of_rounds == number])]
        who = "1 rater is" if len(raters) == 1 else f"{len(raters):,} raters are"
        notes.append(f"{who} left out of the results of “{rounds[number]}”: {named(raters)}.")
    return notes


def everyone_raw(ratings: Ratings) -> Ratings:
    """Every row and, if one rater was picked out, the others' too."""
    return (ratings if ratings.with_others is None else ratings.with_others).raw


def why_not_pooled(ratings: Ratings) -> str:
    """Empty if pooling these ratings counts nothing twice."""
    if repeated := repeated_comparisons(ratings):
        shared = "a comparison" if repeated == 1 else f"{repeated:,} comparisons"
        rounds = named(ratings.rated_rounds)
        return f"The rounds {rounds} have {shared} in common, whose items would count more than once."
    return ""


def _rated(ratings: Ratings) -> Integers:
    return np.flatnonzero(np.bincount(ratings.items.comparison))


def named(names: Sequence[str]) -> str:
    more = [f"{len(names) - _MOST_NAMED:,} more"] if len(names) > _MOST_NAMED else []
    return with_and([*quoted(names[:_MOST_NAMED]), *more])
