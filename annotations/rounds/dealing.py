"""Turning a rater's share of the pairs into assignments: in which order, and which melody first."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from random import Random

from django.contrib.auth.models import User
from django.db.models import Count, Q, QuerySet, Sum

from annotations.models import Assignment, Comparison, PairSource, Purpose, Round
from annotations.rating.layout import is_plain
from groundwork.jobs import report_progress

Showing = tuple[Comparison, int]  # and its trial


def rated_pairs(round_: Round) -> QuerySet[Comparison]:
    """The comparisons that are shared out. Every rater gets the practice pairs and catch trials."""
    return round_.comparisons.filter(purpose=Purpose.RATED)


def deal(round_: Round, shares: Mapping[User, Iterable[Comparison]]) -> None:
    """Give each rater these rated pairs, and the practice pairs, catch trials and repeats that they lack.

    New work comes after what they have, and work that was withdrawn from them comes back with its answers.
    Each share is balanced against those dealt before it, so callers take turns.
    """
    listed = {rater: list(share) for rater, share in shares.items()}
    dealer = _Dealer(round_, {comparison.pk for share in listed.values() for comparison in share})
    for done, (rater, share) in enumerate(listed.items()):
        report_progress(done, len(listed), "Raters given their lists")
        Assignment.objects.bulk_create(
            dealer.assignments(rater, share),
            batch_size=2000,
            update_conflicts=True,
            update_fields=["withdrawn", "position"],
            unique_fields=["comparison", "rater", "trial"],
        )


class _Dealer:
    """It keeps count of where, and which way round, each pair has been given so far."""

    def __init__(self, round_: Round, pairs: set[int]) -> None:
        self.round = round_
        self.extras = list(round_.comparisons.exclude(purpose=Purpose.RATED).order_by("pk"))
        asked = round_.pair_sources.filter(kind=PairSource.Kind.REPEATS).values_list("number", "seed")
        self.repeats, self.seed = asked.first() or (0, 0)
        self.times, self.places, self.swaps = Counter[int](), Counter[int](), Counter[int]()
        given = Assignment.objects.filter(
            comparison__in=pairs | {extra.pk for extra in self.extras}, trial=1, withdrawn=False
        )
        for pk, *counts in given.values_list("comparison").annotate(
            times=Count("pk"), places=Sum("position"), swaps=Count("pk", filter=Q(swapped=True))
        ):
            self.times[pk], self.places[pk], self.swaps[pk] = counts

    def assignments(self, rater: User, share: list[Comparison]) -> list[Assignment]:
        chance = Random(f"{self.round.name} {rater.get_username()}")
        earlier = list(rater.assignments.filter(comparison__round=self.round).select_related("comparison"))
        held = {(work.comparison, work.trial): work.position for work in earlier if not work.withdrawn}
        if not share and not held:
            return []
        share = [pair for pair in share if (pair, 1) not in held]
        extras = [pair for pair in self.extras if (pair, 1) not in held]
        practice, catches = (
            self._in_balanced_order([pair for pair in extras if pair.purpose == purpose], chance)
            for purpose in (Purpose.PRACTICE, Purpose.CATCH)
        )
        repeats = self._repeats(share, held, earlier)
        in_order = self._in_balanced_order if is_plain(self.round) else _norm_by_norm
        order = _spread(catches, in_order(share, chance), chance)
        showings = [(pair, 1) for pair in practice] + _with_repeats(order, repeats, chance)
        sides = {work.comparison: work.swapped for work in earlier}
        self._choose_sides([*practice, *order], sides, chance)
        made = [
            Assignment(
                comparison=pair,
                rater=rater,
                trial=trial,
                position=position,
                swapped=sides.get(pair, False),
                pairing=pair.pairing,
                transposition=pair.transposition,
            )
            for position, (pair, trial) in enumerate(showings, max(held.values(), default=-1) + 1)
        ]
        for work in made:
            if work.trial == 1:
                self.times[work.comparison_id] += 1
                self.places[work.comparison_id] += work.position
                self.swaps[work.comparison_id] += work.swapped
        return made

    def _in_balanced_order(self, pairs: list[Comparison], chance: Random) -> list[Comparison]:
        """At random, but a pair that others have had late tends to come early."""
        mean = sum(self.places[pair.pk] for pair in pairs) / (sum(self.times[pair.pk] for pair in pairs) or 1)
        return sorted(
            pairs,
            key=lambda pair: mean * self.times[pair.pk] - self.places[pair.pk] + chance.random() * len(pairs),
        )

    def _repeats(
        self, share: list[Comparison], held: Mapping[Showing, int], earlier: list[Assignment]
    ) -> list[Showing]:
        """Those picked by hand, and as many more as the round asks for.

        All raters prefer the same pairs, so that those who have the same share repeat the same ones.
        """
        own = [*share, *(pair for pair, trial in held if trial == 1 and pair.purpose == Purpose.RATED)]
        wanted = [(pair, trial) for pair in own for trial in range(2, pair.showings + 1)]
        if self.repeats:
            chosen = {work.comparison for work in earlier if work.trial > 1}
            others = sorted(
                (pair for pair in own if pair.showings == 1),
                key=lambda pair: (
                    (pair, 2) not in held,
                    pair not in chosen,
                    Random(f"{self.seed} {pair.pk}").random(),
                ),
            )
            wanted += [(pair, 2) for pair in others[: self.repeats]]
        return [showing for showing in wanted if showing not in held]

    def _choose_sides(self, pairs: list[Comparison], sides: dict[Comparison, bool], chance: Random) -> None:
        """A pair goes the way round that it has gone less often. The others even out the rater's own list.

        A repeat is shown as it was the first time.
        """
        if not self.round.presentation.balanced_sides:
            return
        free = []
        for pair in pairs:
            if pair not in sides:
                if lead := self.times[pair.pk] - 2 * self.swaps[pair.pk]:
                    sides[pair] = lead > 0
                else:
                    free.append(pair)
        chance.shuffle(free)
        lead = len(sides) - 2 * sum(sides.values())
        for pair in free:
            sides[pair] = lead > 0 if lead else chance.random() < 0.5
            lead += -1 if sides[pair] else 1


def _norm_by_norm(pairs: list[Comparison], chance: Random) -> list[Comparison]:
    norms: dict[str, float] = defaultdict(chance.random)
    return sorted(pairs, key=lambda pair: (norms[pair.norm_name], chance.random()))


def _spread(catches: list[Comparison], pairs: list[Comparison], chance: Random) -> list[Comparison]:
    """The list is cut into equal stretches, and each gets a catch trial. None comes before the first pair."""
    order = list(pairs)
    for n, catch in reversed(list(enumerate(catches))):
        order.insert(1 + int((n + chance.random()) * len(pairs) / len(catches)), catch)
    return order


def _with_repeats(order: list[Comparison], repeats: list[Showing], chance: Random) -> list[Showing]:
    """Each repeat comes at random, but at least a quarter of the list after its first showing.

    A pair that is too near the end for that changes places with an earlier one.
    """
    gap = max(1, len(order) // 4)  # pairs between the two
    repeated, room = {pair for pair, _ in repeats}, max(len(order) - gap, 0)
    order = list(order)
    early = [n for n in range(room) if order[n] not in repeated and order[n].purpose == Purpose.RATED]
    for late in range(len(order) - 1, room - 1, -1):
        if order[late] in repeated and early:
            other = early.pop()
            order[late], order[other] = order[other], order[late]
    first = {pair: n for n, pair in enumerate(order)}
    places: dict[Showing, float] = {(pair, 1): n for pair, n in first.items()}
    for pair, trial in repeats:
        soonest = first.get(pair, -1) + gap
        # With no room left they follow the list in its order, so that other repeats come between.
        places[pair, trial] = chance.uniform(soonest, len(order)) if soonest < len(order) else soonest
    return sorted(places, key=places.__getitem__)
