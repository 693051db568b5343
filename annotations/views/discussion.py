"""The discussion of a closed round: disputed items in notation, with everyone's values and comments."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np
from django.contrib.messages import get_messages
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from annotations.answers import Item
from annotations.domain.discussion import Passages, consensus_table, open_to_discussion, record_consensus
from annotations.domain.occurrences import Excerpt, excerpts_of
from annotations.domain.results import Selection, closed_source
from annotations.models import Assignment, Comparison, Consensus, Motif, Round
from annotations.scheme import VALUES
from annotations.statistics import items
from annotations.statistics.ratings import SCOPE_LABELS, SCOPES, scopes_of
from corpus.domain.engraving import staves_of
from corpus.downloads import requested_download
from corpus.paging import requested_page
from corpus.refusals import shown_as_message
from corpus.roles import ROLES, SignedInRequest, role_required


@role_required(*ROLES)
def disputed(request: SignedInRequest, pk: int) -> HttpResponse:
    round_ = get_object_or_404(open_to_discussion(request.user), pk=pk)
    if download := requested_download(
        request, {"consensus": lambda: consensus_table([round_])}, prefix=round_.name
    ):
        return download
    dimension = request.GET.get("dimension")
    ratings = Selection(
        closed_source().only([pk]),
        text=request.GET.get("q", "").strip(),
        dimensions=(dimension,) if dimension else (),
    ).ratings
    which = items.items_of_kind(ratings, "disputed")
    context = {
        "disputed": int(which.sum()),
        "settled": Consensus.objects.filter(comparison__round=pk).count(),
        "scopes": {SCOPES[n]: SCOPE_LABELS[SCOPES[n]] for n in sorted(scopes_of(round_.scheme))},
    }
    return _discuss(request, round_, Passages.of(ratings, which), 6, context)


@role_required(*ROLES)
def one_comparison(request: SignedInRequest, pk: int) -> HttpResponse:
    visible = Comparison.objects.filter(round__in=open_to_discussion(request.user))
    comparison = get_object_or_404(visible.select_related("round", "reference", "variant"), pk=pk)
    ratings = Selection(closed_source().only([comparison.round_id]), norm=comparison.norm_name).ratings
    which = np.array([compared.pk == pk for compared in ratings.comparisons], bool)[ratings.items.comparison]
    passages = Passages.of(ratings, which, worst_first=False)
    return _discuss(
        request, comparison.round, passages, 12, {"only": comparison, "motifs": _motifs(comparison)}
    )


def _motifs(comparison: Comparison) -> list[tuple[Motif, list[Excerpt]]]:
    motifs = (
        Motif.objects.disclosed()
        .filter(assignment__comparison=comparison)
        .select_related("assignment__rater")
    )
    motifs = motifs.order_by("variant_first", "assignment__rater__username", "key")
    excerpts = excerpts_of(
        [
            run
            for motif in motifs
            for run in (
                (comparison.reference, 0, motif.reference_first, motif.reference_last),
                (comparison.variant, comparison.transposition, motif.variant_first, motif.variant_last),
            )
        ]
    )
    return [(motif, excerpts[2 * n : 2 * n + 2]) for n, motif in enumerate(motifs)]


def _discuss(
    request: SignedInRequest, round_: Round, passages: Passages, per_page: int, context: dict[str, Any]
) -> HttpResponse:
    if request.method == "POST":
        return _record(request, round_)
    page = requested_page(request, passages, per_page)
    context |= {"round": round_, "page": page, "cards": _cards(list(page)), "values": VALUES}
    return render(request, "annotations/discussion/discussion.html", context)


def _cards(passages: list[list[items.ItemValues]]) -> list[dict[str, Any]]:
    ids = [passage[0].compared.pk for passage in passages]
    comparisons = Comparison.objects.select_related("reference", "variant").in_bulk(ids)
    engraved = iter(
        staves_of(
            [
                side
                for c in map(comparisons.__getitem__, ids)
                for side in ((c.reference, 0), (c.variant, c.transposition))
            ]
        )
    )
    comments = defaultdict(list)
    commented = Assignment.objects.filter(comparison__in=ids, submitted_at__isnull=False).exclude(comment="")
    for pk, *comment in commented.order_by("rater__username").values_list(
        "comparison", "rater__username", "comment"
    ):
        comments[pk].append(comment)
    settled = {
        (c.comparison_id, c.dimension, c.reference_line, c.variant_line): c
        for c in Consensus.objects.filter(comparison__in=ids).select_related("recorded_by")
    }
    marked = Motif.objects.disclosed().filter(assignment__comparison__in=ids)
    motif_counts = Counter(marked.values_list("assignment__comparison", flat=True))
    cards = []
    for pk, passage in zip(ids, passages, strict=True):
        reference, variant = next(engraved), next(engraved)
        lines = reference_line, variant_line = passage[0].reference_line, passage[0].variant_line
        if variant_line:
            reference, variant = (
                [reference[reference_line - 1]] if reference_line else [],
                [variant[variant_line - 1]],
            )
        raters = list(dict.fromkeys(rater for item in passage for rater in item.values))
        rows = [
            (
                item.dimension,
                [item.values.get(rater) for rater in raters],
                settled.get((pk, item.dimension, *lines)),
            )
            for item in passage
        ]
        cards.append(
            {
                "comparison": comparisons[pk],
                "reference_line": reference_line or 0,
                "variant_line": variant_line or 0,
                "sides": [reference, variant],
                "raters": raters,
                "rows": rows,
                "comments": comments[pk],
                "motif_count": motif_counts[pk],
            }
        )
    return cards


def _record(request: SignedInRequest, round_: Round) -> HttpResponse:
    posted = request.POST
    try:
        pk, reference_line, variant_line = map(int, posted.get("passage", "").split("-"))
    except ValueError as error:
        raise BadRequest("The form does not say which lines it is about.") from error
    comparison = get_object_or_404(round_.comparisons, pk=pk)
    for dimension in posted.getlist("dimension"):
        value, note, *seen = (
            posted.get(f"{dimension}-{part}", "") for part in ("value", "note", "seen", "seen-note")
        )
        if [value, note] != seen:
            with shown_as_message(request):
                item = Item(dimension, reference_line or None, variant_line or None)
                record_consensus(comparison, item, value, note, seen=seen, by=request.user)
    refused = len(get_messages(request))
    return redirect(
        request.get_full_path()
        + ("#content" if refused else f"#passage-{pk}-{reference_line}-{variant_line}")
    )


urlpatterns = [
    path("discussion/<int:pk>/", disputed, name="discussion"),
    path("discussion/comparisons/<int:pk>/", one_comparison, name="discussion-comparison"),
]
