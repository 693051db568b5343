"""Choosing a draft's pairs. Each operation has a job bring the comparisons up to date."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db import transaction

from annotations.models import PairSource, Purpose, Round
from annotations.rounds.choices import in_words
from annotations.rounds.draft_state import Outdated
from annotations.rounds.drafts import hold_draft, queue_comparisons
from annotations.rounds.drawing import UNRELATED_BY, sampling_measures
from annotations.rounds.pair_lists import check_room
from annotations.rounds.passing import Passing, passing_problem
from annotations.rounds.selections import MelodySelection, count_pairs, require_norms
from annotations.rounds.wanted import SAMPLES, Kind, Wanted
from corpus.models import MelodyRecord
from groundwork.derived.editions import digest
from groundwork.effects import Effects
from groundwork.errors import Refused
from groundwork.tables.ordering import id_order
from groundwork.wording import how_many

MOST_IN_A_SAMPLE = 5000
MOST_EXTRAS = 50
MOST_SEED = 2**31 - 1


class Extras(NamedTuple):
    """How many of each every rater gets, besides those in lists. None passes what is usual for the scale."""

    practice: int = 0
    catch_itself: int = 0
    catch_unrelated: int = 0
    repeats: int = 0
    itself_passes: Passing | None = None
    unrelated_passes: Passing | None = None


_EXTRAS = [
    (Kind.PRACTICE, Purpose.PRACTICE),
    (Kind.ITSELF, Purpose.CATCH),
    (Kind.UNRELATED, Purpose.CATCH),
    (Kind.REPEATS, Purpose.RATED),
]


@transaction.atomic
def add_source(
    round_: Round,
    kind: str,
    selection: MelodySelection,
    *,
    number: int = 0,
    measures: Sequence[str] = (),
    seed: int = 1,
    by: User,
) -> Effects:
    """Add all pairs of a selection, or a sample of `number` of them."""
    hold_draft(round_, None, by)
    selection = _checked(selection)
    if kind == Kind.ALL:
        if selection.is_empty:
            raise Refused("Choose some norms or melodies, or give a search or a filter.")
        if number or measures:
            raise Refused("All pairs of a selection take no number and no measure.")
    else:
        measures = _sample_measures(kind, measures)
        if not 1 <= number <= MOST_IN_A_SAMPLE:
            raise Refused(f"A sample has from 1 to {MOST_IN_A_SAMPLE:,} pairs.")
        if kind == Kind.UNRELATED and selection.within_norms:
            raise Refused("Unrelated melodies are never within one norm.")
    asked = {"kind": kind, "number": number, "measures": list(measures), "seed": seed}
    asked |= {"purpose": Purpose.RATED, "selection": selection.stored()}
    if same := round_.pair_sources.filter(**asked).first():
        return Effects(f"The draft already has this: {in_words(same)}")
    wanted = Wanted(round_)
    if not selection.is_empty:
        if not (possible := count_pairs(selection)):
            raise Refused(f"There are no two melodies to pair in {selection.in_words()}.")
        number = number or possible
    elif not (wanted.melodies or wanted.undrawn or round_.norms.exists()):
        raise Refused("The draft has no melodies of its own yet. Choose which melodies to draw from.")
    check_room(wanted, number)
    source = round_.pair_sources.create(**asked, name=selection.in_words())
    queue_comparisons(round_, by=by)
    return Effects(f"Added: {in_words(source)}")


def _checked(selection: MelodySelection) -> MelodySelection:
    """In one spelling, so that the same choice is known again."""
    norms, melodies = set(selection.norms), set(selection.melodies)
    require_norms(norms)
    if gone_ids := melodies - set(MelodyRecord.objects.filter(pk__in=melodies).values_list("pk", flat=True)):
        raise Refused(f"There is no melody “{min(gone_ids)}”.")
    return selection._replace(
        norms=sorted(norms), melodies=sorted(melodies, key=id_order), search=selection.search.strip()
    )


def _sample_measures(kind: str, names: Sequence[str]) -> Sequence[str]:
    known = sampling_measures()
    spelled = {name.casefold(): name for name in known}
    names = [spelled.get(name.casefold(), name) for name in names]
    if unknown := [name for name in names if name not in known]:
        raise Refused(f"A sample cannot be drawn by “{unknown[0]}”. Choose from {', '.join(known)}.")
    if kind == Kind.DISAGREEMENT and not len(names) == len(set(names)) == 2:
        raise Refused("Choose two different measures.")
    if kind != Kind.DISAGREEMENT and len(names) > 1:
        raise Refused("Choose one measure.")
    return names or [UNRELATED_BY]


@transaction.atomic
def remove_source(round_: Round, source_id: int, *, by: User) -> Effects:
    hold_draft(round_, None, by)
    if not (source := round_.pair_sources.filter(pk=source_id).first()):
        return Effects("That choice is no longer in the draft.")
    words = in_words(source)
    source.delete_with_comparisons()
    queue_comparisons(round_, by=by)
    return Effects(
        "The pairs that were removed are back." if source.kind == Kind.REMOVED else f"Gone: {words}"
    )


@transaction.atomic
def draw_again(round_: Round, source_id: int, seed: int, *, by: User) -> Effects:
    """The seed is the caller's, so that asking twice draws once."""
    hold_draft(round_, None, by)
    if not (source := round_.pair_sources.filter(pk=source_id).first()):
        raise Outdated("That choice is no longer in the draft.")
    if not source.uses_chance:
        raise Refused("These pairs were not drawn by chance.")
    if source.seed == seed:
        return Effects(f"These pairs are already drawn with seed {seed}.")
    before, source.seed, source.pairs, source.drawn_from = source.seed, seed, None, {}
    source.save()
    queue_comparisons(round_, by=by)
    return Effects(f"The pairs are drawn again, with seed {seed} in place of {before}.")


def extras_of(round_: Round) -> Extras:
    found = {(s.kind, s.purpose): s for s in round_.pair_sources.defer("pairs", "selection")}
    sources = [found.get(which, PairSource()) for which in _EXTRAS]
    values: list[Any] = [source.number for source in sources]
    return Extras._make([*values, *(s.expected and tuple(s.expected) for s in sources[1:3])])


@transaction.atomic
def set_extras(round_: Round, extras: Extras, *, seen: str | None = None, by: User) -> Effects:
    """`seen` is the `digest` of the extras that the curator was shown."""
    hold_draft(round_, None, by)
    numbers = extras[:4]
    if not all(0 <= number <= MOST_EXTRAS for number in numbers):
        raise Refused(f"A rater gets at most {MOST_EXTRAS} of each kind by number. List any more by hand.")
    passes = [None, extras.itself_passes, extras.unrelated_passes, None]
    passes = [passing if number else None for passing, number in zip(passes, numbers, strict=True)]
    for passing in passes:
        if passing and (problem := passing_problem(round_.scale, *passing)):
            raise Refused(problem)
    now = extras_of(round_)
    if now == (*numbers, *passes[1:3]):
        return Effects(f"Each rater already gets {_counted(now)}.")
    if seen not in (None, digest(now)):
        raise Outdated(
            f"The draft has meanwhile been set to {_counted(now)}. Save again to put yours in its place."
        )
    for (kind, purpose), number, passing in zip(_EXTRAS, numbers, passes, strict=True):
        which = {"round": round_, "kind": kind, "purpose": purpose}
        source = PairSource.objects.filter(**which).first() or PairSource(**which)
        if number:
            if kind in SAMPLES and number != source.number:
                source.pairs, source.drawn_from = None, {}
                source.measures, source.name = [UNRELATED_BY], MelodySelection().in_words()
            source.number, source.expected = number, passing and list(passing)
            source.save()
        elif source.pk:
            source.delete_with_comparisons()
    queue_comparisons(round_, by=by)
    return Effects(f"Each rater gets {_counted(extras)}, besides any that are listed by hand.")


def _counted(extras: Extras) -> str:
    catches = how_many(extras.catch_itself + extras.catch_unrelated, "catch trial")
    return f"{how_many(extras.practice, 'practice pair')}, {catches} and {how_many(extras.repeats, 'repeat')}"


@transaction.atomic
def start_with(
    round_: Round, *, practice: int = 0, catch: int = 0, repeats: int = 0, unrelated: int = 0, by: User
) -> None:
    """What a preset gives a new draft. It follows whatever pairs the draft gets later."""
    set_extras(round_, Extras(practice, catch, 0, repeats), by=by)
    if unrelated:
        own = MelodySelection()
        round_.pair_sources.create(
            kind=Kind.UNRELATED,
            number=unrelated,
            measures=[UNRELATED_BY],
            selection=own.stored(),
            name=own.in_words(),
        )


@transaction.atomic
def copy_choices(origin: Round, draft: Round, *, by: User) -> None:
    """Give a new draft the same sources. Samples keep the pairs that were drawn."""
    hold_draft(draft, None, by)
    for source in origin.pair_sources.all():
        source.pk, source.round = None, draft
        source.save()
