"""What a curator decides in the queue of unclassified melodies."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.db.models import QuerySet

from corpus.history.entries import Aspect, cited, melody_is_gone, norm_is_gone, report
from corpus.history.undoing import undo
from corpus.melodies.storing import changing_collection, locking_collection
from corpus.models import HistoryStep, MelodyRecord, Norm
from corpus.norms.operations import move_melodies
from groundwork.effects import Effects
from groundwork.errors import Refused
from groundwork.wording import listed, quoted
from similarity.models import Decision, QueuePlace

Verdict = Decision.Verdict


def rejected_for(norm: Norm, melody_ids: Collection[str]) -> set[str]:
    """Those of the melodies for which a curator has rejected this norm."""
    return set(
        rejections().filter(record__in=melody_ids, norms__contains=[norm.pk]).values_list("record", flat=True)
    )


def rejected_norms() -> list[tuple[str, int]]:
    """Each melody and norm that a curator has ruled out for it."""
    return [(melody, norm) for melody, norms in rejections().values_list("record", "norms") for norm in norms]


def rejections() -> QuerySet[Decision]:
    return Decision.objects.exclude(verdict=Verdict.ACCEPT)


def decide(melody_id: str, verdict: str, norm_ids: Collection[int], *, by: User) -> tuple[Decision, Effects]:
    """Accept or reject one norm for an unclassified melody, or leave the melody out of all of `norm_ids`."""
    with changing_collection(by) as entry:
        if verdict != Verdict.LEAVE and len(norm_ids) != 1:
            raise Refused(f"Name the one norm to {verdict}.")
        record = MelodyRecord.with_removed.select_related("norm").filter(pk=melody_id).first()
        if not record:
            raise Refused(f"No melody has the id {melody_id}.")
        same = {"record": record, "verdict": verdict, "norms": sorted(set(norm_ids)), "made_by": by}
        if (earlier := Decision.objects.filter(**same).last()) and _still_holds(earlier, record):
            return earlier, Effects(f"You have decided so on {record} already.")
        if why := why_settled(record):
            raise Refused(why)
        norms = list(Norm.objects.filter(pk__in=norm_ids))
        if gone := set(norm_ids) - {norm.pk for norm in norms}:
            raise Refused(norm_is_gone(min(gone)))
        if verdict == Verdict.ACCEPT:
            move_melodies([melody_id], norms[0], by=by)
            done = f"{record} is now in “{norms[0]}”."
        elif verdict == Verdict.REJECT:
            done = f"“{norms[0]}” is rejected for {record}."
        else:
            move_melodies([melody_id], None, by=by)
            done = f"{record} is left unclassified."
        if verdict != Verdict.ACCEPT:
            QueuePlace.objects.filter(record=record).delete()
        also = []
        if verdict == Verdict.LEAVE and norms:
            also.append(f"The queue no longer suggests {listed(quoted(norms), 'norms')} for it.")
        return Decision.objects.create(**same), report(entry, done, also)


def _still_holds(decision: Decision, record: MelodyRecord) -> bool:
    if decision.verdict == Verdict.ACCEPT:
        return record.norm_id in decision.norms
    return record.norm_id is None and (decision.verdict == Verdict.REJECT or record.norm_chosen)


def why_settled(record: MelodyRecord) -> str:
    """Why there is nothing left to decide on this melody, if that is so."""
    if record.removed:
        return melody_is_gone(record.pk)
    if record.archived:
        return f"{record} has meanwhile been archived.{cited(Aspect.ARCHIVED, record.pk)}"
    if record.norm:
        return f"{record} has meanwhile been put in “{record.norm}”.{cited(Aspect.PLACE, record.pk)}"
    return ""


def undo_decision(pk: int, *, by: User) -> Effects:
    """Undo one's own decision, as on the History page."""
    with locking_collection(by):
        decision = Decision.objects.filter(pk=pk, made_by=by).first()
        if not decision:
            cause = cited(Aspect.DECISION, pk)
            raise Refused(f"That decision has been undone already, or is not yours.{cause}")
        made = HistoryStep.objects.filter(aspect=Aspect.DECISION, subject=str(pk)).order_by("pk").first()
        if not made or made.before:
            raise Refused(f"That cannot be undone. The norm of {decision.record_id} has been changed since.")
        return undo(made.entry, by=by)


def reconsider(record: MelodyRecord, *, by: User) -> Effects:
    """Forget every rejection for this melody, whoever made it."""
    with changing_collection(by) as entry:
        if not rejections().filter(record=record).delete()[0]:
            return Effects(f"No norm is rejected for {record}.")
        return report(entry, f"The rejections for {record} are forgotten.")


def follow_merge(norm: Norm, into: Norm) -> list[str]:
    """A rejection of a norm holds for the norm that it is merged into."""
    moved = list(rejections().filter(norms__contains=[norm.pk]))
    for rejection in moved:
        rejection.norms = sorted({into.pk if pk == norm.pk else pk for pk in rejection.norms})
    Decision.objects.bulk_update(moved, ["norms"], batch_size=200)
    if not moved:
        return []
    melodies = listed({rejection.record_id for rejection in moved}, "melodies")
    return [f"The queue's rejection of “{norm}” for {melodies} now holds for “{into}”."]


def revert_decisions(steps: QuerySet[HistoryStep]) -> None:
    rows = dict(steps.values_list("subject", "before"))
    Decision.objects.filter(pk__in=[int(pk) for pk in rows]).delete()
    Decision.objects.bulk_create(Decision(**row) for row in rows.values() if row)
