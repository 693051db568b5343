"""The parts that the review page loads: a proposal's card, and the staves of its later melodies."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from django.db.models import prefetch_related_objects
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from corpus.melodies.engraving import staves_or_blanks
from corpus.melodies.incipits import melody_incipits
from corpus.melodies.records import unarchived
from corpus.models import MelodyRecord, Norm
from corpus.norms.listing import norm_rows
from corpus.norms.operations import find_norm
from groundwork.api.inputs import words_field
from groundwork.errors import Refused
from groundwork.pages import requested_filters, route
from groundwork.roles import CURATOR, SignedInRequest
from similarity.discovery.api import Joining
from similarity.discovery.listing import waiting
from similarity.discovery.standing import Standing, find_proposal, open_standing, suggested_name
from similarity.models import Kind, Proposal
from similarity.search.matches import Side, pair_up

DRAWN_AT_ONCE, NOTES_AT_ONCE = 5, 1000  # the others are loaded as they come into view


class CardQuery(Joining):
    into = words_field("The name of a norm.")


class Tile(NamedTuple):
    record: MelodyRecord
    confidence: float | None
    side: Side | None


class Near(NamedTuple):
    """A norm or another proposal that a new norm might join."""

    parameter: str
    value: object
    name: str
    size: int
    incipit: str


@route("queue/proposals/<int:pk>/card/", "proposal-card", CURATOR, method="GET")
def card(request: SignedInRequest, pk: int) -> HttpResponse:
    asked = requested_filters(request, CardQuery)
    try:
        proposal = find_proposal(pk)
        standing = open_standing(proposal)
    except Refused as settled:
        return render(request, "similarity/sorting/settled.html", {"settled": str(settled)})

    notes = list(standing.lost.values())
    parts, into = [(proposal, standing)], standing.into
    if proposal.kind == Kind.NEW:
        for other in dict.fromkeys(one for one in asked.get("join", ()) if one != pk):
            try:
                parts.append(_joinable(other))
            except Refused as cause:
                notes.append(str(cause))
        try:
            into = find_norm(asked["into"]) if asked["into"] else None
        except Refused as cause:
            notes.append(str(cause))
    members = list(dict.fromkeys(one for _, part in parts for one in part.members))
    anchor = _anchor(into or standing.norm, proposal, members)
    # After the reference come the least sure, which most need a look.
    shown = members[::-1] if anchor else [members[0], *members[:0:-1]]
    sure = {m: c for one, _ in parts for m, c in zip(one.melodies, one.confidences, strict=False)}
    context: dict[str, Any] = {
        "proposal": proposal,
        "joined": [one.pk for one, _ in parts[1:]],
        "norm": standing.norm,
        "into": into,
        "is_anchored": bool(anchor),
        "size": len(members),
        "reference": members[0].pk,
        "tiles": list(_tiles([anchor, *shown] if anchor else shown, sure)),
        "name": "" if into else suggested_name(members),
        "near": _near([one for one, _ in parts], into),
        "notes": notes,
    }
    return render(request, "similarity/discovery/card.html", context)


@route("queue/proposals/staves/", "proposal-staves", CURATOR, method="GET")
def later_staves(request: SignedInRequest) -> HttpResponse:
    records = MelodyRecord.with_removed.select_related("current")
    first, record = (
        get_object_or_404(records, pk=request.GET.get(name, "")) for name in ("beside", "melody")
    )
    return render(request, "similarity/discovery/staves.html", {"side": pair_up([(first, record)])[0].right})


def _joinable(pk: int) -> tuple[Proposal, Standing]:
    proposal = find_proposal(pk)
    standing = open_standing(proposal)
    if proposal.kind != Kind.NEW:
        raise Refused("Only proposed new norms can be joined.")
    return proposal, standing


def _anchor(norm: Norm | None, proposal: Proposal, members: Sequence[MelodyRecord]) -> MelodyRecord | None:
    """What stands for the norm that the members would join or leave: its reference, if that stays."""
    if not norm:
        return None
    staying = unarchived().filter(norm=norm).exclude(pk__in=[one.pk for one in members])
    preferred = [norm.reference_id, *proposal.others[:20]]
    found = staying.in_bulk([pk for pk in preferred if pk])
    return next((found[pk] for pk in preferred if pk in found), None) or staying.order_by("pk").first()


def _tiles(records: list[MelodyRecord], confidences: dict[str, float]) -> Iterator[Tile]:
    first, *next_ones = records[: 1 + DRAWN_AT_ONCE]
    prefetch_related_objects([first, *next_ones], "current")
    notes = accumulate(record.current.note_count for record in next_ones)
    drawn = [record for record, so_far in zip(next_ones, notes, strict=True) if so_far <= NOTES_AT_ONCE]
    sides = [
        Side(first, staves_or_blanks([(first.current, 0)])[0]),
        *(pair.right for pair in pair_up([(first, r) for r in drawn])),
    ]
    for place, record in enumerate(records):
        yield Tile(record, confidences.get(record.pk), sides[place] if place < len(sides) else None)


def _near(proposals: Sequence[Proposal], into: Norm | None) -> list[Near]:
    ids = list(dict.fromkeys(melody for one in proposals for melody in one.near))
    records, incipits = unarchived().in_bulk(ids), melody_incipits(ids)
    others = (
        waiting().filter(kind=Kind.NEW, melodies__overlap=ids).exclude(pk__in=[one.pk for one in proposals])
    )
    other_of = {melody: other for other in others for melody in other.melodies}
    norms = {row.id: row for row in norm_rows([one.norm_id for one in records.values() if one.norm_id])}
    found: dict[object, Near] = {}
    for record in (records[pk] for pk in ids if pk in records):
        incipit = incipits.get(record.pk, "")
        if (norm := norms.get(record.norm_id or 0)) and not into:
            found.setdefault(norm, Near("into", norm.name, norm.name, norm.size, incipit))
        elif not norm and (other := other_of.get(record.pk)):
            name = record.title or record.pk
            found.setdefault(other, Near("join", other.pk, name, len(other.melodies), incipit))
    return list(found.values())[:9]
