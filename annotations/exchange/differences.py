"""How one closed round differs from another."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import Count, QuerySet

from annotations.models import (
    Assignment,
    Comparison,
    Consensus,
    Description,
    Exclusion,
    ImportedNotes,
    Motif,
    Rating,
    Round,
)
from annotations.statistics.companions import LINK_NOTES
from annotations.statistics.filed_rounds import Showing
from groundwork.wording import some_of

_COMPARISON = (
    "norm_name",
    "reference__record",
    "reference__digest",
    "variant__record",
    "variant__digest",
    "purpose",
)
_OF_COMPARISON = tuple(f"comparison__{field}" for field in _COMPARISON)
_OF_ASSIGNMENT = tuple(f"assignment__{field}" for field in _OF_COMPARISON)
_ITEM = ("dimension", "reference_line", "variant_line")
_TWINS_TRIED = 10


def differences(old: Round, new: Round) -> list[str]:
    """As in "ratings: 2 changed, 1 added". Empty if the rounds hold the same."""
    found = [] if old.scheme == new.scheme else ["the dimensions that are rated"]
    found += ["the scale"] * (old.scale != new.scale)
    rest = [one.design._replace(scheme=new.scheme, scale=new.scale) for one in (old, new)]
    if rest[0] != rest[1] or (old.scale == new.scale and old.scale.labels != new.scale.labels):
        found.append("the labels, criteria, modes or presentation")
    if changed_raters := _raters(old, new, "no longer") + _raters(new, old, "now"):
        found.append(f"the raters: {some_of(changed_raters, 10)}")
    for what, rows, in_round, keys, values in _contents():
        before, after = (rows.filter(**{in_round: round_}) for round_ in (old, new))
        added, dropped = _only_in(after, before, keys), _only_in(before, after, keys)
        changed = _only_in(after, before, [*keys, *values]) - added
        counts = {"changed": changed, "added": added, "dropped": dropped}
        if any(counts.values()):
            found.append(f"{what}: {', '.join(f'{n:,} {how}' for how, n in counts.items() if n)}")
    return found


def twin_of(round_: Round) -> Round | None:
    """A recent round in the results with the very same ratings, whoever gave them."""
    own, fields = _ratings_of(round_), [*_OF_ASSIGNMENT, *_ITEM, "value"]
    others = Round.objects.counted().exclude(pk=round_.pk).annotate(size=Count("comparisons"))
    for other in others.filter(size=round_.comparisons.count(), size__gt=0).order_by("-pk")[:_TWINS_TRIED]:
        theirs = _ratings_of(other)
        if not _only_in(own, theirs, fields) and not _only_in(theirs, own, fields):
            return other
    return None


def _raters(round_: Round, other: Round, how: str) -> list[str]:
    """Those whom the other round lacks."""
    return [
        f"{how} “{rater}”" for rater in round_.raters.exclude(pk__in=other.raters.all()).order_by("username")
    ]


def _ratings_of(round_: Round) -> QuerySet[Rating]:
    return Rating.objects.disclosed().filter(assignment__comparison__round=round_)


def _contents() -> Iterator[tuple[str, QuerySet[Any], str, Sequence[str], Sequence[str]]]:
    """For each kind of row: the way to its round, the fields that say what it is about, and the others."""
    by_rater, work = (
        "assignment__comparison__round",
        (*_OF_ASSIGNMENT, "assignment__rater", "assignment__trial"),
    )
    handed_in = "assignment__handed_in"
    yield "ratings", Rating.objects.all(), by_rater, (*work, *_ITEM), ("value", "by_rule", handed_in)
    described = "version__record", "version__digest", "rater"
    yield "form letters and modes", Description.objects.all(), "round", described, ("form", "mode")
    comments = Assignment.objects.exclude(comment="")
    turn = *_OF_COMPARISON, "rater", "trial"
    yield "comments", comments, "comparison__round", turn, ("comment",)
    timed = Assignment.objects.exclude(**Showing()._asdict())
    yield "order, sides, times and plays", timed, "comparison__round", turn, Showing._fields
    yield "catch trials", Comparison.objects.exclude(expected=None), "round", _COMPARISON, ("expected",)
    yield "raters left out", Exclusion.objects.in_force(), "round", ("rater",), ("reason",)
    notes = "pairs_chosen", "questionnaire"
    yield "notes on pairs and participants", ImportedNotes.objects.all(), "round", notes, ()
    yield "linked motifs", Motif.objects.all(), by_rater, (*work, "name", *LINK_NOTES), ()
    settled = *_OF_COMPARISON, *_ITEM
    yield "consensus values", Consensus.objects.all(), "comparison__round", settled, ("value", "note")


def _only_in(these: QuerySet[Any], those: QuerySet[Any], fields: Sequence[str]) -> int:
    return these.values_list(*fields).difference(those.values_list(*fields)).count()
