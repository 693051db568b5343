"""How a round's pairs were chosen, in words and in charts: for its page, the API and the publication."""

from itertools import pairwise
from typing import NamedTuple

from django.db.models import Count

from annotations.models import PairSource, Purpose, Round
from annotations.rounds.wanted import SAMPLES, Kind, ListedPair, Wanted
from groundwork.charts.bars import grouped_bars
from groundwork.charts.points import scatter
from groundwork.tables.table import Table
from groundwork.wording import how_many, listed_are, some_of

NORMS = "norms"


class Choice(NamedTuple):
    """The round's norms, which have no `source`, or one of its other sources."""

    source: PairSource | None
    words: str
    comparisons: int  # that it gives the round now

    @property
    def kind(self) -> str:
        return self.source.kind if self.source else NORMS

    @property
    def seed(self) -> int | None:
        return self.source.seed if self.source and self.source.uses_chance else None


def choices_of(round_: Round) -> list[Choice]:
    counts = dict(round_.comparisons.values_list("source").annotate(Count("pk")).order_by())
    choices = [Choice(s, in_words(s), counts.get(s.pk, 0)) for s in round_.pair_sources.all()]
    if round_.imported:
        return [Choice(None, "The pairs of the imported ratings.", counts.get(None, 0))]
    if round_.status == Round.Status.DRAFT:
        norms = list(round_.norms.values_list("name", flat=True))
    else:
        of_norms = round_.comparisons.filter(source=None).exclude(norm_name="").order_by("norm_name")
        norms = list(of_norms.values_list("norm_name", flat=True).distinct())
    if not norms:
        return choices
    words = f"Each variant against its norm’s reference, in {some_of(norms, 20)}."
    return [Choice(None, words, counts.get(None, 0)), *choices]


def in_words(source: PairSource) -> str:
    measures, number = " and ".join(source.measures), source.number
    passes = ", passed by {:g} to {:g}".format(*source.expected) if source.expected else ""
    match source.kind:
        case Kind.ALL:
            return f"All pairs of {source.name}."
        case Kind.LIST:
            listed = how_many(len(source.pairs), "pair")
            return f"{listed} listed in {source.name}." if source.name else f"{listed} picked by hand."
        case Kind.REMOVED:
            removed = [ListedPair(*row) for row in source.pairs]
            return f"{how_many(len(removed), 'pair')} removed by hand: {some_of(removed, 5)}."
        case Kind.PRACTICE:
            return f"{how_many(number, 'practice pair')} of the round’s own melodies."
        case Kind.ITSELF:
            return f"{how_many(number, 'catch trial')} of a melody against itself{passes}."
        case Kind.REPEATS:
            return f"Each rater gets {number:,} of their pairs a second time."
        case Kind.SPREAD:
            what = f"{how_many(number, 'pair')} spread evenly over the range of {measures}"
        case Kind.DISAGREEMENT:
            what = f"{how_many(number, 'pair')} on which {measures} disagree most"
        case _ if source.purpose == Purpose.CATCH:
            what = f"{how_many(number, 'catch trial')} of unrelated melodies{passes}"
        case _:
            what = f"{how_many(number, 'unrelated pair')}, low by {measures}"
    borrowed = source.drawn_from.get("borrowed")
    others = f" and {borrowed:,} more from the collection" if borrowed else ""
    return f"{what}, from {source.name}{others}.{_how_drawn(source)}"


def _how_drawn(source: PairSource) -> str:
    drawn = source.drawn_from
    if "scored" not in drawn:
        return f" {drawn['problem']}" if drawn else ""
    of = f" of the {drawn['selected']:,}" if drawn["read"] < drawn["selected"] else ""
    return f" Drawn from {how_many(drawn['scored'], 'scored pair')} of {drawn['read']:,}{of} melodies."


def sample_chart(source: PairSource) -> str:
    """How a drawn sample lies. Any other source has no chart."""
    if source.kind not in SAMPLES or source.purpose != Purpose.RATED or not source.pairs:
        return ""
    if source.kind == Kind.DISAGREEMENT:
        xs, ys = ([row[n] for row in source.pairs] for n in (2, 3))
        labels = [str(ListedPair(*row[:2])) for row in source.pairs]
        return scatter("Where the measures disagree", xs, ys, source.measures[0], source.measures[1], labels)
    drawn = source.drawn_from
    shares = {
        name: [100 * count / sum(drawn[key]) for count in drawn[key]]
        for name, key in [("the sample", "drawn"), ("all that were scored", "candidates")]
    }
    title = "The unrelated pairs" if source.kind == Kind.UNRELATED else "The evenly spread sample"
    bands = [f"{low:.2f} to {high:.2f}" for low, high in pairwise(drawn["edges"])]
    return grouped_bars(title, bands, shares, source.measures[0], "% of pairs")


def sample_table(source: PairSource) -> Table:
    return Table(("reference", "variant", *source.measures), source.pairs or [], "The sample as it was drawn")


def remarks(wanted: Wanted, choices: list[Choice]) -> list[str]:
    """Where a draft has less than was asked for. None of it keeps the round from opening."""
    said = []
    if wanted.unusable:
        said.append(f"Some pairs are left out, since {listed_are(wanted.unusable, 'melodies')} archived.")
    if wanted.now_related:
        said.append(f"Drawn as unrelated, but now in one norm and left out: {some_of(wanted.now_related)}.")
    given = [pair.source for pair in wanted.pairs.values()]
    for source in (choice.source for choice in choices if choice.source and wanted.melodies):
        if source.kind in SAMPLES and source.pairs is not None:
            found = len(source.pairs)
        elif source.kind in (Kind.PRACTICE, Kind.ITSELF):
            found = given.count(source.pk)
        else:
            continue
        if found < source.number:
            said.append(f"Only {found:,} could be found of: {in_words(source)}")
    return said
