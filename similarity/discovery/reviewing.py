"""Accepting and rejecting proposals. Each answer is one entry of the history, and is undone there."""

from collections.abc import Collection, Sequence

from django.contrib.auth.models import User
from django.db.models import QuerySet

from corpus.history.entries import Aspect, cited, report
from corpus.melodies.storing import changing_collection
from corpus.models import Acceptance, HistoryEntry, HistoryStep, MelodyRecord, Norm
from corpus.norms.operations import choose_reference, create_norm, merge_norms, move_melodies, split_norm
from groundwork.effects import Effects
from groundwork.errors import Refused
from groundwork.wording import listed, listed_are
from similarity.discovery.standing import (
    Standing,
    find_proposal,
    open_standing,
    review_of,
    suggested_name,
    words_for,
)
from similarity.models import Decision, Kind, Proposal, Review


def accept_proposal(
    pk: int,
    *,
    melodies: Collection[str] | None = None,
    name: str | None = None,
    reference: str | None = None,
    join: Collection[int] = (),
    into: Norm | None = None,
    by: User,
) -> tuple[Norm, Effects]:
    """Returns the norm that the melodies are in now.

    `melodies` are those to move, by default all that were proposed; the others are dropped. A new norm can
    take in the other proposals `join`, and its melodies can go `into` an existing norm instead.
    """
    with changing_collection(by) as entry:
        proposals = [find_proposal(one) for one in dict.fromkeys([pk, *join])]
        proposal = proposals[0]
        proposed = [melody for one in proposals for melody in one.melodies]
        chosen = list(dict.fromkeys(proposed if melodies is None else melodies))
        if norm := _accepted_already(proposals, chosen, by):
            return norm, Effects("You have accepted that already.")
        if (into or len(proposals) > 1) and any(one.kind != Kind.NEW for one in proposals):
            raise Refused("Only a proposed new norm can be joined to another, or to an existing norm.")
        if (into or proposal.kind == Kind.MERGE) and (name is not None or reference is not None):
            raise Refused("The norm that the melodies go to keeps its name and its reference.")
        standings = [open_standing(one) for one in proposals]
        members = _chosen(standings, chosen, 1 if into or proposal.kind == Kind.MERGE else 2)
        if reference is not None and reference not in chosen:
            raise Refused(f"{reference} cannot be the reference, since it is not among the melodies.")
        kept = set(chosen)
        dropped = [one for standing in standings for one in standing.members if one.pk not in kept]
        words, (_, _, _, source, target) = [words_for(one) for one in proposals], standings[0]

        if source and target:
            if dropped:
                ids = listed_are([one.pk for one in dropped], "melodies")
                cause = cited(Aspect.PLACE, dropped[0].pk)
                raise Refused(f"A merge moves all of “{source}”, and {ids} in it too.{cause}")
            norm, effects = target, merge_norms(source, target, by=by)
        elif into:
            norm, effects = into, move_melodies(chosen, into, by=by)
        else:
            name = suggested_name(members) if name is None else name
            norm, effects = _make(name, chosen, reference or members[0].pk, source, proposal.others, by)
        also = _remember_dropped(dropped, norm, by) if proposal.kind == Kind.NEW else []
        for one, said in zip(proposals, words, strict=True):
            _record(one, True, chosen, said, entry, by)
        return norm, report(
            entry, f"A machine's proposal is accepted. {effects.done}", [*effects.also, *also]
        )


def reject_proposal(pk: int, *, by: User) -> Effects:
    with changing_collection(by) as entry:
        proposal = find_proposal(pk)
        if (review := review_of(proposal)) and not review.accepted and review.made_by == by:
            return Effects("You have rejected that already.")
        members = [one.pk for one in open_standing(proposal).members]
        review = _record(proposal, False, members, words_for(proposal), entry, by)
        return report(entry, f"The proposal of {review.words} is rejected.")


def rejections() -> QuerySet[Review]:
    return Review.objects.filter(accepted=False).select_related("made_by").order_by("-pk")


def reconsider_proposal(pk: int, *, by: User) -> Effects:
    """Forget the rejection of the proposal `pk`, whoever made it."""
    with changing_collection(by) as entry:
        review = rejections().filter(proposal=pk).first()
        if not review:
            return Effects("That proposal is not rejected, so nothing was changed.")
        review.delete()
        return report(entry, f"The rejection of {review.words} is forgotten.")


def revert_reviews(steps: QuerySet[HistoryStep]) -> None:
    rows = dict(steps.values_list("subject", "before"))
    Review.objects.filter(proposal__in=[int(pk) for pk in rows]).delete()
    Review.objects.bulk_create(Review(**row) for row in rows.values() if row)


def _accepted_already(proposals: Sequence[Proposal], chosen: list[str], by: User) -> Norm | None:
    for review in map(review_of, proposals):
        if not (review and review.accepted and review.made_by == by and set(review.melodies) == set(chosen)):
            return None
    norms = set(MelodyRecord.objects.filter(pk__in=chosen).values_list("norm", flat=True))
    return Norm.objects.filter(pk__in=norms).first() if len(norms) == 1 else None


def _chosen(standings: Sequence[Standing], chosen: list[str], fewest: int) -> list[MelodyRecord]:
    """In the order of the proposals."""
    members = {one.pk: one for standing in standings for one in standing.members}
    lost = {melody: why for standing in standings for melody, why in standing.lost.items()}
    for melody in chosen:
        if melody not in members:
            raise Refused(lost.get(melody) or f"{melody} is not among the proposed melodies.")
    if len(chosen) < fewest:
        raise Refused(
            f"Keep at least {'two melodies' if fewest > 1 else 'one melody'}, or reject the proposal."
        )
    kept = set(chosen)
    return [one for one in members.values() if one.pk in kept]


def _make(
    name: str, melodies: Collection[str], reference: str, source: Norm | None, others: list[str], by: User
) -> tuple[Norm, Effects]:
    """If a split takes the reference of `source` away, the first of `others` that is left replaces it."""
    also = []
    if source and source.reference_id in melodies:
        left = set(source.melodies.filter(archived=False).values_list("pk", flat=True))
        also.append(choose_reference(source, next(one for one in others if one in left), by=by).done)
    norm, effects = (
        split_norm(source, melodies, name, by=by) if source else create_norm(name, melodies, by=by)
    )
    Acceptance.objects.create(norm=norm, by=by)
    choose_reference(norm, reference, by=by)
    return norm, Effects(effects.done, [f"Its reference is {reference}.", *also, *effects.also])


def _remember_dropped(dropped: Sequence[MelodyRecord], norm: Norm, by: User) -> list[str]:
    """As rejections in the queue, which both the queue and the search for norms respect."""
    if not dropped:
        return []
    verdict = Decision.Verdict.REJECT
    Decision.objects.bulk_create(
        Decision(record=record, verdict=verdict, norms=[norm.pk], made_by=by) for record in dropped
    )
    return [f"It will not be suggested for {listed([one.pk for one in dropped], 'melodies')}."]


def _record(
    proposal: Proposal, accepted: bool, melodies: list[str], words: str, entry: HistoryEntry, by: User
) -> Review:
    return Review.objects.create(
        proposal=proposal,
        kind=proposal.kind,
        accepted=accepted,
        melodies=melodies,
        others=proposal.others,
        words=words,
        entry=entry,
        made_by=by,
    )
