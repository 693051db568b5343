"""The ratings of closed rounds, for the statistics. They are kept until a round changes."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from math import inf
from typing import NamedTuple, TypeVar

from django.contrib.auth.models import User
from django.db.models import Count

from annotations.models import Round
from annotations.results import sizes
from annotations.results.fetching import fetch_rounds
from annotations.results.packing import PackedRatings
from annotations.scale import ScaleError
from annotations.statistics.pooling import everyone_raw
from annotations.statistics.ratings import Ratings
from groundwork.derived import derived, heavy
from groundwork.derived.heavy import Heavy

Value = TypeVar("Value")


class ClosedRound(NamedTuple):
    pk: int
    name: str
    closed_at: datetime | None
    set_aside: bool
    withdrawn: bool
    change_count: int  # of its `RoundChange`s, such as a rater left out or a participant who withdrew

    @property
    def label(self) -> str:
        return self.name + (" (set aside)" if self.set_aside and not self.withdrawn else "")


class RoundSelection(NamedTuple):
    """All that can differ between two fetches. It is the key of what is kept, so a renaming shows at once."""

    rounds: tuple[ClosedRound, ...]
    people: tuple[tuple[int, str], ...]

    def only(self, round_ids: Iterable[int]) -> "RoundSelection":
        wanted = set(round_ids)
        return self._replace(rounds=tuple(round_ for round_ in self.rounds if round_.pk in wanted))

    def counted(self) -> "RoundSelection":
        """The rounds that results are made from, unless others are asked for."""
        return self.only(one.pk for one in self.rounds if not (one.set_aside or one.withdrawn))

    def latest(self) -> "RoundSelection":
        """The round that was closed last, if there is any."""
        in_time = sorted(self.rounds, key=lambda one: one.closed_at.timestamp() if one.closed_at else inf)
        return self._replace(rounds=tuple(in_time[-1:]))

    @property
    def size(self) -> int:
        """The number of ratings, exact below `sizes.SLOW`."""
        return sum(_outline(one.pk, one.closed_at).ratings for one in self.rounds)

    def is_outdated(self) -> bool:
        """Whether one of its rounds has changed since they were read."""
        return self.rounds != closed_source().only(one.pk for one in self.rounds).rounds

    def with_own_raters(self) -> "RoundSelection":
        """Without the people who rated in none of its rounds, so that a new account outdates nothing."""
        raters = {pk for one in self.rounds for pk in _outline(one.pk, one.closed_at).raters}
        return self._replace(people=tuple(person for person in self.people if person[0] in raters))


@dataclass(frozen=True)
class Selection:
    """Some of the ratings. An empty filter lets all through."""

    source: RoundSelection
    norm: str = ""
    text: str = ""  # part of a norm's name or a melody's id
    dimensions: tuple[str, ...] = ()
    raters: tuple[str, ...] = ()
    reference: str = ""
    melody: str = ""  # the variant

    @property
    def is_filtered(self) -> bool:
        return self != Selection(self.source)

    @property
    def ratings(self) -> Ratings:
        return _select(self)


def closed_source() -> RoundSelection:
    """Every round that has ended, also those that are set aside or withdrawn."""
    rounds = Round.objects.ended().annotate(change_count=Count("changes")).order_by("pk")
    # Without those who are joining an open round, or each of them would have everything computed anew.
    users = User.objects.exclude(participant__round__status=Round.Status.OPEN)
    people = users.order_by("pk").values_list("pk", "username")
    return RoundSelection(
        tuple(map(ClosedRound._make, rounds.values_list(*ClosedRound._fields))), tuple(people)
    )


def load_ratings(rounds: Iterable[Round] | None = None) -> Ratings:
    """The ratings of these rounds, or of all that count. A round that is not closed gives none."""
    source = closed_source()
    return _ratings_of(
        source.counted() if rounds is None else source.only(round_.pk for round_ in rounds)
    ).ratings


def fetch_ratings(source: RoundSelection) -> Ratings:
    return fetch_rounds([round_.pk for round_ in source.rounds], dict(source.people))


def made_of_ratings(
    name: str, *, title: str = "Computing the results", keep: int = 8, is_quick: bool = False
) -> Callable[[Callable[..., Value]], Heavy[Value]]:
    """Declare what is computed from a `Selection`, which is the first argument."""

    def state(selection: Selection, *others: Hashable) -> Hashable:
        return replace(selection, source=selection.source.with_own_raters()), others

    def is_slow(selection: Selection, *_: Hashable) -> bool:
        is_many = not is_quick and selection.source.size >= sizes.SLOW
        # A filter for one rater leaves as much work, since their ratings are compared with all the others.
        return is_many and (not selection.is_filtered or len(everyone_raw(selection.ratings)) >= sizes.SLOW)

    return heavy(
        name,
        title=title,
        state=state,
        is_large=lambda selection, *_: selection.source.size >= sizes.LARGE,
        is_slow=is_slow,
        is_outdated=lambda selection, *_: selection.source.is_outdated(),
        refusals=(ScaleError,),
        keep=keep,
    )


@heavy(
    "round outline",
    title="",
    state=lambda *key: key,
    is_large=lambda *_: True,
    is_slow=lambda *_: False,
    keep=1000,
)
def _outline(round_id: int, closed_at: datetime | None) -> sizes.Outline:
    return sizes.outline_of(round_id)


@heavy(
    "ratings",
    title="Gathering the ratings",
    state=RoundSelection.with_own_raters,
    is_large=lambda source: source.size >= sizes.LARGE,
    is_slow=lambda source: source.size >= sizes.SLOW_TO_FETCH,
    is_outdated=RoundSelection.is_outdated,
    keep=4,
)
def _ratings_of(source: RoundSelection) -> PackedRatings:
    return PackedRatings(fetch_ratings(source))


@derived(keep=4)
def _select(selection: Selection) -> Ratings:
    def one(name: str) -> list[str]:
        return [name] if name else []

    ratings = _ratings_of(selection.source).ratings
    if not selection.is_filtered:
        return ratings
    return ratings.where(
        norms=one(selection.norm),
        references=one(selection.reference),
        variants=one(selection.melody),
        text=selection.text,
        dimensions=selection.dimensions,
        raters=selection.raters,
    )
