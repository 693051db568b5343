"""A checked `MelodyFilter`, written out again for a page or an address."""

from collections.abc import Mapping
from typing import Any

from django.http import QueryDict

from corpus.melodies.words import search_terms


def filter_parts(filters: Mapping[str, Any]) -> list[tuple[str, str, str]]:
    """Each part of a checked filter but its words: its name and value in an address, and what it says."""
    parts = [("collection", one.name, f"Collection is {one}") for one in filters.get("collection", ())]
    if norm := filters.get("norm"):
        parts.append(("norm", str(norm.pk), f"Norm is {norm}"))
    if (unclassified := filters.get("unclassified")) is not None:
        parts.append(
            ("unclassified", str(unclassified).lower(), "In no norm" if unclassified else "In a norm")
        )
    return parts + [("where", str(one), one.in_words()) for one in filters.get("where", ())]


def filter_in_words(filters: Mapping[str, Any]) -> str:
    """Empty for a filter that lets all melodies pass."""
    words = [f"Has the words “{filters['q']}”"] if search_terms(filters.get("q", "")) else []
    return "; ".join([*(said for _, _, said in filter_parts(filters)), *words])


def filter_query(filters: Mapping[str, Any]) -> str:
    """The part of an address that takes the filter to another page."""
    query = QueryDict(mutable=True)
    for name, value, _ in filter_parts(filters):
        query.appendlist(name, value)
    if filters.get("q"):
        query["q"] = filters["q"]
    return query.urlencode()
