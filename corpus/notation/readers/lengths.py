"""Exact lengths, in quarter notes, as written note values."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import lcm

from corpus.notation.errors import NotationError
from corpus.notation.rhythm import Meter, Value

LONGEST = 256  # quarter notes, for one note or rest
SHORTEST = 8  # halvings of a whole note
LARGEST_TUPLET = 64
MOST_GROUPS = 16


def written(length: Fraction, actual: int = 1, normal: int = 1) -> tuple[Value, ...]:
    """The values, to be tied, that spell a length, under a tuplet of `actual` notes in the time of `normal`.

    A length that halving cannot reach, such as a third, gets the tuplet that it implies.
    """
    return _written(length.as_integer_ratio(), actual, normal)  # a Fraction is slow to hash


@lru_cache(maxsize=4096)
def _written(ratio: tuple[int, int], actual: int, normal: int) -> tuple[Value, ...]:
    length = Fraction(*ratio)
    if length <= 0:
        raise NotationError("A note or rest has no length.")
    if length > LONGEST:
        raise NotationError(f"A note or rest is longer than the limit of {LONGEST} quarter notes.")
    odd = length.denominator // (length.denominator & -length.denominator)
    plain = 1 << (odd.bit_length() - 1)
    left, actual, normal = length * odd / plain, actual * odd, normal * plain
    if not (0 < actual <= LARGEST_TUPLET and 0 < normal <= LARGEST_TUPLET):
        raise NotationError(f"A tuplet must have from 1 to {LARGEST_TUPLET} notes.")
    if actual == normal:
        actual = normal = 1
    values, halvings = [], -2 if left in (16, 24) else -1
    while left:
        if halvings > SHORTEST:
            raise NotationError(f"A length needs a value shorter than a {2**SHORTEST}th note.")
        if left < Value(halvings).quarters:
            halvings += 1
            continue
        exact = [dots for dots in (2, 3) if Value(halvings, dots).quarters == left]
        dots = exact[0] if exact else int(Value(halvings, 1).quarters <= left)
        values.append(Value(halvings, dots, actual, normal))
        left -= Value(halvings, dots).quarters
    return tuple(values)


def dotted(length: Fraction, dots: int) -> Fraction:
    if not 0 <= dots <= 4:
        raise NotationError(f"A note cannot have {dots} dots.")
    return length * Value(2, dots).quarters if dots else length


def meter_of(count: int, unit: int, groups: Sequence[int] = ()) -> Meter:
    if not (0 < count <= 128 and 0 < unit <= 128):
        raise NotationError(f"{count}/{unit} is not a meter.")
    return Meter(count, unit, as_groups(groups))


def as_groups(terms: Sequence[int]) -> tuple[int, ...]:
    """`Meter.groups` for the terms of a written sum. Of a sum that is no grouping, only the total counts."""
    return tuple(terms) if 1 < len(terms) <= MOST_GROUPS and min(terms) > 0 else ()


def added_meter(terms: Sequence[Meter]) -> Meter:
    """One meter for a bar such as 2/4 + 3/8, which becomes 4+3/8."""
    unit = lcm(*(term.unit for term in terms))
    groups = [count * unit // term.unit for term in terms for count in term.groups or (term.count,)]
    return meter_of(sum(groups), unit, groups)


def usual_normal(actual: int) -> int:
    """How many plain notes a tuplet replaces when only its own number is given: 2 for 3, 4 for 5, 3 for 2."""
    return 1 << (actual.bit_length() - 1) if actual & (actual - 1) else max(3 * actual // 4, 3)
