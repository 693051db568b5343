"""Storing the comparisons of a draft, each with a proposed pairing and transposition, and engraving them."""

from collections.abc import Mapping

from annotations.models import Comparison, Review, Round
from annotations.rating.answers import MAX_TRANSPOSITION
from annotations.rounds.draft_state import (
    stored_pairs,
)
from annotations.rounds.wanted import ComparedVersions, PairKey
from corpus.melodies.engraving import staves_of
from corpus.models import MelodyVersion
from groundwork.jobs import background, report_progress
from groundwork.tables.ordering import id_order


def store_comparisons(round_: Round, wanted: Mapping[PairKey, ComparedVersions]) -> None:
    from similarity.alignment.pairing import pair_lines

    stored = stored_pairs(round_)
    sides, music = ("reference", "variant"), ("reference__music", "variant__music")
    comparisons = round_.comparisons.select_related(*sides).defer(*music)
    reviews = round_.reviews.select_related(*sides).defer(*music).order_by("pk")
    known: list[Comparison | Review] = [*comparisons, *reviews]
    earlier = {_music(one.reference, one.variant): one for one in known}
    round_.comparisons.filter(pk__in=[stored[key][0] for key in stored.keys() - wanted.keys()]).delete()
    changed = sorted(
        (key for key in wanted if key not in stored or stored[key][1] != wanted[key]),
        key=lambda key: (
            wanted[key].source or 0,
            wanted[key].norm_name,
            id_order(key.reference),
            id_order(key.variant),
        ),
    )
    versions = MelodyVersion.objects.in_bulk(
        {pk for key in changed for pk in (wanted[key].reference, wanted[key].variant)}
    )
    proposed = []
    for done, key in enumerate(changed):
        report_progress(done, len(changed))
        pair = wanted[key]
        reference, variant = versions[pair.reference], versions[pair.variant]
        new = Comparison(
            stored[key][0] if key in stored else None,
            round=round_,
            norm_name=pair.norm_name,
            reference=reference,
            variant=variant,
            purpose=key.purpose,
            source_id=pair.source,
            expected=pair.expected,
            showings=pair.showings,
        )
        if kept := earlier.get(_music(reference, variant)):
            new.pairing, new.transposition = kept.pairing, kept.transposition
            new.review = kept if isinstance(kept, Review) else None
        else:
            new.pairing = [line + 1 for line in pair_lines(reference.melody, variant.melody)]
            new.transposition = propose_transposition(reference, variant)
        proposed.append(new)
    Comparison.objects.bulk_create(
        proposed,
        batch_size=2000,
        update_conflicts=True,
        update_fields=[*ComparedVersions._fields, "pairing", "transposition", "review"],
        unique_fields=["id"],
    )


def _music(reference: MelodyVersion, variant: MelodyVersion) -> tuple[str, ...]:
    """While this is the same, a pairing holds."""
    return variant.record_id, reference.digest, variant.digest


def propose_transposition(reference: MelodyVersion, variant: MelodyVersion) -> int:
    from similarity.alignment.pairing import transposition

    return max(-MAX_TRANSPOSITION, min(MAX_TRANSPOSITION, transposition(reference.melody, variant.melody)))


@background("engrave_comparisons")
def engrave_comparisons(round_id: int) -> None:
    """Fill the cache, so that no rater waits for the engraver."""
    comparisons = Comparison.objects.filter(round=round_id).select_related("reference", "variant")
    total = comparisons.count()
    for done, comparison in enumerate(comparisons.iterator(200)):
        report_progress(done, total)
        if not comparison.too_long:
            staves_of([(comparison.reference, 0), (comparison.variant, comparison.transposition)])
