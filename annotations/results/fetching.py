"""Reading the ratings of closed rounds from the database into `Ratings`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from django.contrib.postgres.aggregates import StringAgg
from django.db.models import Case, F, IntegerField, QuerySet, TextField, Value, When
from django.db.models.expressions import Combinable
from django.db.models.functions import Cast, Coalesce

from annotations.models import Assignment, Comparison, Exclusion, Rating, Round
from annotations.scheme import NOT_APPLICABLE
from annotations.statistics.ratings import Compared, Ratings, dimensions_with


def fetch_rounds(round_ids: Iterable[int], people: Mapping[int, str]) -> Ratings:
    """A round that is not closed gives nothing. `people` has the names of the raters, by their keys."""
    rounds = {round_.pk: round_ for round_ in Round.objects.ended().filter(pk__in=round_ids)}
    dimensions = dimensions_with(name for one in rounds.values() for name in (*one.per_line, *one.whole))
    fields = "norm_name", "reference__record", "variant__record", "reference__digest", "variant__digest", "pk"
    in_rounds = Comparison.objects.filter(round__in=rounds).order_by("round", "pk")
    comparisons = [
        Compared._make([rounds[round_id].name, *rest, expected and tuple(expected)])
        for round_id, *rest, expected in in_rounds.values_list("round", *fields, "purpose", "expected")
    ]
    answers = _answers(
        Rating.objects.disclosed().filter(assignment__comparison__round__in=rounds), dimensions
    )
    work = _columns(
        Assignment.objects.filter(comparison__round__in=rounds),
        **{name: F(name) for name in ("id", "comparison", "rater", "trial", "position")},
        **{name: F(name) for name in ("reference_plays", "variant_plays")},
        submitted=Case(When(submitted_at=None, then=0), default=1),
        swapped=Cast("swapped", IntegerField()),
        seconds=Coalesce("seconds", Value(np.nan)),
        round=F("comparison__round"),
    )
    out = Exclusion.objects.in_force().filter(round__in=rounds).values_list("round", "rater")
    keys = [round_id << 32 | rater_id for round_id, rater_id in out]
    work["left_out"] = np.isin(work.pop("round") << 32 | work["rater"], keys).astype(np.int64)
    rater_ids, work["rater"] = np.unique(work["rater"], return_inverse=True)
    work["comparison"] = _places(np.array([c.pk for c in comparisons], np.int64), work["comparison"])
    of_work = _places(work.pop("id"), answers.pop("assignment"))
    ratings = Ratings(
        comparisons,
        [people[pk] for pk in rater_ids.tolist()],
        dimensions,
        {round_.name: round_.scale for round_ in rounds.values()},
        **answers,
        **{name: column[of_work] for name, column in work.items()},
    )
    return ratings.ordered()[0].for_results()


def _answers(ratings: QuerySet[Rating], dimensions: Sequence[str]) -> dict[str, Any]:
    """Few answers differ, so each comes once, with the assignments in which it was given."""
    kinds = ratings.values_list("dimension", "variant_line", "reference_line", "value", "by_rule")
    rows = list(kinds.annotate(given_in=_listed(F("assignment"))))
    times = np.array([given_in.count(" ") + 1 for *_, given_in in rows], np.int64)
    whole_numbers = [
        (
            2 * dimensions.index(dimension) + bool(variant_line),
            variant_line or 0,
            reference_line or 0,
            by_rule,
        )
        for dimension, variant_line, reference_line, _, by_rule, _ in rows
    ]
    columns = np.array(whole_numbers, np.int64).reshape(-1, 4).T.repeat(times, axis=1)
    values = [np.nan if value == NOT_APPLICABLE else float(value) for *_, value, _, _ in rows]
    return dict(zip(("scope", "variant_line", "reference_line", "by_rule"), columns, strict=True)) | {
        "value": np.repeat(values, times),
        "assignment": np.fromstring(" ".join(given_in for *_, given_in in rows), np.int64, sep=" "),
    }


def _listed(column: Combinable) -> StringAgg:
    """One text of numbers, since Python objects for the rows would double the time."""
    return StringAgg(Cast(column, TextField()), " ")


def _columns(rows: QuerySet[Any], **columns: Any) -> dict[str, Any]:
    texts = rows.aggregate(**{f"all_{name}": _listed(column) for name, column in columns.items()})
    return {
        name: np.fromstring(texts[f"all_{name}"] or "", float if name == "seconds" else np.int64, sep=" ")
        for name in columns
    }


def _places(keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    by_key = np.argsort(keys)
    return by_key[np.searchsorted(keys[by_key], wanted)]
