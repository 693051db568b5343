"""Who gets which comparisons when the raters of an open round change. Working it out stores nothing."""

from collections import Counter, defaultdict
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.template.defaultfilters import pluralize

from annotations.models import Assignment, Purpose, Round
from annotations.rounds.dealing import rated_pairs
from groundwork.effects import Effects
from groundwork.wording import how_many


class HeldAssignment(NamedTuple):
    """An assignment, without its answers."""

    pk: int
    comparison: int
    rater: int
    withdrawn: bool
    submitted: bool
    begun: bool
    extra: bool  # a practice pair, a catch trial or a repeat, which is the rater's own and passes to nobody


def of_raters(round_: Round) -> QuerySet[Assignment]:
    """The work of raters who have an account. Participants' shares are their link's business."""
    return Assignment.objects.filter(comparison__round=round_, rater__participant=None)


def needed_among(round_: Round, raters: int) -> int:
    """How many of so many raters each comparison needs. A round with a link can do without any."""
    if not raters and hasattr(round_, "link"):
        return 0
    return round_.raters_per_comparison or max(raters, 1)


class Handover:
    """`rater` joins the round, or takes over from `leaving`. Either may be None.

    Whatever is not submitted by someone who has left, now or earlier, goes to a rater who does not have that
    comparison yet: to `rater` if possible, and otherwise to the least busy. So does any place left empty.
    """

    def __init__(self, round_: Round, able: set[int], rater: User | None, leaving: User | None) -> None:
        """`able` has the ids of the people who can be given work."""
        self.rater, self.leaving = rater, leaving
        present = set(round_.raters.values_list("pk", flat=True))
        self.joins = rater is not None and rater.pk not in present
        team = (present | ({rater.pk} if rater else set())) - ({leaving.pk} if leaving else set())
        self.needed = needed_among(round_, len(team))
        rows = of_raters(round_).order_by("position", "pk")
        fields = "pk", "comparison", "rater", "withdrawn", "submitted_at", "touched_at"
        work = [
            HeldAssignment(
                pk, pair, person, gone, bool(done), bool(touched), trial > 1 or use != Purpose.RATED
            )
            for pk, pair, person, gone, done, touched, trial, use in rows.values_list(
                *fields, "trial", "comparison__purpose"
            )
        ]
        self._resumable = {(w.comparison, w.rater) for w in work if w.withdrawn and w.begun and not w.extra}
        self._held = [w for w in work if not w.withdrawn and not w.extra]
        self._extras = [w for w in work if not w.withdrawn and w.extra]
        self._before = Counter(w.comparison for w in self._held)
        self._load = Counter(w.rater for w in self._held)
        self._raters_of: dict[int, set[int]] = {
            pk: set() for pk in rated_pairs(round_).order_by("pk").values_list("pk", flat=True)
        }
        self.taken: list[HeldAssignment] = []
        self.given: dict[int, list[int]] = defaultdict(list)  # comparisons, by rater
        vacated = defaultdict(list)
        for w in self._held:
            self._raters_of[w.comparison].add(w.rater)
            if w.rater not in team and not w.submitted:
                vacated[w.comparison].append(w)

        newcomer = rater.pk if rater and not leaving else None
        for comparison, raters in self._raters_of.items():
            if newcomer and not round_.raters_per_comparison and newcomer not in raters:
                self._give(comparison, newcomer)
            wanted = round_.raters_per_comparison or max(self.needed, self._before[comparison])
            self._fill(comparison, wanted - len(raters) + len(vacated[comparison]), team & able)
            for w in sorted(vacated[comparison], key=lambda w: w.rater not in present):
                # Someone who left earlier can still complete it, which is better than nobody.
                if w.rater in present or len(raters) > wanted:
                    self._take(w)
        if newcomer and round_.raters_per_comparison:
            self._even_out(newcomer, team)
        passed = {(w.comparison, w.rater) for w in self.taken}
        self.dropped = [
            w
            for w in self._extras
            if not w.submitted and (w.rater not in team or (w.comparison, w.rater) in passed)
        ]
        # Someone who comes back, or gave up a repeated pair, lacks extras even with no new pair.
        self.dealt_to = team & able & {*self.given, *(w.rater for w in self.taken), rater and rater.pk}

    def _take(self, work: HeldAssignment) -> None:
        self.taken.append(work)
        self._raters_of[work.comparison].remove(work.rater)
        self._load[work.rater] -= 1

    def _give(self, comparison: int, rater: int) -> None:
        self.given[rater].append(comparison)
        self._raters_of[comparison].add(rater)
        self._load[rater] += 1

    def _fill(self, comparison: int, places: int, team: set[int]) -> None:
        def turn(rater: int) -> tuple[bool, bool, int, int]:
            named = self.rater is not None and rater == self.rater.pk
            return not named, (comparison, rater) not in self._resumable, self._load[rater], rater

        if places > 0:
            for rater in sorted(team - self._raters_of[comparison], key=turn)[:places]:
                self._give(comparison, rater)

    def _even_out(self, newcomer: int, team: set[int]) -> None:
        """The busiest raters pass on what they have not begun, from the end of their lists.

        A rater who comes back first gets what they had begun themselves.
        """
        untouched = defaultdict(list)
        repeats_begun = {(w.comparison, w.rater) for w in self._extras if w.begun or w.submitted}
        for work in self._held:
            begun = work.begun or work.submitted or (work.comparison, work.rater) in repeats_begun
            if work.rater in team - {newcomer} and not begun:
                if (work.comparison, newcomer) in self._resumable:
                    self._pass(work, newcomer)
                else:
                    untouched[work.rater].append(work)
        while untouched:
            busiest = max(untouched, key=self._load.__getitem__)
            if not untouched[busiest] or self._load[busiest] <= self._load[newcomer] + 1:
                del untouched[busiest]
            else:
                self._pass(untouched[busiest].pop(), newcomer)

    def _pass(self, work: HeldAssignment, rater: int) -> None:
        if rater not in self._raters_of[work.comparison]:
            self._take(work)
            self._give(work.comparison, rater)

    def effects(self) -> Effects:
        """In the present tense, so that the preview and the report are the same words."""
        return Effects(self._headline(), [*self._moves(), *self._losses()])

    def _headline(self) -> str:
        if self.rater and self.leaving:
            what = "joins the round in place of" if self.joins else "takes over from"
            return f"{self.rater} {what} {self.leaving}."
        if self.rater:
            return f"{self.rater} joins the round."
        if self.leaving:
            return f"{self.leaving} leaves the round."
        return (
            "The work is passed on." if self.given else "There is no work that a rater in the round can take."
        )

    def _moves(self) -> list[str]:
        taken = Counter(work.rater for work in self.taken)
        begun = Counter(work.rater for work in self.taken if work.begun)
        people = list(User.objects.filter(pk__in={*self.given, *taken}).order_by("username"))
        said = []
        for person in people:
            if given := self.given.get(person.pk):
                resumed = sum((comparison, person.pk) in self._resumable for comparison in given)
                earlier = f", {resumed:,} of them with their own earlier answers" if resumed else ""
                said.append(f"{person} gets {how_many(len(given), 'comparison')}{earlier}.")
        if self.rater and self.rater.pk not in self.given:
            why = (
                f"{self.leaving} has nothing unsubmitted that {self.rater} does not have already"
                if self.leaving
                else "every comparison that could pass to them is begun, or the work is shared evenly"
            )
            said.append(f"{self.rater} gets no new work: {why}.")
        for person in people:
            if number := taken[person.pk]:
                begun_in = how_many(begun[person.pk], "comparison")
                kept = f". The answers begun in {begun_in} stay stored, and do not count."
                said.append(
                    f"{person} gives up {how_many(number, 'unsubmitted comparison')}"
                    + (kept if begun[person.pk] else ", not yet begun.")
                )
        if self.dropped:
            said.append(
                f"Unsubmitted practice pairs, catch trials and repeats lapse: {len(self.dropped):,} in all. "
                "Every rater has their own."
            )
        if self.leaving and (number := self._load[self.leaving.pk]):
            stay = pluralize(number, "stays and counts,stay and count")
            said.append(f"{how_many(number, 'comparison')} that {self.leaving} submitted {stay}.")
        return said

    def _losses(self) -> list[str]:
        after = {comparison: len(raters) for comparison, raters in self._raters_of.items()}
        said = []
        if fewer := sum(number < self._before[comparison] for comparison, number in after.items()):
            lose = f"{how_many(fewer, 'comparison')} {pluralize(fewer, 'loses,lose')}"
            said.append(f"{lose} a rater, since nobody else in the round can take over.")
        if short := sum(number < self.needed for number in after.values()):
            said.append(f"{shortage(short, self.needed)} Add a rater to make up for it.")
        return said


def shortage(comparisons: int, needed: int) -> str:
    lack = f"fewer than {needed} raters" if needed > 1 else "no rater"
    return f"{how_many(comparisons, 'comparison')} {pluralize(comparisons, 'has,have')} {lack}."
