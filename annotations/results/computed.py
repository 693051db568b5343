"""What the pages and the API show of a selection of ratings. That of a large one is stored."""

from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.urls import reverse

from annotations.results.block import Block
from annotations.results.blocks import PAGES
from annotations.results.selection import Selection, made_of_ratings
from annotations.scale import ZERO_TO_TWO, Scale
from annotations.statistics import disputes, items
from annotations.statistics.raters import everyone_in
from annotations.statistics.ratings import Integers, Ratings
from annotations.statistics.tables import TABLES
from groundwork.tables.table import Table

EXACT = ("norm", "reference", "melody")
RATER_KINDS = {
    "shared": "Rated by {} and by others",
    "lower": "Rated lower by {} than by the others",
    "higher": "Rated higher by {} than by the others",
}
_page_address = cache(reverse)


class Contents(NamedTuple):
    scale: Scale  # of the first round
    scopes: list[str]
    raters: list[str]
    size: int  # the rows of its ratings file


@made_of_ratings("contents of ratings", is_quick=True)
def contents_of(selection: Selection) -> Contents:
    ratings = selection.ratings
    return Contents(
        next(iter(ratings.rounds_by_scale), ZERO_TO_TWO),
        ratings.rated_scopes,
        list(ratings.raters),
        len(ratings.raw),
    )


@made_of_ratings("result table")
def result_table(selection: Selection, name: str) -> Table:
    table = TABLES[name](selection.ratings)
    return replace(table, rows=list(table.rows))


@made_of_ratings("results page", keep=16)
def blocks_of(selection: Selection, page: str) -> list[Block]:
    round_ids = {one.name: one.pk for one in selection.source.rounds}
    address = partial(_address, filters_of(selection), round_ids)
    return PAGES[page](selection.ratings, address) if len(selection.ratings) else []


@made_of_ratings("items of a kind")
def items_of(selection: Selection, kind: str, rater: str) -> Integers:
    """Their numbers in `ratings_behind`, the most disputed first."""
    ratings = ratings_behind(selection, kind)
    if kind in RATER_KINDS:
        return disputes.worst_first(ratings, items.items_where_apart(ratings, rater, kind))
    return disputes.worst_first(ratings, items.items_of_kind(ratings, kind))


def ratings_behind(selection: Selection, kind: str) -> Ratings:
    return everyone_in(selection.ratings) if kind in RATER_KINDS else selection.ratings


def filters_of(selection: Selection) -> dict[str, Any]:
    """As an address has them. It names the rounds, so an address stays true when another closes."""
    return {
        "round": [round_.pk for round_ in selection.source.rounds],
        "q": selection.text,
        "dimension": selection.dimensions,
        "rater": selection.raters,
        **{key: getattr(selection, key) for key in EXACT},
    }


def _address(present: dict[str, Any], round_ids: dict[str, int], page: str, **more: Any) -> str:
    if "round" in more:
        more["round"] = round_ids[more["round"]]
    query = {key: value for key, value in (present | more).items() if value}
    return f"{_page_address(page)}?{urlencode(query, doseq=True)}"
