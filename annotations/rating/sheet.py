"""`Sheet`: the answers on one comparison, under the names in `answers.py`, and their rules."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping

from annotations.models import Assignment, Round
from annotations.motifs.marking import MAX_MOTIFS, checked_motif
from annotations.rating.answers import (
    MAX_COMMENT,
    MAX_TRANSPOSITION,
    NO_COUNTERPART,
    Item,
    form_pattern,
    items_of,
)
from annotations.scale import ScaleError
from annotations.scheme import NOT_APPLICABLE, rate_modes
from groundwork.errors import Refused, refusing
from groundwork.text import storable

ASPECTS = ("form", "mode")


class Sheet(ABC):
    """It starts blank. A subclass loads the answers, and stores them."""

    hidden = False  # there are earlier answers on this comparison, which the sheet leaves out

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        comparison = assignment.comparison
        self.scheme, self.scale = comparison.round.scheme, comparison.round.scale
        self.versions = {"reference": comparison.reference, "variant": comparison.variant}
        self.ratings: dict[Item, str] = {}  # with those of earlier pairings
        self.by_rule: set[Item] = set()
        self.others = self._blank()  # all answers but the ratings
        self.effects: list[str] = []  # what saving also changed, in the rater's other comparisons

    @abstractmethod
    def save(self) -> None:
        """Store the changes, with what follows from them: the mode rule's values, and whether it counts."""

    @property
    def pairing(self) -> list[int | None]:
        lines = range(1, len(self.assignment.comparison.pairing) + 1)
        return [line_named(self.others[f"pairing:{n}"]) for n in lines]

    @property
    def items(self) -> list[Item]:
        return items_of(self.scheme, self.pairing)

    @property
    def missing(self) -> list[Item]:
        return [item for item in self.items if item not in self.ratings]

    @property
    def left_to_rule(self) -> list[Item]:
        """The items of mode to which the rater has given no value of their own."""
        return [
            item
            for item in self.items
            if item.dimension == "mode"
            and item.has_counterpart
            and (item in self.by_rule or item not in self.ratings)
        ]

    @property
    def modes(self) -> dict[int, str]:
        """The mode that the rater has named for each of the two versions."""
        return {version.pk: self.others[f"{side}_mode"] for side, version in self.versions.items()}

    @property
    def value_by_mode_rule(self) -> str:
        modes = [self.others[f"{side}_mode"] for side in self.versions]
        return mode_rule(self.assignment.comparison.round)(*modes) if all(modes) else ""

    @property
    def plays(self) -> dict[str, int]:
        """How often the rater has played each side."""
        return {side: getattr(self.assignment, f"{side}_plays") for side in self.versions}

    def count_play(self, side: str) -> None:
        field = f"{side}_plays"
        setattr(self.assignment, field, getattr(self.assignment, field) + 1)

    @property
    def answers(self) -> dict[str, str]:
        return {str(item): value for item, value in self.ratings.items()} | self.others

    @property
    def given(self) -> dict[str, str]:
        """The answers, without those that are empty or that a rule filled in."""
        own = {str(i): v for i, v in self.ratings.items() if i.has_counterpart and i not in self.by_rule}
        return own | {name: value for name, value in self.others.items() if value}

    def is_open_to_any(self, name: str) -> bool:
        """Whether an edit may write here whatever its sender saw. A filled-in value is nobody's answer."""
        return name.startswith("mode") and name in map(str, self.left_to_rule)

    def take(self, given: Mapping[str, str]) -> None:
        """Make these, which have been checked before, all the answers given."""
        self.ratings = {i: v for i, v in self.ratings.items() if not i.has_counterpart}
        self.by_rule, self.others = set(), self._blank()
        for name, value in given.items():
            dimension, *lines = name.split(":")
            if dimension in self.scheme.dimensions:
                self.ratings[Item(dimension, *map(int, lines))] = value
            elif dimension != "log":
                self.others[name] = value
        self.fill_in()

    def fill_in(self) -> None:
        """Apply the mode rule, and rate lines with no counterpart as not applicable."""
        ruled = self.left_to_rule if (value := self.value_by_mode_rule) else []
        for item in self.by_rule:
            del self.ratings[item]
        self.by_rule = set(ruled)
        self.ratings |= dict.fromkeys(ruled, value)
        self.ratings |= {item: NOT_APPLICABLE for item in self.items if not item.has_counterpart}

    def write(self, name: str, value: str) -> None:
        """Change one answer. Call `save` afterwards."""
        if value != storable(value):
            raise Refused("The text has a NUL or half a character, perhaps from pasting. Type it again.")
        if item := next((item for item in self.items if str(item) == name), None):
            self._rate(item, value)
        elif name.partition(":")[0] == "motif":
            self._mark(name, checked_motif(name, value, self.assignment.comparison))
        elif name in self.others:
            self._check(name, value)
            self.others |= dict.fromkeys(self._names_sharing(name), value)
        else:
            raise Refused(self._why_not(name))

    def _names_sharing(self, name: str) -> list[str]:
        """A melody that is set against itself has one form and one mode."""
        aspect = name.partition("_")[2]
        twice = aspect in ASPECTS and self.versions["reference"] == self.versions["variant"]
        return [f"{side}_{aspect}" for side in self.versions] if twice else [name]

    def _blank(self) -> dict[str, str]:
        comparison = self.assignment.comparison
        described = {f"{side}_{aspect}": "" for side in self.versions for aspect in ASPECTS}
        rest = {"comment": "", "transposition": str(comparison.transposition)}
        return pairing_answers(comparison.pairing) | described | rest

    def _rate(self, item: Item, value: str) -> None:
        if not item.has_counterpart:
            raise Refused("A line with no counterpart is not rated. Pair it first.")
        if value:
            with refusing(ScaleError):
                self.ratings[item] = self.scale.value(value)
            self.by_rule.discard(item)
        elif item not in self.by_rule:
            self.ratings.pop(item, None)

    def _mark(self, name: str, motif: str) -> None:
        if not motif:
            self.others.pop(name, None)
        elif name in self.others or sum(other.startswith("motif:") for other in self.others) < MAX_MOTIFS:
            self.others[name] = motif
        else:
            raise Refused(f"A comparison has at most {MAX_MOTIFS} motifs.")

    def _check(self, name: str, value: str) -> None:
        if name.startswith("pairing"):
            count = self.versions["reference"].line_count
            choices = [*map(str, range(1, count + 1)), NO_COUNTERPART]
            _require(value, choices, f"The reference line is one of 1 to {count}, or “{NO_COUNTERPART}”")
        elif name == "comment" and len(value) > MAX_COMMENT:
            raise Refused(f"A comment has at most {MAX_COMMENT:,} characters.")
        elif name == "transposition":
            require_transposition(value, MAX_TRANSPOSITION)
        elif name.endswith("_mode"):
            modes = self.assignment.comparison.round.modes
            _require(value, [*modes, ""], f"A mode is one of {', '.join(modes)}")
        elif name.endswith("_form") and value:
            lines = self.versions[name.removesuffix("_form")].line_count
            if not re.fullmatch(form_pattern(lines), value):
                raise Refused(
                    f"The form needs {lines} letters, one for each line, with ' after a varied line."
                )

    def _why_not(self, name: str) -> str:
        dimension, *lines = name.split(":")
        for item in self.items:
            if item.dimension == dimension and lines[1:] == [str(item.variant_line)]:
                now = f"line {item.reference_line}" if item.reference_line else "no line"
                return (
                    f"The rating is not about the present pairing: line {item.variant_line} of the variant "
                    f"is now paired with {now} of the reference."
                )
        return f"This comparison has no “{name}” under its scheme."


def mode_rule(round_: Round) -> Callable[[str, str], str]:
    """What two of the round's modes give: one of three points or, on any other scale, no value."""
    points, groups = round_.scale.points, round_.modes
    return lambda one, other: points[int(rate_modes(one, other, groups))] if len(points) == 3 else ""


def require_transposition(value: str, most: int) -> int:
    allowed = [str(n) for n in range(-most, most + 1)]
    _require(value, allowed, f"A transposition is at most {most} semitones up or down")
    return int(value)


def pairing_answers(pairing: Collection[int | None]) -> dict[str, str]:
    return {f"pairing:{n}": str(line or NO_COUNTERPART) for n, line in enumerate(pairing, 1)}


def line_named(value: str) -> int | None:
    return None if value == NO_COUNTERPART else int(value)


def _require(value: str, allowed: Collection[str], rule: str) -> None:
    if value not in allowed:
        raise Refused(f"{rule}, not “{value[:40]}”.")
