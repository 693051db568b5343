"""What a discussion goes through. A passage is a pair of lines or of melodies, or a line to be paired."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from annotations.models.consensus import PAIRING, Consensus
from annotations.results.selection import Selection, made_of_ratings
from annotations.statistics import disputes
from annotations.statistics.items import ItemValues, describe
from annotations.statistics.ratings import LINE_BITS, Integers, Mask, Ratings


class Passage(NamedTuple):
    place: int
    about_pairing: bool  # and then the items are all those of the variant line
    items: list[ItemValues]


@dataclass(frozen=True)
class Passages:
    """Can be paged. Each array has an entry for each question: an item's value, or its line's pairing."""

    ratings: Ratings
    item: Integers
    about_pairing: Mask
    place: Integers  # of the question's passage. It stays the same when some are left out.

    @classmethod
    def disputed(cls, selection: Selection) -> Self:
        """The worst first."""
        found = _disputed(selection)
        return cls(selection.ratings, *found)

    @classmethod
    def of_comparison(cls, ratings: Ratings, pk: int) -> Self:
        """The whole melodies, and then line by line."""
        own = _comparison_ids(ratings) == pk
        lines = disputes.paired_differently(ratings) & own
        item, about_pairing, keys = _questions(ratings, lines, np.flatnonzero(own))
        return cls(ratings, item, about_pairing, np.unique(keys, return_inverse=True)[1])

    def in_scope(self, scope: str) -> Self:
        """`scope` is one of the ratings' scopes, or `PAIRING`."""
        return self._only(np.array([name == scope for name in (*self.ratings.scopes, PAIRING)])[self._scope])

    def unsettled(self, recorded: Iterable[Consensus]) -> Self:
        items, pairing_scope = self.ratings.items, len(self.ratings.scopes)
        asked = _key(
            _comparison_ids(self.ratings)[self.item] * (pairing_scope + 1) + self._scope,
            items.variant_line[self.item],
            np.where(self.about_pairing, 0, items.reference_line[self.item]),
        )
        rows = [
            (
                one.comparison_id * (pairing_scope + 1)
                + (
                    pairing_scope
                    if one.dimension == PAIRING
                    else self.ratings.scope_of(one.dimension, bool(one.variant_line))
                ),
                one.variant_line or 0,
                one.reference_line or 0,
            )
            for one in recorded
        ]
        return self._only(~np.isin(asked, _key(*np.array(rows, np.int64).reshape(-1, 3).T)))

    def at(self, places: Collection[int]) -> Self:
        return self._only(np.isin(self.place, list(places)))

    @cached_property
    def places(self) -> Integers:
        return np.flatnonzero(np.bincount(self.place))

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, part: slice) -> list[Passage]:
        return [self._passage(place) for place in self.places[part].tolist()]

    def _passage(self, place: int) -> Passage:
        here, items = self.place == place, self.ratings.items
        chosen = self.item[here]
        if about_pairing := bool(self.about_pairing[here][0]):
            lines = _key(items.comparison, items.variant_line, 0)
            chosen = np.flatnonzero(lines == lines[chosen[0]])
        return Passage(place, about_pairing, list(describe(self.ratings, chosen)))

    @property
    def _scope(self) -> Integers:
        return np.where(self.about_pairing, len(self.ratings.scopes), self.ratings.items.scope[self.item])

    def _only(self, keep: Mask) -> Self:
        return replace(
            self, item=self.item[keep], about_pairing=self.about_pairing[keep], place=self.place[keep]
        )


@made_of_ratings("disputed passages", title="Finding the disputed items")
def _disputed(selection: Selection) -> tuple[Integers, Mask, Integers]:
    ratings = selection.ratings
    values = disputes.worst_values_first(ratings, np.flatnonzero(disputes.values_differ(ratings)))
    item, about_pairing, keys = _questions(ratings, disputes.paired_differently(ratings), values)
    _, first, passage = np.unique(keys, return_index=True, return_inverse=True)
    return item, about_pairing, np.argsort(np.argsort(first))[passage]


def _questions(ratings: Ratings, of_lines: Mask, values: Integers) -> tuple[Integers, Mask, Integers]:
    """A question for each of these items' lines, then one for each of `values`; and their passages' keys."""
    items, paired = ratings.items, np.flatnonzero(of_lines)
    _, first = np.unique(_key(items.comparison, items.variant_line, 0)[paired], return_index=True)
    item = np.concatenate([paired[first], values])
    about_pairing = np.arange(len(item)) < len(first)
    within_line = np.where(about_pairing, 0, items.reference_line[item] + 1)
    return item, about_pairing, _key(items.comparison[item], items.variant_line[item], within_line)


def _key(first: Integers, variant_line: Integers, last: Integers | int) -> Integers:
    return (first << LINE_BITS | variant_line) << LINE_BITS | last


def _comparison_ids(ratings: Ratings) -> Integers:
    """For each item."""
    return np.array([compared.pk for compared in ratings.comparisons], np.int64)[ratings.items.comparison]
