"""How a draft stands beside the collection, and whether it is still what a curator was shown."""

from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.template.defaultfilters import pluralize

from annotations.models import Comparison, Purpose, Round
from annotations.recordings.choosing import recordings_state
from annotations.rounds.passing import passing_problem
from annotations.rounds.selections import MelodySelection
from annotations.rounds.wanted import MOST_PAIRS, ComparedVersions, Kind, PairKey, Wanted
from corpus.models import BY_ID, MelodyRecord, Norm
from corpus.notation.melody import MAX_LINES
from groundwork.derived.editions import digest
from groundwork.errors import Refused
from groundwork.tables.ordering import id_order
from groundwork.wording import some_of


class Outdated(Refused):
    """What the curator was shown has changed since."""


class Settings(NamedTuple):
    """What a curator chooses for a draft. Norms and raters are ids."""

    name: str
    design: dict[str, str]  # in words
    norms: list[int]
    raters: list[int]
    raters_per_comparison: int | None


def settings_of(round_: Round) -> Settings:
    norms, raters = (sorted(many.values_list("pk", flat=True)) for many in (round_.norms, round_.raters))
    return Settings(round_.name, round_.design.in_words(), norms, raters, round_.raters_per_comparison)


def present_pairs(round_: Round) -> dict[PairKey, ComparedVersions]:
    return {key: pair for key, (_, pair) in stored_pairs(round_).items()}


def stored_pairs(round_: Round) -> dict[PairKey, tuple[int, ComparedVersions]]:
    """With the id of each comparison."""
    rows = round_.comparisons.values_list(
        "pk", "variant__record", "reference__record", "purpose", *ComparedVersions._fields
    )
    found = {}
    for pk, variant, reference, purpose, *fields in rows:
        pair = ComparedVersions._make(fields)
        found[PairKey(variant, reference if pair.source else "", purpose)] = pk, pair
    return found


def obstacles_in_pairs(round_: Round, wanted: Wanted) -> list[str]:
    """Why a draft's comparisons cannot be frozen as they are."""
    found = []
    if norms := without_reference(round_.pk):
        found.append(f"Choose a reference melody for {some_of(norms)}.")
    if long := with_too_many_lines(round_):
        found.append(
            f"{some_of(long)} {pluralize(len(long), 'has,have')} more than {MAX_LINES} lines, which is too "
            f"many to compare. Archive {pluralize(len(long), 'it,them')}, or import a shorter version."
        )
    present = present_pairs(round_)
    if wanted.too_many:
        found.append(f"The draft has grown past {MOST_PAIRS:,} pairs, which is the limit. Choose fewer.")
    elif wanted.pairs != present:
        what = "the chosen pairs and melodies" if round_.pair_sources.exists() else "the norms"
        found.append(
            f"The comparisons do not match {what} as they are now. Update them, and look them over."
            + _differences(wanted.pairs, present)
        )
    elif any(wanted.melodies or not MelodySelection(**s.selection).is_empty for s in wanted.undrawn):
        found.append("A sample has not been drawn yet. Update the comparisons.")
    elif not wanted.melodies and not long:
        found.append(
            "There is nothing to compare. Choose a norm with a reference and at least one variant, "
            "or add pairs below."
        )
    passes = {tuple(pair.expected) for pair in wanted.pairs.values() if pair.expected}
    if problems := sorted(filter(None, (passing_problem(round_.scale, *passing) for passing in passes))):
        found.append(f"A catch trial does not fit the round’s scale. {problems[0]}")
    if proposed := with_proposed_lines(round_).count():
        found.append(
            f"The lines of {proposed} melod{pluralize(proposed, 'y,ies')} are only proposed. Confirm them."
        )
    # Whoever confirmed a melody's lines has seen its bars, so its barring stays marked but holds up no round.
    if guessed := with_guessed_barring(round_).filter(current__lines_proposed=True).count():
        found.append(
            f"The barring of {guessed} melod{pluralize(guessed, 'y,ies')} is only guessed. Confirm it."
        )
    return found


def _differences(wanted: dict[PairKey, ComparedVersions], present: dict[PairKey, ComparedVersions]) -> str:
    differences: dict[str, set[PairKey]] = {
        "New": wanted.keys() - present.keys(),
        "Changed": {key for key in wanted.keys() & present if wanted[key] != present[key]},
        "No longer compared": present.keys() - wanted.keys(),
    }
    return "".join(
        f" {kind}: {some_of(sorted(keys, key=lambda key: id_order(str(key))))}."
        for kind, keys in differences.items()
        if keys
    )


def without_reference(round_id: int) -> QuerySet[Norm]:
    return Norm.objects.filter(rounds=round_id).exclude(reference__archived=False)


def with_proposed_lines(round_: Round) -> QuerySet[MelodyRecord]:
    """Only a round that rates lines needs them confirmed."""
    if not round_.per_line:
        return MelodyRecord.objects.none()
    return _melodies_of(round_).filter(current__lines_proposed=True)


def with_guessed_barring(round_: Round) -> QuerySet[MelodyRecord]:
    """Only a round that shows the notation needs it confirmed."""
    if not round_.presentation.notation:
        return MelodyRecord.objects.none()
    return _melodies_of(round_).filter(current__barring_guessed=True)


def _melodies_of(round_: Round) -> QuerySet[MelodyRecord]:
    chosen = round_.comparisons.exclude(source=None)
    removed = round_.pair_sources.filter(kind=Kind.REMOVED).values_list("pairs", flat=True).first() or ()
    of_norms = Q(norm__in=round_.norms.all()) & ~Q(
        pk__in=[variant for _, variant, purpose in removed if purpose == Purpose.RATED], reference_of=None
    )
    return MelodyRecord.objects.filter(
        of_norms
        | Q(pk__in=round_.comparisons.values("variant__record"))
        | Q(pk__in=chosen.values("reference__record")),
        archived=False,
        current__line_count__lte=MAX_LINES,
    ).order_by(*BY_ID)


def with_too_many_lines(round_: Round) -> QuerySet[MelodyRecord]:
    of_norms = MelodyRecord.objects.filter(norm__rounds=round_, archived=False)
    return of_norms.filter(current__line_count__gt=MAX_LINES).order_by(*BY_ID)


def settings_stamp(round_: Round) -> str:
    """A form sends a stamp back as `seen`, and is refused if the stamp is no longer the same."""
    return digest(settings_of(round_))


def draft_stamp(round_: Round, pairs: str = "") -> str:
    """`pairs` is the draft's `pairs_stamp`, if that is at hand."""
    sources = round_.pair_sources.values_list("pk", "number", "seed")
    pairs = pairs or pairs_stamp(Wanted(round_))
    return digest(settings_of(round_), list(sources), pairs, *recordings_state(round_))


def pairs_stamp(wanted: Wanted) -> str:
    return digest(sorted(wanted.pairs.items()))


def music_stamp(comparison: Comparison) -> str:
    return digest(comparison.reference.digest, comparison.variant.digest)


def review_stamp(comparison: Comparison) -> str:
    return f"{music_stamp(comparison)}-{digest(comparison.pairing, comparison.transposition)}"
