"""A norm's characteristic motifs beside those that people marked, and the melodies that hold each."""

from collections.abc import Iterator, Sequence
from typing import cast

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from annotations.motifs.characteristic import characteristic_of, marked_beside, place_of
from annotations.motifs.occurrences import Excerpt, excerpts_of
from corpus.history.pages.meanwhile import explains_what_is_gone
from corpus.models import MelodyVersion, Norm
from groundwork.pages import requested_download, requested_page, route
from groundwork.roles import CURATOR, RESEARCHER, SignedInRequest
from similarity.aligned.marking import markers
from similarity.characteristic.motif import name_of, occurrences_table
from similarity.motifs.tables import closest_occurrences, holders_table, summary_table
from similarity.synopsis.marks import Mark

MOTIFS_SHOWN = 6
MARKED_SHOWN = 5
MELODIES_SHOWN = 12


def _excerpts(runs: Sequence[tuple[int, int, int]]) -> list[Excerpt]:
    """Each run is a version's key, and a first and last note."""
    versions = MelodyVersion.objects.in_bulk({pk for pk, _, _ in runs})
    return excerpts_of([(versions[pk], 0, first, last) for pk, first, last in runs])


@route("norms/<int:pk>/characteristic/", "norm-characteristic", RESEARCHER, CURATOR, method="GET")
@explains_what_is_gone
def of_norm(request: SignedInRequest, pk: int) -> HttpResponse:
    norm = get_object_or_404(Norm, pk=pk)
    found = characteristic_of(norm, by=request.user)
    offers = {
        "motifs": lambda: summary_table(found),
        "occurrences": lambda: occurrences_table({norm.name: found.motifs}),
    }
    if download := requested_download(request, offers, prefix=norm.name, about=found.members):
        return download
    kind = request.GET.get("kind")
    listed = [
        (place + 1, name_of(place), motif)
        for place, motif in enumerate(found.motifs)
        if kind not in ("melodic", "rhythmic") or kind in motif.kind
    ]
    page, marked = requested_page(request, listed, MOTIFS_SHOWN), marked_beside(norm, found)
    names = {name for _, name, _ in page}
    beside = sorted(marked, key=lambda one: names.isdisjoint(one.meets))[:MARKED_SHOWN]
    excerpts = _excerpts(
        [(found.members[motif.example.melody], motif.example.first, motif.example.last) for *_, motif in page]
        + [(one.example.version, one.example.first, one.example.last) for one in beside]
    )
    context = {
        "norm": norm,
        "found": found,
        "kind": kind,
        "page": page,
        "cards": [
            (number, name, motif, excerpt, [one.example for one in marked if name in one.meets])
            for (number, name, motif), excerpt in zip(page, excerpts, strict=False)
        ],
        "beside": list(zip(beside, excerpts[len(page) :], strict=True)),
        "marked_count": len(marked),
    }
    return render(request, "annotations/motifs/characteristic.html", context)


@route(
    "norms/<int:pk>/characteristic/M<int:number>/", "norm-motif-holders", RESEARCHER, CURATOR, method="GET"
)
@explains_what_is_gone
def holders(request: SignedInRequest, pk: int, number: int) -> HttpResponse:
    norm = get_object_or_404(Norm, pk=pk)
    found = characteristic_of(norm, by=request.user)
    place, side = (
        place_of(f"M{number}", found),
        "outside" if request.GET.get("side") == "outside" else "inside",
    )
    name, motif, holding = name_of(place), found.motifs[place], found.holders(place, inside=side == "inside")
    rows = closest_occurrences(holding, request.GET.get("q", ""))
    if download := requested_download(request, {side: lambda: holders_table(rows)}, prefix=f"{norm} {name}"):
        return download
    page = requested_page(request, rows, MELODIES_SHOWN)
    example, *excerpts = _excerpts(
        [(found.members[motif.example.melody], motif.example.first, motif.example.last)]
        + [(holding.versions[one.melody], one.first, one.last) for one in page]
    )
    context = {
        "norm": norm,
        "found": found,
        "number": number,
        "name": name,
        "motif": motif,
        "example": example,
        "side": side,
        "page": page,
        "holders": list(zip(holders_table(list(page)).rows, excerpts, strict=True)),
    }
    return render(request, "annotations/motifs/holders.html", context)


def marks(request: HttpRequest, norm: Norm) -> Iterator[Mark]:
    """In the alignment, `?motif=M3` marks one motif, and `?motif=best` the first few."""
    if not (wanted := request.GET.get("motif", "").upper()):
        return
    found = characteristic_of(norm, by=cast(User, request.user))
    places = range(min(len(found.motifs), MOTIFS_SHOWN)) if wanted == "BEST" else [place_of(wanted, found)]
    for place in places:
        yield from (Mark(*one[:3], name_of(place), place) for one in found.motifs[place].occurrences)


markers.add(marks)
