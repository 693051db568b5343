"""A proposal as things stand now. Curators may have sorted or archived its melodies since it was made."""

from collections import Counter
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from corpus.history.entries import Aspect, cited, last_names, norm_is_gone
from corpus.models import MelodyRecord, Norm
from corpus.norms.operations import MAX_NAME_LENGTH
from groundwork.errors import Refused
from groundwork.tables.names import name_key
from groundwork.text import tidy_name
from groundwork.wording import listed
from similarity.models import Kind, Proposal, Review
from similarity.sorting.decisions import why_settled

_CUT_OFF = "[...]"  # ends a long title in the Meertens collections


class Standing(NamedTuple):
    members: list[MelodyRecord]  # those that would move now, in the proposal's order
    lost: dict[str, str]  # why each of its other melodies no longer would
    settled: str = ""  # why nothing is left to decide, if that is so
    norm: Norm | None = None
    into: Norm | None = None


def find_proposal(pk: int) -> Proposal:
    if proposal := Proposal.objects.filter(pk=pk).select_related("review__entry__by").first():
        return proposal
    raise Refused(f"There is no proposal {pk}. The search for norms may have run again and replaced it.")


def review_of(proposal: Proposal) -> Review | None:
    return getattr(proposal, "review", None)


def standing_of(proposal: Proposal) -> Standing:
    if review := review_of(proposal):
        answer = "accepted" if review.accepted else "rejected"
        return Standing(
            [], {}, f"The proposal of {review.words} has meanwhile been {answer}. ({review.entry})"
        )
    named = [pk for pk in (proposal.norm, proposal.into) if pk]
    norms = Norm.objects.in_bulk(named)
    if gone := set(named) - norms.keys():
        return Standing([], {}, norm_is_gone(min(gone)))
    norm, into = norms.get(proposal.norm or 0), norms.get(proposal.into or 0)
    records = MelodyRecord.with_removed.select_related("norm").in_bulk(proposal.melodies)
    ordered = [records[pk] for pk in proposal.melodies]
    members = [one for one in ordered if one.norm_id == proposal.norm and not one.archived]
    lost = {one.pk: _why_lost(one, norm) for one in ordered if one.norm_id != proposal.norm or one.archived}
    staying = MelodyRecord.objects.filter(pk__in=proposal.others, norm=into or norm, archived=False)
    if len(members) < (1 if into else 2) or (norm and not staying.exists()):
        cause = "".join(f" {why}" for why in list(lost.values())[:1])
        return Standing([], lost, f"The proposal of {words_for(proposal)} no longer holds.{cause}")
    if norm and into:
        members += norm.melodies.filter(archived=False).exclude(pk__in=proposal.melodies).order_by("pk")
    return Standing(members, lost, "", norm, into)


def open_standing(proposal: Proposal) -> Standing:
    """Refuses if nothing is left to decide."""
    standing = standing_of(proposal)
    if standing.settled:
        raise Refused(standing.settled)
    return standing


def _why_lost(record: MelodyRecord, norm: Norm | None) -> str:
    return why_settled(record) or f"{record} is no longer in “{norm}”.{cited(Aspect.PLACE, record.pk)}"


def words_for(proposal: Proposal) -> str:
    """As in "the proposal of …"."""
    names, melodies = last_names([pk for pk in (proposal.norm, proposal.into) if pk]), proposal.melodies
    if proposal.kind == Kind.NEW:
        return f"a new norm of {listed(melodies, 'melodies')}"
    norm = names.get(proposal.norm or 0)
    if proposal.kind == Kind.SPLIT:
        return f"splitting {listed(melodies, 'melodies')} from “{norm}”"
    return f"merging “{norm}” into “{names.get(proposal.into or 0)}”"


def suggested_name(members: Sequence[MelodyRecord]) -> str:
    """The commonest title or, with none, the first id. It is numbered if a norm has that name already."""
    whole = (tidy_name(one.title.replace(_CUT_OFF, "")) for one in members)
    titles = Counter(title for title in whole if name_key(title))
    stem = titles.most_common(1)[0][0] if titles else f"Norm of {members[0].pk}"
    stem = stem[: MAX_NAME_LENGTH - 10].strip()
    taken = {name_key(name) for name in Norm.objects.values_list("name", flat=True)}
    names = (f"{stem} ({number})" if number > 1 else stem for number in count(1))
    return next(name for name in names if name_key(name) not in taken)
