"""A curator's corrections of a norm's alignment. They are undone through the history."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db.models import QuerySet
from msgspec import msgpack

from corpus.history.entries import report
from corpus.melodies.storing import changing_collection
from corpus.models import HistoryEntry, HistoryStep, Norm
from groundwork.effects import Effects
from groundwork.errors import Refused, refusing
from similarity.aligned.alignments import Alignment, alignment_of, inputs_of, standing_for
from similarity.models import AlignmentCorrection
from similarity.synopsis.corrections import move_notes


def correct_alignment(
    norm: Norm, state: str, melody: str, first: int, columns: Sequence[float], *, by: User
) -> Effects:
    """Gives these columns to a melody's notes from `first` on. `state` is of the alignment that was seen."""
    alignment_of(norm)  # a job that this starts must outlast the transaction
    with changing_collection(by) as entry:
        alignment = _as_seen(norm, state)
        if not (synopsis := alignment.synopsis) or melody not in alignment.versions:
            raise Refused(f"{melody} is not in “{norm}”.")
        before = [variant.columns for variant in synopsis.variants]
        with refusing(ValueError):
            after = move_notes(before, synopsis.ids.index(melody), first, columns)
        if after == before:
            return Effects("That leaves the alignment as it is.")
        _keep(norm, msgpack.encode(after), entry)
        last = first + len(columns)
        notes = (
            f"Note {last} of {melody} is"
            if len(columns) == 1
            else f"Notes {first + 1} to {last} of {melody} are"
        )
        return report(entry, f"{notes} moved in the alignment of “{norm}”.")


def align_afresh(norm: Norm, state: str, *, by: User) -> Effects:
    """Sets all corrections aside."""
    alignment_of(norm)
    with changing_collection(by) as entry:
        if not _as_seen(norm, state).is_corrected:
            return Effects(f"The alignment of “{norm}” has no corrections.")
        _keep(norm, None, entry)
        return report(entry, f"“{norm}” is aligned afresh, without its corrections.")


def latest_correction(norm: Norm) -> AlignmentCorrection | None:
    latest = AlignmentCorrection.objects.filter(pk__in=inputs_of(norm).corrections[:1])
    return latest.select_related("entry__by").defer("packed", "melodies", "versions").first()


def revert_corrections(steps: QuerySet[HistoryStep]) -> None:
    """Each correction holds all before it, so they are undone and done again in their order."""
    for step in steps:
        correction = AlignmentCorrection.objects.defer("packed").get(pk=int(step.subject))
        latest = standing_for(correction.melodies).exclude(pk=correction.pk).defer("packed").first()
        if (latest and latest.pk) != correction.follows:
            if latest and latest.pk > (correction.follows or 0):
                raise Refused(f"The alignment has been corrected since. ({latest.entry})")
            raise Refused("It rests on an earlier correction of the alignment, which has been undone.")
        correction.stands = step.before is not None
        correction.save(update_fields=["stands"])


def _as_seen(norm: Norm, state: str) -> Alignment:
    if (alignment := alignment_of(norm)).state != state:
        raise Refused(
            f"The alignment of “{norm}” has changed since you saw it, so nothing was done. "
            "Look at it as it is now, and try again if you still want to."
        )
    return alignment


def _keep(norm: Norm, packed: bytes | None, entry: HistoryEntry) -> None:
    ids, versions, _, earlier = inputs_of(norm)
    AlignmentCorrection.objects.create(
        melodies=list(ids),
        versions=list(versions),
        packed=packed,
        norm_then=norm.pk,
        follows=max(earlier, default=None),
        entry=entry,
    )
