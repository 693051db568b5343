"""The scale on which a round is rated. A value is stored and exchanged as text, in one spelling."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from typing import Self

from annotations.scheme import NOT_APPLICABLE

MOST_POINTS = 101
DECIMALS = 6  # of a value on a continuous scale

_END = r"(-?\d{1,6}(?:\.\d{1,6})?)"


class ScaleError(ValueError):
    """The message gives the cause, in words for the user."""


@dataclass(frozen=True)
class Scale:
    """Higher is more similar. `labels` are words for some of the points, and no part of what the scale is."""

    low: Decimal
    high: Decimal
    continuous: bool = False
    labels: Mapping[str, str] = field(default_factory=dict, compare=False)

    @classmethod
    def parse(cls, text: str, labels: Mapping[str, str] | None = None) -> Self:
        """`1..7` is whole numbers, and `0.0..2.0` is continuous."""
        if not (ends := re.fullmatch(rf"\s*{_END}\s*\.\.\s*{_END}\s*", text, re.ASCII)):
            raise ScaleError(
                f"“{text[:40]}” is not a scale. "
                "Write 1..7 for whole numbers, or 0.0..2.0 for a continuous one."
            )
        scale = cls(Decimal(ends[1]), Decimal(ends[2]), "." in ends[1] + ends[2], labels or {})
        if scale.low >= scale.high:
            raise ScaleError(f"A scale runs from its lowest value to its highest, and {scale} does not.")
        if not scale.continuous and scale.high - scale.low >= MOST_POINTS:
            raise ScaleError(
                f"A scale of whole numbers has at most {MOST_POINTS} points. Make it continuous."
            )
        return scale

    def __str__(self) -> str:
        ends = map(_spelled, (self.low, self.high))
        return "..".join(f"{end}.0" if self.continuous and "." not in end else end for end in ends)

    @property
    def points(self) -> tuple[str, ...]:
        """Every value in order, or none if the scale is continuous."""
        return () if self.continuous else tuple(map(str, range(int(self.low), int(self.high) + 1)))

    @property
    def labels_in_order(self) -> list[tuple[str, str]]:
        return sorted(self.labels.items(), key=lambda label: float(label[0]))

    def value(self, text: str) -> str:
        """The one spelling of a rating: `2` for `2.0`, and `NA` as it is."""
        if text == NOT_APPLICABLE:
            return text
        try:
            number = Decimal(text)
            if self.low <= number <= self.high and (self.continuous or number == round(number)):
                return _spelled(round(number, DECIMALS))
        except InvalidOperation:
            pass
        raise ScaleError(f"A rating is {self.in_words} or NA, not “{text[:40]}”.")

    @property
    def in_words(self) -> str:
        if 0 < len(self.points) <= 3:
            return ", ".join(self.points)
        kind = "a number" if self.continuous else "a whole number"
        return f"{kind} from {_spelled(self.low)} to {_spelled(self.high)},"


def _spelled(number: Decimal) -> str:
    return f"{number.normalize() + 0:f}"


ZERO_TO_TWO = Scale.parse("0..2", {"0": "Not similar", "1": "Somewhat similar", "2": "Obviously similar"})
