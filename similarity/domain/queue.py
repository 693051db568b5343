"""The queue of unclassified melodies: what it suggests, and what a curator decides there."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, NamedTuple

from django.contrib.auth.models import User
from django.db.models import QuerySet

from corpus.domain.norms import move_melodies
from corpus.domain.storing import changing_collection
from corpus.errors import Refused
from corpus.models import MelodyRecord, Norm
from similarity.models import Decision, QueuePlace

if TYPE_CHECKING:
    from similarity.domain.index_search import NormSuggestion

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
    from similarity.domain.index_search import suggest_norms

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


def _refusals() -> QuerySet[Decision]:
    return Decision.objects.exclude(verdict=Decision.Verdict.ACCEPT)


def decide(melody_id: str, verdict: str, norm_ids: Collection[int], *, by: User) -> Decision:
    """Accept or reject one norm for an unclassified melody, or leave the melody out of all of `norm_ids`."""
    with changing_collection(by):
        record = MelodyRecord.objects.filter(pk=melody_id, archived=False).first()
        if not record:
            raise Refused(f"{melody_id} is archived, or not in the collection.")
        if record.norm:
            raise Refused(f"{melody_id} has meanwhile been put in “{record.norm}”.")
        if verdict != Decision.Verdict.LEAVE and len(norm_ids) != 1:
            raise Refused(f"Name the one norm to {verdict}.")
        if verdict == Decision.Verdict.ACCEPT:
            if not (norm := Norm.objects.filter(pk__in=norm_ids).first()):
                raise Refused("That norm has just been merged or dissolved by someone else.")
            move_melodies([melody_id], norm, by=by)
        elif verdict == Decision.Verdict.LEAVE:
            move_melodies([melody_id], None, by=by)
        if verdict != Decision.Verdict.ACCEPT:
            QueuePlace.objects.filter(record=record).delete()
        return Decision.objects.create(
            record=record, verdict=verdict, norms=list(norm_ids), was_chosen=record.norm_chosen, made_by=by
        )


def undo_decision(pk: int, *, by: User) -> None:
    """Only one's own, and only if that overrules nothing that has been done since."""
    with changing_collection(by):
        decision = Decision.objects.filter(pk=pk, made_by=by).select_related("record").first()
        if not decision:
            raise Refused("That decision has been undone already, or is not yours.")
        record = decision.record
        if decision.verdict == Decision.Verdict.ACCEPT:
            if record.norm_id not in decision.norms:
                raise Refused(f"{record.pk} has been moved since, so it stays where it is.")
            if Norm.objects.filter(reference=record).exists():
                raise Refused(f"{record.pk} has become the reference of its norm, so it stays there.")
            move_melodies([record.pk], None, by=by)
        if decision.verdict != Decision.Verdict.REJECT:
            MelodyRecord.objects.filter(pk=record.pk, norm=None).update(norm_chosen=decision.was_chosen)
        decision.delete()


def reconsider(record: MelodyRecord, *, by: User) -> None:
    """Forget every rejection for this melody, whoever made it."""
    with changing_collection(by):
        _refusals().filter(record=record).delete()
