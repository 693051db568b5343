"""Pairs that a curator names: added by hand, listed in a file, or removed from a draft."""

from collections.abc import Iterator, Sequence

from django.contrib.auth.models import User
from django.db import transaction

from annotations.models import PairSource, Purpose, Round
from annotations.rounds.drafts import hold_draft, queue_comparisons
from annotations.rounds.passing import passing_problem
from annotations.rounds.selections import members
from annotations.rounds.wanted import MOST_PAIRS, REPEATED, USES, Kind, ListedPair, Wanted
from annotations.scale import Scale
from corpus.models import MelodyRecord
from groundwork.effects import Effects
from groundwork.errors import Refused
from groundwork.wording import how_many

_AS = {"rated": "", "practice": " for practice", "catch": " as a catch trial", REPEATED: ", shown twice"}


def check_room(wanted: Wanted, more: int) -> None:
    total = len(wanted.pairs) + sum(source.number for source in wanted.undrawn) + more
    if total > MOST_PAIRS:
        raise Refused(
            f"That would make {total:,} pairs, and a round has at most {MOST_PAIRS:,}. "
            "Choose fewer melodies, or draw a sample."
        )


def problems_of(pairs: Sequence[ListedPair], scale: Scale) -> Iterator[tuple[int, str]]:
    """The place of each pair that cannot be used, and why."""
    records = MelodyRecord.objects.filter(pk__in={pk for pair in pairs for pk in pair[:2]})
    archived = dict(records.values_list("pk", "archived"))
    usable = {melody.id for melody in members(records)}

    def problem(pair: ListedPair) -> str:
        for pk in pair[:2]:
            if pk not in archived:
                return f"There is no melody “{pk}”." if pk else "A pair needs two melodies."
            if pk not in usable:
                return f"{pk} is archived." if archived[pk] else f"{pk} has too many lines to compare."
        if pair.use not in USES:
            return f"A pair’s use is one of {', '.join(USES)}, not “{pair.use}”."
        if pair.reference == pair.variant and pair.purpose == Purpose.RATED:
            return f"{pair.variant} can be set against itself only as a catch trial, or for practice."
        if pair.lowest is None and pair.highest is None:
            return ""
        if pair.use != Purpose.CATCH:
            return "Only a catch trial has values that pass."
        return passing_problem(scale, pair.lowest, pair.highest)

    return ((place, why) for place, pair in enumerate(pairs) if (why := problem(pair)))


def rows_of(round_: Round, kind: str, name: str = "") -> list[ListedPair]:
    source = round_.pair_sources.filter(kind=kind, name=name).first()
    return [ListedPair(*row) for row in source.pairs] if source else []


def store_list(round_: Round, name: str, pairs: Sequence[ListedPair]) -> None:
    """Make this the draft's list of this name. A pair that was removed comes back with it."""
    listed = {pair.identity for pair in pairs}
    _store(round_, Kind.LIST, name, pairs)
    _store_removed(round_, [pair for pair in rows_of(round_, Kind.REMOVED) if pair.identity not in listed])


def _store_removed(round_: Round, pairs: Sequence[ListedPair]) -> None:
    _store(round_, Kind.REMOVED, "", [pair.identity for pair in pairs])


def _store(round_: Round, kind: str, name: str, rows: Sequence[Sequence[object]]) -> None:
    source = round_.pair_sources.filter(kind=kind, name=name).first()
    if rows:
        source = source or PairSource(round=round_, kind=kind, name=name)
        source.pairs = list(rows)
        source.save()
    elif source:
        source.delete_with_comparisons()


@transaction.atomic
def add_pairs(round_: Round, pairs: Sequence[ListedPair], *, by: User) -> Effects:
    """Add to the pairs picked by hand. Naming one again changes its repeat or its passing values."""
    hold_draft(round_, None, by)
    for _, problem in problems_of(pairs, round_.scale):
        raise Refused(problem)
    wanted, before = Wanted(round_), rows_of(round_, Kind.LIST)
    picked = {pair.identity: pair for pair in before}
    new = [
        pair
        for pair in dict.fromkeys(pairs)
        if picked.get(pair.identity) != pair
        and (pair.identity not in wanted.keys or pair.identity in picked or pair.use in (REPEATED, "catch"))
    ]
    if not new:
        return Effects(f"The draft already has {pairs[0] if len(pairs) == 1 else 'these pairs'}.")
    check_room(wanted, len({pair.identity for pair in new} - wanted.keys.keys()))
    store_list(round_, "", list((picked | {pair.identity: pair for pair in new}).values()))
    queue_comparisons(round_, by=by)
    mirrored = [pair for pair in new if (pair.variant, pair.reference, pair.purpose) in wanted.keys]
    also = [f"It also has {pair} the other way round." for pair in mirrored[:5] if pair[0] != pair[1]]
    what = f"{new[0]}{_AS[new[0].use]}" if len(new) == 1 else how_many(len(new), "more pair")
    return Effects(f"The draft now has {what}.", also)


@transaction.atomic
def remove_pairs(round_: Round, pairs: Sequence[ListedPair], *, by: User) -> Effects:
    """They stay out, whatever gives them. Where a number of extras is asked for, another takes the place."""
    hold_draft(round_, None, by)
    named = {pair.identity: pair for pair in pairs}
    before = rows_of(round_, Kind.LIST)
    unpicked = {pair.identity for pair in before} & named.keys()
    _store(round_, Kind.LIST, "", [pair for pair in before if pair.identity not in unpicked])
    wanted = Wanted(round_)
    # A pair that was picked by hand may have stood for one the other way round.
    given = named.keys() & wanted.keys.keys()
    given |= {(a, b, use) for a, b, use in unpicked if _by_rule(wanted, round_, (b, a, use))}
    if not (gone := unpicked | given):
        return Effects(f"The draft does not have {pairs[0] if len(pairs) == 1 else 'these pairs'}.")
    _store_removed(round_, [*rows_of(round_, Kind.REMOVED), *(named[pair] for pair in sorted(given))])
    queue_comparisons(round_, by=by)
    what = f"{named[min(gone)]} is" if len(gone) == 1 else f"{len(gone):,} pairs are"
    return Effects(f"{what} removed from the draft.")


def _by_rule(wanted: Wanted, round_: Round, identity: tuple[str, str, str]) -> bool:
    source = wanted.pairs[key].source if (key := wanted.keys.get(identity)) else None
    return source is not None and round_.pair_sources.filter(pk=source).exclude(kind=Kind.LIST).exists()
