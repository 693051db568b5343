"""A rater names a melody's mode once in a round, so a change reaches their other comparisons of it."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from django.db.models import Exists, OuterRef, Q

from annotations.models import Assignment, Description, Rating
from annotations.rating.hidden_sheet import sheet_of
from annotations.rating.layout import name_of
from annotations.rating.sheet import Sheet
from groundwork.wording import some_of

NAMES_SHOWN = 5


def follow_modes(edited: Assignment, versions: Collection[int]) -> list[str]:
    """Apply the mode rule in the rater's other comparisons of these versions, and say what that changed."""
    round_ = edited.comparison.round
    if "mode" not in round_.scheme.dimensions:
        return []
    named = Description.objects.filter(round=round_, rater=edited.rater_id).exclude(mode="").values("version")
    others = Assignment.objects.filter(
        Q(comparison__reference__in=versions) | Q(comparison__variant__in=versions),
        Q(comparison__reference__in=named, comparison__variant__in=named)
        | Exists(Rating.objects.filter(assignment=OuterRef("pk"), by_rule=True)),
        comparison__round=round_,
        rater=edited.rater_id,
    ).select_related("comparison__round", "comparison__reference", "comparison__variant")
    melodies = defaultdict(list)
    for assignment in others.exclude(pk=edited.pk).order_by("position", "pk"):
        for sentence in _follow(sheet_of(assignment)):
            melodies[sentence].append(name_of(assignment))
    return [sentence.format(some_of(names, NAMES_SHOWN)) for sentence, names in melodies.items()]


def _follow(sheet: Sheet) -> Iterator[str]:
    """Save the sheet, and give a sentence for each kind of change, with `{}` for the variants' names."""
    before, counted = dict(sheet.ratings), sheet.assignment.submitted_at
    sheet.save()
    if sheet.assignment.withdrawn:
        return
    value = sheet.value_by_mode_rule
    if sheet.ratings != before:
        yield "The filled-in value for mode is " + (f"now {value} in {{}}." if value else "gone from {}.")
    given = {sheet.ratings.get(item) for item in sheet.items if item.dimension == "mode"}
    if value and given & set(sheet.scale.points) - {value}:
        yield "Your own value for mode stays in {}, although the modes now give another."
    if counted and not sheet.assignment.submitted_at:
        yield "Submitted, but not counted until mode is named or rated: {}."
    elif sheet.assignment.submitted_at and not counted:
        yield "Complete, and counted again: {}."
