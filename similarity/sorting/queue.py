"""The queue of unclassified melodies: what it suggests, and what a curator decides there."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, NamedTuple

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

if TYPE_CHECKING:
    from similarity.search.relatives import NormSuggestion

Verdict = Decision.Verdict
MOST_OFFERED = 3
WORTH_OFFERING = 0.01  # the confidence that any suggestion but the first needs
_CONSIDERED = 12


class Offer(NamedTuple):
    norms: "list[NormSuggestion]"  # the likeliest first, without those that were rejected
    no_norm: float  # the chance that no norm fits but, perhaps, a rejected one
    rejected: list[Norm]

    @property
    def confidence(self) -> float:
        return self.norms[0].confidence if self.norms else 0

    @property
    def none_fits(self) -> bool:
        return self.no_norm > self.confidence or not self.norms


def offers_for(records: Sequence[MelodyRecord]) -> list[Offer]:
    """A rejection does not raise the confidence in the other norms: only these figures are calibrated."""
    from similarity.search.relatives import suggest_norms

    rejected: dict[str, set[int]] = {record.pk: set() for record in records}
    for melody, norms in _refusals().filter(record__in=records).values_list("record", "norms"):
        rejected[melody].update(norms)
    offers = []
    for record, suggestions in zip(records, suggest_norms(records, limit=_CONSIDERED), strict=True):
        out = [one for one in suggestions.norms if one.norm.pk in rejected[record.pk]]
        left = [one for one in suggestions.norms if one not in out][:MOST_OFFERED]
        left[1:] = [one for one in left[1:] if one.confidence >= WORTH_OFFERING]
        no_norm = suggestions.no_norm + sum(one.confidence for one in out)
        offers.append(Offer(left, no_norm, [one.norm for one in out]))
    return offers


def rejected_for(norm: Norm, melody_ids: Collection[str]) -> set[str]:
    """Those of the melodies for which a curator has rejected this norm."""
    return set(
        _refusals().filter(record__in=melody_ids, norms__contains=[norm.pk]).values_list("record", flat=True)
    )


def rejected_norms() -> list[tuple[str, int]]:
    """Each melody and norm that a curator has ruled out for it."""
    return [(melody, norm) for melody, norms in _refusals().values_list("record", "norms") for norm in norms]


def _refusals() -> QuerySet[Decision]:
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
        if not _refusals().filter(record=record).delete()[0]:
            return Effects(f"No norm is rejected for {record}.")
        return report(entry, f"The rejections for {record} are forgotten.")


def follow_merge(norm: Norm, into: Norm) -> list[str]:
    """A rejection of a norm holds for the norm that it is merged into."""
    rejections = list(_refusals().filter(norms__contains=[norm.pk]))
    for rejection in rejections:
        rejection.norms = sorted({into.pk if pk == norm.pk else pk for pk in rejection.norms})
    Decision.objects.bulk_update(rejections, ["norms"], batch_size=200)
    if not rejections:
        return []
    melodies = listed({rejection.record_id for rejection in rejections}, "melodies")
    return [f"The queue's rejection of “{norm}” for {melodies} now holds for “{into}”."]


def revert_decisions(steps: QuerySet[HistoryStep]) -> None:
    rows = dict(steps.values_list("subject", "before"))
    Decision.objects.filter(pk__in=[int(pk) for pk in rows]).delete()
    Decision.objects.bulk_create(Decision(**row) for row in rows.values() if row)
