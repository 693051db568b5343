"""`Worksheet`: one rater's answers on one comparison, under the names in `annotations.answers`."""

import re
from collections.abc import Collection

from annotations.answers import MAX_COMMENT, MAX_TRANSPOSITION, NO_COUNTERPART, Item, form_pattern, items_of
from annotations.domain.motifs import motif_answers, write_motif
from annotations.models import Assignment, Change, Description, Rating
from annotations.scheme import MODE_GROUPS, NOT_APPLICABLE, VALUES, rate_modes
from corpus.domain.preparing import storable
from corpus.errors import Refused


class Worksheet:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        comparison = assignment.comparison
        self.scheme = comparison.round.scheme
        self.versions = {"reference": comparison.reference, "variant": comparison.variant}
        rows = assignment.ratings.values_list("dimension", "reference_line", "variant_line", "value")
        self.ratings = {Item(*row[:3]): row[3] for row in rows}
        self.owner = {"round_id": comparison.round_id, "rater_id": assignment.rater_id}
        sides = [comparison.reference_id, comparison.variant_id]
        described = {d.version_id: d for d in Description.objects.filter(**self.owner, version__in=sides)}
        self.descriptions = {
            side: described.setdefault(version.pk, Description(**self.owner, version_id=version.pk))
            for side, version in self.versions.items()
        }
        self.motifs = motif_answers(assignment)
        self.pending: dict[Item, str] = {}

    @property
    def items(self) -> list[Item]:
        return items_of(self.scheme, self.assignment.pairing)

    @property
    def missing(self) -> list[Item]:
        return [item for item in self.items if item not in self.ratings]

    @property
    def answers(self) -> dict[str, str]:
        """Everything answered, with the ratings of earlier pairings."""
        assignment = self.assignment
        answers = {str(item): value for item, value in self.ratings.items()} | self.motifs
        answers |= {f"pairing:{n}": str(r or NO_COUNTERPART) for n, r in enumerate(assignment.pairing, 1)}
        for side, description in self.descriptions.items():
            answers |= {f"{side}_form": description.form, f"{side}_mode": description.mode}
        return answers | {"comment": assignment.comment, "transposition": str(assignment.transposition)}

    @property
    def value_by_mode_rule(self) -> str:
        modes = [description.mode for description in self.descriptions.values()]
        return rate_modes(*modes) if all(modes) else ""

    def write(self, name: str, value: str) -> None:
        """Change one answer. Call `save` afterwards."""
        if value != storable(value):
            raise Refused("The text has a NUL or half a character, perhaps from pasting. Type it again.")
        assignment = self.assignment
        if item := next((item for item in self.items if str(item) == name), None):
            if item.variant_line and not item.reference_line:
                raise Refused("A line with no counterpart is not rated. Pair it first.")
            _require(value, [*VALUES, ""], "A rating is 0, 1, 2 or NA")
            self._rate(item, value)
            return
        field, _, line = name.partition(":")
        if field == "motif":
            write_motif(assignment, self.motifs, name, value)
            return
        if name not in self.answers or field not in ("pairing", name):
            raise Refused(
                f"This comparison has no “{name}” under its scheme and its present pairing of lines."
            )
        if field == "pairing":
            self._pair(int(line), value)
        elif field == "comment":
            if len(value) > MAX_COMMENT:
                raise Refused(f"A comment has at most {MAX_COMMENT:,} characters.")
            assignment.comment = value
        elif field == "transposition":
            allowed = [str(n) for n in range(-MAX_TRANSPOSITION, MAX_TRANSPOSITION + 1)]
            _require(value, allowed, f"A transposition is at most {MAX_TRANSPOSITION} semitones up or down")
            assignment.transposition = int(value)
        else:
            self._describe(*field.split("_"), value=value)
        Change.objects.create(assignment=assignment, field=field, variant_line=line or None, value=value)

    def apply_mode_rule(self, replacing: str = "") -> None:
        """Fill in mode where it is unrated or holds what the rule gave before."""
        if value := self.value_by_mode_rule:
            for item in self.items:
                if item.dimension == "mode" and self.ratings.get(item, replacing) == replacing:
                    self._rate(item, value)

    def save(self) -> None:
        self._save_ratings()
        if self.missing:
            self.assignment.submitted_at = None
        fields = ["pairing", "transposition", "comment", "touched_at", "submitted_at"]
        self.assignment.save(update_fields=fields)

    def _rate(self, item: Item, value: str) -> None:
        if item in self.pending:  # so that the history has both values
            self._save_ratings()
        self.pending[item] = value
        if value:
            self.ratings[item] = value
        else:
            del self.ratings[item]

    def _save_ratings(self) -> None:
        rated = [
            Rating(assignment=self.assignment, value=v, **i._asdict()) for i, v in self.pending.items() if v
        ]
        Rating.objects.bulk_create(
            rated, update_conflicts=True, update_fields=["value"], unique_fields=["assignment", *Item._fields]
        )
        for item, value in self.pending.items():
            if not value:
                self.assignment.ratings.filter(**item._asdict()).delete()
        self.pending.clear()

    def _pair(self, line: int, value: str) -> None:
        count = self.versions["reference"].line_count
        choices = {str(n): n for n in range(1, count + 1)} | {NO_COUNTERPART: None}
        _require(value, choices, f"The reference line is one of 1 to {count}, or “{NO_COUNTERPART}”")
        reference = self.assignment.pairing[line - 1] = choices[value]
        self._save_ratings()
        of_line = self.assignment.ratings.filter(variant_line=line)
        of_line.update(shelved=True)
        of_line.filter(reference_line=reference).update(shelved=False)
        if reference is None:
            for dimension in self.scheme.per_line:
                self._rate(Item(dimension, None, line), NOT_APPLICABLE)
        elif "mode" in self.scheme.per_line and (ruled := self.value_by_mode_rule):
            item = Item("mode", reference, line)
            self._rate(item, self.ratings.get(item, ruled))

    def _describe(self, side: str, aspect: str, *, value: str) -> None:
        lines, description = self.versions[side].line_count, self.descriptions[side]
        if aspect == "mode":
            _require(value, [*MODE_GROUPS, ""], f"A mode is one of {', '.join(MODE_GROUPS)}")
        elif value and not re.fullmatch(form_pattern(lines), value):
            raise Refused(f"The form needs {lines} letters, one for each line, with ' after a varied line.")
        ruled = self.value_by_mode_rule
        setattr(description, aspect, value)
        description.save()
        if aspect == "mode":
            self.apply_mode_rule(replacing=ruled)


def _require(value: str, allowed: Collection[str], rule: str) -> None:
    if value not in allowed:
        raise Refused(f"{rule}, not “{value[:40]}”.")
