"""A draft round: its comparisons follow the collection, and the curator reviews them."""

from collections.abc import Iterable, Sequence

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Q, QuerySet

from annotations.answers import MAX_TRANSPOSITION
from annotations.domain.assignments import lock
from annotations.models import Comparison, Round
from annotations.scheme import DIMENSIONS, Scheme
from corpus.domain.engraving import staves_of
from corpus.domain.norms import choose_reference
from corpus.domain.versions import confirm_lines
from corpus.errors import Refused
from corpus.jobs import enqueue, latest_job, report_progress
from corpus.models import Job, MelodyRecord, MelodyVersion, Norm
from corpus.roles import CURATOR, require
from similarity.domain.norm_fit import members_of, most_typical


@transaction.atomic
def save_draft(
    round_: Round,
    *,
    name: str,
    scheme: Scheme,
    norms: Iterable[Norm],
    raters: Iterable[User],
    raters_per_comparison: int | None = None,
    by: User,
) -> Round:
    """Create or change a draft. `queue_comparisons` then brings its comparisons up to date."""
    require(by, CURATOR)
    if round_.pk:
        lock(round_, Round.Status.DRAFT)
    rated = {*scheme.per_line, *scheme.whole}
    if not rated or not rated.issubset(DIMENSIONS):
        raise Refused(f"A scheme rates at least one of {', '.join(DIMENSIONS)}, and nothing else.")
    if Round.objects.filter(name=name).exclude(pk=round_.pk).exists():
        raise Refused(f"There is already a round named “{name}”.")
    round_.name, round_.raters_per_comparison = name, raters_per_comparison
    round_.per_line, round_.whole = list(scheme.per_line), list(scheme.whole)
    round_.save()
    round_.norms.set(norms)
    round_.raters.set(raters)
    return round_


def queue_comparisons(round_: Round, *, by: User) -> Job:
    require(by, CURATOR)
    return enqueue(propose_comparisons, round_.pk, title="Pairing the lines", by=by)


@transaction.atomic
def refresh_draft(round_: Round, *, confirming_lines: bool = False, by: User) -> None:
    require(by, CURATOR)
    lock(round_, Round.Status.DRAFT)
    if confirming_lines:
        confirm_proposed_lines(round_, by=by)
    queue_comparisons(round_, by=by)


@transaction.atomic
def queue_references(round_: Round, *, by: User) -> Job:
    """Give each norm of the draft that has no reference its most typical melody."""
    require(by, CURATOR)
    lock(round_, Round.Status.DRAFT)
    return enqueue(propose_references, round_.pk, title="Choosing the references", by=by)


def latest_preparation(round_: Round) -> Job | None:
    jobs = latest_job(propose_comparisons, round_.pk), latest_job(propose_references, round_.pk)
    return max(filter(None, jobs), key=lambda job: job.pk, default=None)


def without_reference(round_id: int) -> QuerySet[Norm]:
    return Norm.objects.filter(rounds=round_id).exclude(reference__archived=False)


def propose_references(round_id: int) -> None:
    norms = list(without_reference(round_id))
    for done, norm in enumerate(norms):
        report_progress(done, len(norms))
        typical = most_typical(members) if (members := members_of(norm.pk)) else None
        # A curator may have chosen one meanwhile.
        if typical and without_reference(round_id).filter(pk=norm.pk).exists():
            choose_reference(norm, typical.pk, by=None)
    propose_comparisons(round_id)


def propose_comparisons(round_id: int) -> None:
    """Set each variant against its norm's reference. A review is kept while the music is the same."""
    from similarity.alignment.pairing import pair_lines

    with transaction.atomic():
        round_ = Round.objects.select_for_update().filter(pk=round_id, status=Round.Status.DRAFT).first()
        if round_ is None:
            return
        wanted = _wanted(round_)
        present = {
            (c.norm_name, c.reference_id, c.variant_id): c
            for c in round_.comparisons.select_related("reference", "variant")
        }
        reviewed = {
            (c.reference.digest, c.variant.digest): (c.pairing, c.transposition) for c in present.values()
        }
        round_.comparisons.filter(pk__in=[c.pk for key, c in present.items() if key not in wanted]).delete()
        new = sorted(wanted - present.keys())
        versions = MelodyVersion.objects.in_bulk({pk for _, *pair in new for pk in pair})
        comparisons = []
        for done, (norm_name, *pair) in enumerate(new):
            report_progress(done, len(new))
            reference, variant = (versions[pk] for pk in pair)
            pairing, semitones = reviewed.get((reference.digest, variant.digest)) or (
                [line + 1 for line in pair_lines(reference.melody, variant.melody)],
                propose_transposition(reference, variant),
            )
            comparisons.append(
                Comparison(
                    round=round_,
                    norm_name=norm_name,
                    reference=reference,
                    variant=variant,
                    pairing=pairing,
                    transposition=semitones,
                )
            )
        Comparison.objects.bulk_create(comparisons, batch_size=2000)


def propose_transposition(reference: MelodyVersion, variant: MelodyVersion) -> int:
    from similarity.alignment.pairing import transposition

    return max(-MAX_TRANSPOSITION, min(MAX_TRANSPOSITION, transposition(reference.melody, variant.melody)))


def engrave_comparisons(round_id: int) -> None:
    """Fill the cache, so that no rater waits for the engraver."""
    comparisons = Comparison.objects.filter(round=round_id).select_related("reference", "variant")
    total = comparisons.count()
    for done, comparison in enumerate(comparisons.iterator(200)):
        report_progress(done, total)
        staves_of([(comparison.reference, 0), (comparison.variant, comparison.transposition)])


def is_up_to_date(round_: Round) -> bool:
    return _wanted(round_) == set(round_.comparisons.values_list("norm_name", "reference", "variant"))


def with_proposed_lines(round_: Round) -> QuerySet[MelodyRecord]:
    return MelodyRecord.objects.filter(norm__rounds=round_, archived=False, current__lines_proposed=True)


@transaction.atomic
def confirm_proposed_lines(round_: Round, *, by: User) -> None:
    require(by, CURATOR)
    lock(round_, Round.Status.DRAFT)
    for record in with_proposed_lines(round_).select_related("current").order_by("pk"):
        confirm_lines(record.current, by=by)


@transaction.atomic
def review_comparison(comparison: Comparison, pairing: Sequence[int], semitones: int, *, by: User) -> None:
    """Change the reference line proposed for each variant line, and the transposition shown."""
    require(by, CURATOR)
    lock(comparison.round, Round.Status.DRAFT)
    lines = range(1, comparison.reference.line_count + 1)
    if len(pairing) != comparison.variant.line_count or not all(line in lines for line in pairing):
        raise Refused(f"Each line of the variant needs a line of the reference, from 1 to {lines[-1]}.")
    if abs(semitones) > MAX_TRANSPOSITION:
        raise Refused(f"A transposition is at most {MAX_TRANSPOSITION} semitones up or down.")
    if not Comparison.objects.filter(pk=comparison.pk).update(pairing=list(pairing), transposition=semitones):
        raise Refused("The draft has just been updated, and no longer has this comparison.")


@transaction.atomic
def delete_draft(round_: Round, *, by: User) -> None:
    require(by, CURATOR)
    lock(round_, Round.Status.DRAFT)
    round_.delete()


def _wanted(round_: Round) -> set[tuple[str, int, int]]:
    variants = MelodyRecord.objects.filter(
        ~Q(pk=F("norm__reference")), norm__rounds=round_, archived=False, norm__reference__archived=False
    )
    return set(variants.values_list("norm__name", "norm__reference__current", "current"))
