"""Written note values and meters. Lengths are exact fractions of a quarter note."""

from fractions import Fraction
from functools import lru_cache
from math import lcm
from typing import NamedTuple

from msgspec import Struct

fraction = lru_cache(maxsize=1024)(Fraction)


class Value(Struct, frozen=True, array_like=True, gc=False, cache_hash=True):
    """A written note value. In a tuplet, `actual` notes take the time of `normal` ones."""

    halvings: int  # of a whole note: -1 is a breve, 0 a whole note, 2 a quarter, 3 an eighth
    dots: int = 0
    actual: int = 1
    normal: int = 1

    @property
    def quarters(self) -> Fraction:
        return _quarters(self)


@lru_cache(maxsize=4096)
def _quarters(value: Value) -> Fraction:
    dotted = 2 - Fraction(1, 2**value.dots)
    return Fraction(2) ** (2 - value.halvings) * dotted * Fraction(value.normal, value.actual)


class Meter(Struct, frozen=True, array_like=True, gc=False, cache_hash=True):
    count: int
    unit: int
    groups: tuple[int, ...] = ()  # of an additive meter: (2, 2, 3) in 2+2+3/8. They add up to `count`.

    @property
    def quarters(self) -> Fraction:
        """The length of a full bar."""
        return fraction(4 * self.count, self.unit)

    @property
    def compound(self) -> bool:
        return self.count > 3 and all(count % 3 == 0 for count in self.groups or (self.count,))

    @property
    def beat(self) -> Fraction:
        """The length of a beat: a dotted quarter in 6/8."""
        return Fraction(12 if self.compound else 4, self.unit)

    @property
    def numerator(self) -> str:
        """As it is written: "6", or "2+2+3"."""
        return "+".join(map(str, self.groups or (self.count,)))

    def __str__(self) -> str:
        return f"{self.numerator}/{self.unit}"


class Timing(NamedTuple):
    ticks: int  # to the quarter note
    lengths: dict[Value, int]


@lru_cache(maxsize=1024)
def timing(values: frozenset[Value], meters: frozenset[Meter | None]) -> Timing:
    """The coarsest ticks in which each value and bar is a whole number. Many melodies have the same few."""
    ticks = lcm(*[length.quarters.denominator for length in (*values, *meters) if length])
    return Timing(ticks, {value: int(value.quarters * ticks) for value in values})


@lru_cache(maxsize=65536)
def beat_strength(meter: Meter, position: int, ticks: int) -> float:
    """The metric weight of a place in the bar: 1 on the downbeat, halved at each of four lower levels.

    `position` is counted in `ticks` to the quarter note. In an additive meter, the groups are the second
    level, and each is divided like a bar of its length.
    """
    if meter.groups:
        place = Fraction(position, ticks) % meter.quarters
        if not place:
            return 1.0
        for count in meter.groups:
            group = Meter(count, meter.unit)
            if place < group.quarters:
                return max(beat_strength(group, place.numerator, place.denominator) / 2, 1 / 16)
            place -= group.quarters
    beats = meter.count // 3 if meter.compound else meter.count
    splits = [2, 2] if beats == 4 else [beats] if beats > 1 else []
    splits += [3] if meter.compound else []
    place = Fraction(position, ticks) / meter.quarters
    strength = 1.0
    for split in [*splits, 2, 2, 2, 2][:4]:
        if place.denominator == 1:
            break
        place *= split
        strength /= 2
    return strength
