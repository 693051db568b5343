"""Conditions on fields, as an address writes them.

| Condition | Holds if the value |
|---|---|
| `Place=Odessa` | is that, in any letter case and with any accents |
| `Place~odes` | has these words, or parts of words |
| `Date=1920..1935`, `Date=1920..`, `Date=1930` | has a day, or is a number, in that range |
| `Place=` | is not known |
| `Place!=Odessa`, `Place!=` | fails the same condition with `=` |
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from math import inf
from operator import and_, attrgetter, or_
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.expressions import Combinable

from corpus.fields.dates import Span
from corpus.fields.queries import field_named
from corpus.fields.values import Type, span_of, tidy_value, value_key
from corpus.melodies.records import archived
from corpus.models import Field, FieldValue, MelodyRecord
from groundwork.wording import quoted, some_of

IS, IS_NOT, HAS = "=", "!=", "~"
_SIGN = re.compile("!=|=|~")
_EXAMPLES = {Type.DATE.value: "1930, 12.3.1935 or 1920..1935", Type.NUMBER.value: "5, 2.5 or 5..10"}


class ConditionError(ValueError):
    pass


class Condition(NamedTuple):
    field: Field
    sign: str
    value: str

    def __str__(self) -> str:
        return f"{self.field.name}{self.sign}{self.value}"

    @property
    def ends(self) -> list[str]:
        """Of a range, either of which may be empty. A single value has none."""
        is_range = self.field.type != Type.TEXT and self.sign != HAS and ".." in self.value
        # The first end may close with a full stop of its own, as in 19th c...1910.
        return [end.strip() for end in self.value.rsplit("..", 1)] if is_range else []

    @property
    def span(self) -> Span | None:
        def read(text: str) -> Span | None:
            return span_of(text, self.field.type_name) if text else Span(-inf, inf)

        first, last = map(read, self.ends or [self.value] * 2)
        return Span(first.low, last.high) if first and last else None

    def in_words(self) -> str:
        if not self.value:
            return f"{self.field} is {'unknown' if self.sign == IS else 'known'}"
        if self.sign == HAS:
            return f"{self.field} has “{self.value}”"
        value = self.value
        if self.ends:
            first, last = self.ends
            value = (
                f"from {first} to {last}" if first and last else f"from {first}" if first else f"up to {last}"
            )
        return f"{self.field} is {'not ' * (self.sign == IS_NOT)}{value}"

    def values(self) -> Q:
        """The field's values that it speaks of."""
        if self.sign == HAS:
            return Q(*[("key__contains", word) for word in value_key(self.value).split()])
        if span := self.span:
            limits = {"low__lte": span.high, "high__gte": span.low}
            return Q(low__isnull=False, **{name: at for name, at in limits.items() if abs(at) < inf})
        return Q(key=value_key(self.value))


def read_condition(text: str, fields: Sequence[Field]) -> Condition:
    """A field's name may itself hold a sign, so each sign is tried."""
    signs = list(_SIGN.finditer(text))
    for sign in signs:
        if field := field_named(text[: sign.start()], fields):
            if (value := text[sign.end() :]).strip() == "..":
                raise ConditionError(f"Give at least one end of the range of {field}.")
            return _checked(Condition(field, sign[0], tidy_value(value)))
    if not signs:
        raise ConditionError(f"“{text}” is no condition. Write FIELD=VALUE, FIELD=FROM..TO or FIELD~WORDS.")
    known = f"The fields are {some_of(quoted(fields), 20)}." if fields else "This site has no fields yet."
    raise ConditionError(f"There is no field “{text[: signs[0].start()].strip()}”. {known}")


def _checked(condition: Condition) -> Condition:
    field, sign, value = condition
    if sign == HAS and not value_key(value):
        raise ConditionError(f"Give some words to look for in {field}.")
    if sign == HAS or not value or field.type == Type.TEXT:
        return condition
    if (span := condition.span) and span.low > span.high:
        raise ConditionError(f"The range of {field} ends before it begins: {value}.")
    # A value such as "spring" is kept although it is no date, and can be asked for as it is.
    if not span and not FieldValue.objects.filter(condition.values(), field=field).exists():
        raise ConditionError(f"{field} is a {field.type}, and “{value}” is not. Try {_EXAMPLES[field.type]}.")
    return condition


def meeting(records: QuerySet[MelodyRecord], conditions: Iterable[Condition]) -> QuerySet[MelodyRecord]:
    """All conditions have to hold, but of several with `=` on one field any will do."""
    return records.filter(*(test.of("pk") for test in _tests(conditions)))


def values_meeting(field: Field, conditions: Iterable[Condition]) -> QuerySet[FieldValue]:
    """The field's values, less those that these conditions rule out by the value alone."""
    tests = _tests(condition for condition in conditions if condition.field == field)
    return reduce(
        and_, [test.values for test in tests if not test.is_negated], FieldValue.objects.filter(field=field)
    )


def count_meeting(conditions: Iterable[Condition], everything: int) -> int:
    """How many of the `everything` melodies that are not archived meet them.

    A melody has one value of a field, so values can be counted in their index, with no look at each melody.
    """
    return _count(sorted(_tests(conditions), key=attrgetter("is_negated")), everything)


class _Test(NamedTuple):
    """A melody has one of these values or, if it is negated, none of them."""

    values: QuerySet[FieldValue]
    is_negated: bool

    def of(self, melody_column: str) -> Combinable:
        has = Exists(self.values.filter(record=OuterRef(melody_column)))
        return ~has if self.is_negated else has


def _tests(conditions: Iterable[Condition]) -> Iterator[_Test]:
    groups: dict[object, list[Condition]] = {}
    for condition in conditions:
        groups.setdefault(condition.field if condition.sign == IS else condition, []).append(condition)
    for group in groups.values():
        own, (_, sign, value) = FieldValue.objects.filter(field=group[0].field), group[0]
        named = reduce(or_, [condition.values() for condition in group if condition.value], Q())
        if sign == IS and not all(condition.value for condition in group):
            yield _Test(own.exclude(named), is_negated=True)
        else:
            yield _Test(own.filter(named), is_negated=sign == IS_NOT and bool(value))


def _count(tests: Sequence[_Test], everything: int) -> int:
    if not tests:
        return everything
    first, *others = tests
    values = first.values.filter(*(test.of("record") for test in others))
    having = values.count() - values.filter(record__in=archived()).count()
    return _count(others, everything) - having if first.is_negated else having
