"""What the pages under Results share: the filters, which are in the address."""

from functools import partial
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from annotations.results.api import SelectionQuery, selection_of
from annotations.results.blocks import PAGES
from annotations.results.computed import EXACT, contents_of, filters_of
from annotations.results.selection import RoundSelection, Selection
from annotations.statistics.ratings import scope_label
from groundwork.pages.filters import requested_filters

# The menu's links to these pages keep the filters.
TABS = (*PAGES, "results-items", "motifs", "closed-rounds", "results-exchange", "publication")
# These would pool the rounds, so they open on one.
ON_ONE_ROUND = {*PAGES, "results-items"} - {"results-rounds"}


def selection_from(request: HttpRequest, closed: RoundSelection, tab: str = "") -> Selection:
    """With no round in the address: all that count or, for a tab `ON_ONE_ROUND`, the latest of them."""
    filters = requested_filters(request, SelectionQuery, closed=closed)
    if tab in ON_ONE_ROUND and not any(request.GET.getlist("round")):
        filters["round"] = filters["round"].latest()
    return selection_of(**filters)


def frame(request: HttpRequest, closed: RoundSelection, current: str) -> dict[str, Any]:
    """The filter form, and the filters to keep on the way to each tab."""
    query, selection = request.GET, selection_from(request, closed, current)
    kept = [(key, value) for key in filters_of(selection) for value in query.getlist(key) if value]
    rounds = selection.source.rounds

    def query_for(tab: str) -> str:
        side_by_side = tab == "results-rounds" and len(rounds) == 1  # which takes more than one
        return urlencode([(key, value) for key, value in kept if not (side_by_side and key == "round")])

    return {
        "kept_queries": {tab: query_for(tab) for tab in TABS},
        "has_rounds": any(not round_.withdrawn for round_ in closed.rounds) or bool(rounds),
        "is_filtered": bool(kept),
        "shown_rounds": rounds,
        "pools": current in ON_ONE_ROUND,
        "exact_filters": [(key, query[key]) for key in EXACT if query.get(key)],
        "filters": SimpleLazyObject(
            partial(_filters, closed, selection, current in ON_ONE_ROUND or "round" in query)
        ),
    }


def _filters(closed: RoundSelection, selection: Selection, ticks_rounds: bool) -> list[dict[str, Any]]:
    """A filter that is on is always among the choices, even if these rounds have nothing that passes it."""
    rounds = selection.source.rounds
    _, dimensions, raters, _ = contents_of(Selection(selection.source))
    choices = {
        "round": (
            {str(one.pk): one.label for one in closed.rounds if one in rounds or not one.withdrawn},
            [str(one.pk) for one in rounds] if ticks_rounds else [],
        ),
        "dimension": (
            {name: scope_label(name) for name in (*dimensions, *selection.dimensions)},
            selection.dimensions,
        ),
        "rater": ({name: name for name in (*raters, *selection.raters)}, selection.raters),
    }
    any_aside = any(one.set_aside and not one.withdrawn for one in closed.rounds)
    return [
        {
            "name": name,
            "all": "All rounds that count" if name == "round" and any_aside else f"All {name}s",
            "options": list(options.items()),
            "chosen": [label for value, label in options.items() if value in chosen],
            "values": chosen,
        }
        for name, (options, chosen) in choices.items()
    ]
