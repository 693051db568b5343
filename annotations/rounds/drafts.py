"""A draft round: its comparisons follow the collection, and the curator reviews them.

`seen` is always a stamp of `draft_state`, of what the curator was shown. Without it nothing is checked.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from django.contrib.auth.models import User
from django.db import transaction

from annotations.design import USUAL_MODES, Design, Groups
from annotations.models import Comparison, Round
from annotations.presentation import Presentation
from annotations.rating.answers import MAX_TRANSPOSITION
from annotations.rounds.design_rules import checked, set_design
from annotations.rounds.draft_state import (
    Outdated,
    Settings,
    draft_stamp,
    music_stamp,
    review_stamp,
    settings_of,
    settings_stamp,
    with_guessed_barring,
    with_proposed_lines,
    without_reference,
)
from annotations.rounds.drawing import draw_samples, has_undrawn
from annotations.rounds.locks import hold_round
from annotations.rounds.names import free_name
from annotations.rounds.proposing import store_comparisons
from annotations.rounds.readiness import is_large, readiness_of
from annotations.rounds.selections import require_norms
from annotations.rounds.wanted import Wanted
from annotations.scale import ZERO_TO_TWO, Scale
from annotations.scheme import Scheme
from corpus.history.entries import report
from corpus.melodies.storing import changing_collection
from corpus.melodies.versions import confirm_barring, confirm_lines
from corpus.models import Norm
from corpus.norms.operations import choose_reference
from groundwork.effects import Effects
from groundwork.errors import Refused
from groundwork.jobs import background, enqueue, latest_job, report_progress
from groundwork.models import Job
from groundwork.roles import CURATOR, require
from groundwork.wording import how_many, some_of
from similarity.sorting.norm_fit import members_of, most_typical


def hold_draft(round_: Round, seen: str | None, by: User) -> None:
    require(by, CURATOR)
    hold_round(round_, Round.Status.DRAFT)
    if seen is not None and seen != draft_stamp(round_):
        raise Outdated(
            "The draft or its melodies have changed since this page was shown, so nothing was done. "
            "Look it over, and try again."
        )


@transaction.atomic
def save_draft(
    round_: Round,
    *,
    name: str,
    scheme: Scheme,
    scale: Scale = ZERO_TO_TWO,
    criteria: Mapping[str, str] | None = None,
    modes: Groups = USUAL_MODES,
    presentation: Presentation | None = None,
    norms: Iterable[Norm],
    raters: Iterable[User],
    raters_per_comparison: int | None = None,
    seen: str | None = None,
    by: User,
) -> Round:
    """Create or change a draft. `queue_comparisons` then brings its comparisons up to date."""
    require(by, CURATOR)
    design = checked(Design(scheme, scale, criteria or {}, modes, presentation or Presentation()))
    keys = sorted({norm.pk for norm in norms}), sorted({rater.pk for rater in raters})
    wanted = Settings(free_name(name, round_), design.in_words(), *keys, raters_per_comparison)
    if round_.pk:
        hold_round(round_, Round.Status.DRAFT)
        if seen not in (None, settings_stamp(round_)) and (other := _set_otherwise(round_, wanted)):
            raise Outdated(
                f"The draft has been changed since you opened this form, and now has {'; '.join(other)}. "
                "Your choices are still below. Save again to put them in its place."
            )
    require_norms(wanted.norms)
    round_.name, round_.raters_per_comparison = wanted.name, raters_per_comparison
    set_design(round_, design)
    round_.save()
    round_.norms.set(wanted.norms)
    round_.raters.set(wanted.raters)
    return round_


def _set_otherwise(round_: Round, wanted: Settings) -> list[str]:
    """The draft's settings that are not the wanted ones, in words."""
    design = round_.design.in_words().items()
    words = [
        f"the name “{round_}”",
        ", ".join(f"{part.lower()}: {now or 'none'}" for part, now in design if now != wanted.design[part]),
        f"as norms {some_of(round_.norms.all(), 10) or 'none'}",
        f"as raters {some_of(round_.raters.order_by('username'), 10) or 'nobody'}",
        f"{round_.raters_per_comparison or 'all'} of the raters for each comparison",
    ]
    return [said for said, now, new in zip(words, settings_of(round_), wanted, strict=True) if now != new]


def queue_comparisons(round_: Round, *, by: User) -> Job:
    require(by, CURATOR)
    drawing = has_undrawn(round_.pk)
    title = (
        "Drawing the sample" if drawing else "Pairing the lines" if round_.per_line else "Making the pairs"
    )
    return enqueue(propose_comparisons, round_.pk, title=title, by=by, long=drawing)


@transaction.atomic
def refresh_draft(
    round_: Round, *, confirming_lines: bool = False, seen: str | None = None, by: User
) -> Effects:
    hold_draft(round_, seen if confirming_lines else None, by)
    queue_comparisons(round_, by=by)
    if confirming_lines:
        return confirm_proposed_lines(round_, by=by)
    return Effects("The draft is set to follow its norms and melodies as they are now.")


@transaction.atomic
def queue_references(round_: Round, *, by: User) -> Effects:
    """Give each norm of the draft that has no reference its most typical melody."""
    hold_draft(round_, None, by)
    if not (norms := without_reference(round_.pk)):
        return Effects("Every norm of the draft has a reference already.")
    enqueue(propose_references, round_.pk, by.pk, key=str(round_.pk), title="Choosing the references", by=by)
    return Effects(
        f"A reference is being chosen for {some_of(norms, 10)}.",
        ["It becomes the norm's reference outside this draft too. It can be undone under History."],
    )


def latest_preparation(round_: Round) -> Job | None:
    jobs = latest_job(propose_comparisons, round_.pk), latest_job(propose_references, key=str(round_.pk))
    return max(filter(None, jobs), key=lambda job: job.pk, default=None)


@background("propose_references")
def propose_references(round_id: int, curator_id: int | None = None) -> None:
    curator = User.objects.get(pk=curator_id) if curator_id else None
    norms, typical = list(without_reference(round_id)), {}
    for done, norm in enumerate(norms):
        report_progress(done, len(norms))
        if melody := most_typical(members) if (members := members_of(norm.pk)) else None:
            typical[norm.pk] = melody.pk
    with changing_collection(curator) as entry:
        # A curator may have chosen one meanwhile.
        still = list(without_reference(round_id).filter(pk__in=typical))
        for norm in still:
            choose_reference(norm, typical[norm.pk], by=curator)
        report(entry, f"The most typical melody is now the reference of {some_of(still)}.")
    propose_comparisons(round_id)


@background("propose_comparisons")
def propose_comparisons(round_id: int) -> None:
    """Draw any new samples, and make the draft's comparisons. Each keeps its id throughout."""
    draw_samples(round_id)
    with transaction.atomic():
        round_ = Round.objects.select_for_update().filter(pk=round_id, status=Round.Status.DRAFT).first()
        if round_ and not (wanted := Wanted(round_)).too_many:
            store_comparisons(round_, wanted.pairs)
    if round_ and is_large(round_id):
        with suppress(Round.DoesNotExist):
            readiness_of(round_)  # so that the page need not wait a second time


@transaction.atomic
def confirm_proposed_lines(round_: Round, *, by: User) -> Effects:
    """Also confirms each barring that is only guessed."""
    hold_draft(round_, None, by)
    kinds = (
        (with_proposed_lines, confirm_lines, "The lines of {} are"),
        (with_guessed_barring, confirm_barring, "The barring of {} is"),
    )
    done = []
    with changing_collection(by) as entry:
        for unconfirmed, confirm, subject in kinds:
            if records := list(unconfirmed(round_).select_related("current")):
                for number, record in enumerate(records):
                    report_progress(number, len(records))
                    confirm(record.current, by=by)
                done.append(
                    f"{subject.format(some_of(records))} confirmed, in “{round_}” and everywhere else."
                )
        return report(entry, " ".join(done) or "No melody of the draft has proposed lines.")


@transaction.atomic
def review_comparison(
    comparison: Comparison, pairing: Sequence[int], semitones: int, *, seen: str | None = None, by: User
) -> Effects:
    """Change the reference line proposed for each variant line, and the transposition shown."""
    hold_draft(comparison.round, None, by)
    now = (
        Comparison.objects.select_related("reference", "variant", "review__by")
        .filter(pk=comparison.pk)
        .first()
    )
    if now is None:
        raise Outdated("The draft has just been updated, and no longer has this comparison.")
    if not (seen or review_stamp(comparison)).startswith(music_stamp(now)):
        raise Outdated(
            "The melodies or their lines have changed meanwhile, so your review was not saved. "
            "Look at them again."
        )
    lines = range(1, now.reference.line_count + 1)
    if len(pairing) != now.variant.line_count or not all(line in lines for line in pairing):
        raise Refused(f"Each line of the variant needs a line of the reference, from 1 to {lines[-1]}.")
    if abs(semitones) > MAX_TRANSPOSITION:
        raise Refused(f"A transposition is at most {MAX_TRANSPOSITION} semitones up or down.")
    melody, chosen = now.variant.record_id, {"pairing": list(pairing), "transposition": semitones}
    if now.review and (now.pairing, now.transposition) == tuple(chosen.values()):
        return Effects(f"{melody} is already reviewed with this pairing.")
    if now.review and seen not in (None, review_stamp(now)):
        raise Outdated(
            f"{now.review.by} has meanwhile saved the pairing {' '.join(map(str, now.pairing))}, transposed "
            f"by {now.transposition}. Save again to put yours in its place."
        )
    review = now.round.reviews.create(reference=now.reference, variant=now.variant, by=by, **chosen)
    Comparison.objects.filter(pk=now.pk).update(review=review, **chosen)
    return Effects(f"The pairing of {melody} is saved, and marked as reviewed.")


@transaction.atomic
def delete_draft(round_: Round, *, seen: str | None = None, by: User) -> Effects:
    hold_draft(round_, seen, by)
    reviewed = round_.comparisons.exclude(review=None).count()
    round_.delete()
    also = [f"Its {how_many(reviewed, 'review')} went with it."] if reviewed else []
    return Effects(f"The draft “{round_}” is deleted. Its norms and melodies are unchanged.", also)
