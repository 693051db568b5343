"""The cards of a discussion page: a passage in notation, with everyone's values and its form fields."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from django.core.exceptions import BadRequest
from django.http import QueryDict

from annotations.discussion.consensus import choices
from annotations.discussion.pages.spread import Spread, of_lines, of_values
from annotations.discussion.passages import Passage
from annotations.models import Assignment, Comparison, Consensus, Motif
from annotations.models.consensus import PAIRING
from annotations.rating.answers import NO_COUNTERPART, Item
from annotations.scale import Scale
from annotations.statistics.values import tone_of
from corpus.melodies.engraving import EngravedLine, staves_or_blanks

MOST_COLUMNS = 8  # of raters
COMMENTS_SHOWN = 8


class FormRow(NamedTuple):
    """One row of the form. `seen` is the value and note that were recorded when it was shown."""

    comparison: int
    item: Item
    value: str
    note: str
    seen: tuple[str, ...]

    @property
    def name(self) -> str:
        dimension, reference_line, variant_line = self.item
        return f"{self.comparison}-{dimension}-{reference_line or 0}-{variant_line or 0}"

    @property
    def is_changed(self) -> bool:
        return (self.value, self.note) != self.seen

    @classmethod
    def posted(cls, form: QueryDict, name: str) -> Self:
        try:
            comparison, rest = name.split("-", 1)
            dimension, *lines = rest.rsplit("-", 2)
            reference_line, variant_line = (int(line) or None for line in lines)
            about = int(comparison), Item(dimension, reference_line, variant_line)
        except ValueError as error:
            raise BadRequest("The form does not say which lines it is about.") from error
        value, note, *seen = (
            form.get(f"{name}-{part}", "") for part in ("value", "note", "seen", "seen-note")
        )
        return cls(*about, value, note, tuple(seen))


class CardRow(NamedTuple):
    given: list[str | None]  # by each of the card's raters
    tones: Mapping[str, str]  # which colour each value has, the consensus too
    spread: Spread | None  # in place of those, where they are too many
    consensus: Consensus | None
    choices: dict[str, str]
    entry: FormRow

    @property
    def badges(self) -> list[tuple[str | None, str]]:
        return [(value, self.tones.get(value or "", "")) for value in self.given]

    @property
    def settled_tone(self) -> str:
        return self.tones.get(self.entry.seen[0], "")


def cards_of(passages: list[Passage], refused: list[FormRow], scale: Scale) -> list[dict[str, Any]]:
    """A row that was refused shows what was typed in it."""
    ids = [passage.items[0].compared.pk for passage in passages]
    comparisons = Comparison.objects.select_related("reference", "variant").in_bulk(ids)
    shown = [comparison for comparison in comparisons.values() if not comparison.too_long]
    engraved = iter(
        staves_or_blanks([side for c in shown for side in ((c.reference, 0), (c.variant, c.transposition))])
    )
    staves = {comparison.pk: (next(engraved), next(engraved)) for comparison in shown}
    comments = defaultdict(list)
    commented = Assignment.objects.filter(comparison__in=ids, submitted_at__isnull=False).exclude(comment="")
    for pk, *comment in commented.order_by("rater__username").values_list(
        "comparison", "rater__username", "comment"
    ):
        comments[pk].append(comment)
    settled = {
        (c.comparison_id, Item(c.dimension, c.reference_line, c.variant_line)): c
        for c in Consensus.objects.filter(comparison__in=ids).select_related("recorded_by")
    }
    typed = {entry[:2]: (entry.value, entry.note) for entry in refused}
    marked = Motif.objects.disclosed().filter(assignment__comparison__in=ids)
    motif_counts = Counter(marked.values_list("assignment__comparison", flat=True))
    cards = []
    for pk, passage in zip(ids, passages, strict=True):
        answers = _answers(passage)
        raters = sorted({rater for given in answers.values() for rater in given}, key=str.casefold)
        rows = []
        for item, given in answers.items():
            consensus = settled.get((pk, item))
            seen = (consensus.value, consensus.note) if consensus else ("", "")
            entry = FormRow(pk, item, *typed.get((pk, item), seen), seen)
            allowed = choices(comparisons[pk], item, scale)
            spread = None
            if len(raters) > MOST_COLUMNS:
                spread = of_lines(given, allowed) if passage.about_pairing else of_values(given, scale)
            values = () if passage.about_pairing else filter(None, {*given.values(), seen[0]})
            tones = {value: tone_of(value, scale) for value in values}
            rows.append(CardRow(list(map(given.get, raters)), tones, spread, consensus, allowed, entry))
        cards.append(
            {
                "passage": passage,
                "comparison": comparisons[pk],
                "variant_line": passage.items[0].variant_line or 0,
                "sides": _sides(passage, rows[0], *staves[pk]) if pk in staves else None,
                "raters": raters,
                "rows": rows,
                "comments": comments[pk][:COMMENTS_SHOWN],
                "more_comments": comments[pk][COMMENTS_SHOWN:],
                "motif_count": motif_counts[pk],
            }
        )
    return cards


def _answers(passage: Passage) -> dict[Item, dict[str, str]]:
    """What each rater answered to each question."""
    if not passage.about_pairing:
        return {
            Item(one.dimension, one.reference_line, one.variant_line): one.values for one in passage.items
        }
    paired = {
        rater: str(one.reference_line or NO_COUNTERPART) for one in passage.items for rater in one.values
    }
    return {Item(PAIRING, None, passage.items[0].variant_line): paired}


def _sides(
    passage: Passage, row: CardRow, reference: list[EngravedLine], variant: list[EngravedLine]
) -> dict[str, list[EngravedLine]]:
    first = passage.items[0]
    if not first.variant_line:
        return {"Reference": reference, "Variant": variant}
    lines = {first.reference_line}
    if passage.about_pairing:
        lines = {int(line) for line in (*row.given, row.entry.value) if line and line.isdecimal()}
    return {
        "Reference": [staff for staff in reference if staff.number in lines],
        "Variant": [variant[first.variant_line - 1]],
    }
