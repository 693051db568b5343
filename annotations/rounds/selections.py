"""The melodies from which pairs are made."""

from collections.abc import Collection, Mapping, Sequence
from math import comb
from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet

from corpus.fields.conditions import Condition
from corpus.history.entries import norm_is_gone
from corpus.melodies.filter_wording import filter_in_words
from corpus.melodies.search import narrow
from corpus.melodies.words import search_terms
from corpus.models import BY_ID, Field, MelodyCollection, MelodyRecord, MelodyVersion, Norm
from corpus.notation.melody import MAX_LINES
from groundwork.errors import Refused
from groundwork.wording import some_of


class Member(NamedTuple):
    """A melody as it is now."""

    id: str
    version: int
    norm: str  # empty for none


class MelodySelection(NamedTuple):
    """The melodies that any of these gives. With none of them, a sample takes the draft's own melodies."""

    norms: Sequence[int] = ()
    melodies: Sequence[str] = ()
    search: str = ""
    everything: bool = False
    within_norms: bool = False  # two melodies are paired only if they are in one norm
    filter: Mapping[str, Any] = {}  # what narrows the search, as `stored_filter` gives it

    @property
    def is_empty(self) -> bool:
        return not (self.norms or self.melodies or self._is_filtering or self.everything)

    @property
    def _is_filtering(self) -> bool:
        return bool(self.filter or search_terms(self.search))

    def stored(self) -> dict[str, Any]:
        """With no filter, as release 0.1.0 stored it, so that the same choice is known again."""
        return {name: value for name, value in self._asdict().items() if value or name != "filter"}

    def records(self) -> QuerySet[MelodyRecord]:
        records = MelodyRecord.objects.all()
        chosen = Q(norm__in=self.norms) | Q(pk__in=self.melodies)
        if self._is_filtering:
            chosen |= Q(pk__in=narrow(records, self.search, **{**self.filter, **self._conditions()}))
        return records if self.everything else records.filter(chosen)

    def _conditions(self) -> dict[str, list[Condition]]:
        """A field that has been deleted since still has its values, so the draft keeps its pairs."""
        fields = Field.with_removed.in_bulk([pk for pk, *_ in self.filter.get("where", ())])
        return {"where": [Condition(fields[pk], *rest) for pk, *rest in self.filter.get("where", ())]}

    def in_words(self) -> str:
        norms = Norm.objects.filter(pk__in=self.norms)
        parts = [
            self.norms and f"the norm{'s' * (len(self.norms) > 1)} {some_of(norms, 20)}",
            self.melodies and f"the melodies {some_of(self.melodies, 20)}",
            self._filter_in_words()
            if self.filter
            else self.search and f"the melodies found by “{self.search}”",
        ]
        words = "the whole collection" if self.everything else " and ".join(map(str, filter(None, parts)))
        return (words or "the round’s own melodies") + ", within each norm" * self.within_norms

    def _filter_in_words(self) -> str:
        named = {
            "q": self.search,
            "norm": Norm.objects.filter(pk=self.filter.get("norm", 0)).first(),
            "collection": MelodyCollection.objects.filter(pk__in=self.filter.get("collection", ())),
        }
        said = filter_in_words({**self.filter, **self._conditions(), **named})
        return f"the melodies that pass the filter ({said})"


def stored_filter(filters: Mapping[str, Any]) -> dict[str, Any]:
    """A checked filter by ids, which outlast a change of name, and in one order."""
    stored = {
        "where": sorted([one.field.pk, one.sign, one.value] for one in filters.get("where", ())),
        "collection": sorted(one.pk for one in filters.get("collection", ())),
        "norm": filters["norm"].pk if filters.get("norm") else None,
        "unclassified": filters.get("unclassified"),
    }
    return {name: value for name, value in stored.items() if value not in (None, [])}


def require_norms(pks: Collection[int]) -> None:
    if gone := set(pks) - set(Norm.objects.filter(pk__in=pks).values_list("pk", flat=True)):
        raise Refused(norm_is_gone(min(gone)))


def members(records: QuerySet[MelodyRecord]) -> list[Member]:
    """Those that can be compared, by id."""
    rows = _comparable(records).order_by(*BY_ID).values_list("pk", "current", "norm__name")
    return [Member(pk, version, norm or "") for pk, version, norm in rows]


def count_pairs(selection: MelodySelection) -> int:
    records = _comparable(selection.records()).order_by()
    if not selection.within_norms:
        return comb(records.count(), 2)
    return sum(
        comb(size, 2) for _, size in records.exclude(norm=None).values_list("norm").annotate(Count("pk"))
    )


def _comparable(records: QuerySet[MelodyRecord]) -> QuerySet[MelodyRecord]:
    too_long = MelodyVersion.objects.filter(line_count__gt=MAX_LINES)  # they are few, and have an index
    return records.filter(archived=False).exclude(current__in=too_long)


def groups_of(melodies: Sequence[Member], within_norms: bool) -> list[list[Member]]:
    """Any two melodies of one group make a pair."""
    if not within_norms:
        return [list(melodies)]
    groups: dict[str, list[Member]] = {}
    for melody in melodies:
        if melody.norm:
            groups.setdefault(melody.norm, []).append(melody)
    return list(groups.values())
