"""One comparison: both melodies, every rater's values and the scores, line by line."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

import numpy as np
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from annotations.measures.scores import scored_round
from annotations.models import Comparison, Round
from annotations.statistics.groups import figures
from annotations.statistics.items import ItemValues, describe
from annotations.statistics.ratings import RATED
from annotations.statistics.scored import passage_key, scored_item_table
from annotations.statistics.values import tone_of
from corpus.melodies.engraving import staves_or_blanks
from corpus.notation.figure import comparison_svg
from groundwork.pages import route
from groundwork.pages.downloads import Offer, requested_download
from groundwork.roles import CURATOR, RESEARCHER
from groundwork.tables.cells import display
from groundwork.tables.table import Table
from similarity.measures import MEASURES
from similarity.measures.simile import OPTIP

LEADING = ("optiP", *OPTIP.components, "opti3", "align")


@route("measures/comparisons/<int:pk>/", "measures-comparison", RESEARCHER, CURATOR, method="GET")
def comparison_page(request: HttpRequest, pk: int) -> HttpResponse:
    closed = Comparison.objects.filter(round__status=Round.Status.CLOSED, purpose=RATED)
    comparison = get_object_or_404(closed.select_related("round", "reference", "variant"), pk=pk)
    scored = scored_round(comparison.round)
    own = np.flatnonzero((scored.comparison_pks == pk)[scored.ratings.items.comparison])
    rated: dict[tuple[int, int], list[ItemValues]] = defaultdict(list)
    for item in describe(scored.ratings, own):
        if item.values:
            rated[item.reference_line or 0, item.variant_line or 0].append(item)
    proposed = [(line or 0, own_line) for own_line, line in enumerate(comparison.pairing, 1)]
    proposed *= scored.shows_lines
    passages = sorted({(0, 0), *proposed, *rated}, key=lambda lines: lines[::-1])
    keys = np.array([passage_key(pk, *lines) for lines in passages])
    scores = {name: figures(scored.at(keys, name)) for name in scored.scores}
    table = Table(
        [
            "measure",
            "whole",
            *(f"{variant} against {reference or 'none'}" for reference, variant in passages[1:]),
        ],
        [(name, *values) for name, values in scores.items()],
        "Every measure",
        ["“2 against 1” is line 2 of the variant against line 1 of the reference."] * (len(passages) > 1),
    )
    prefix = f"{comparison.reference.record_id} {comparison.variant.record_id}"
    offers: dict[str, Callable[[], Offer]] = {
        "items": partial(scored_item_table, scored, own),
        "notation": partial(_figure, comparison),
    }
    shown = comparison.reference.record_id, comparison.variant.record_id
    if download := requested_download(request, {"scores": table, **offers}, prefix, shown):
        return download

    reference, variant = staves_or_blanks(
        [(comparison.reference, 0), (comparison.variant, comparison.transposition)]
    )
    raters = [
        name for name in scored.ratings.raters if any(name in i.values for p in rated.values() for i in p)
    ]
    leading = [name for name in scores if name in LEADING or name not in MEASURES]

    def toned(value: str | None) -> tuple[str | None, str | None]:
        return value, value and tone_of(value, scored.ratings.scale)

    cards = [
        {
            "reference_line": first,
            "variant_line": second,
            "sides": [reference[first - 1] if first else None, variant[second - 1]]
            if second
            else [reference, variant],
            "repaired": second and (first, second) not in proposed,
            "rows": [
                (i.dimension, [toned(i.values.get(name)) for name in raters]) for i in rated[first, second]
            ],
            "scores": [(name, display(scores[name][place], 2)) for name in leading]
            if first or not second
            else [],
        }
        for place, (first, second) in enumerate(passages)
    ]
    context = {
        "comparison": comparison,
        "round": comparison.round,
        "cards": cards,
        "raters": raters,
        "table": table,
    }
    return render(request, "annotations/measures/comparison.html", context)


def _figure(comparison: Comparison) -> str:
    """The lines as they were proposed, and after them those of the reference that have no counterpart."""
    reference, variant = comparison.reference, comparison.variant
    pairs: list[tuple[int | None, int | None]] = [
        (line - 1 if line else None, own) for own, line in enumerate(comparison.pairing)
    ]
    pairs += [(line, None) for line in range(reference.line_count) if line + 1 not in comparison.pairing]
    moved = variant.melody.transposed(comparison.transposition)
    return comparison_svg(reference.melody, moved, pairs, titles=(reference.record_id, variant.record_id))
