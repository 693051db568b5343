"""The one filter for melodies, as the addresses of pages and calls give it. `search.narrow` applies it."""

from collections.abc import Mapping
from typing import Any

from django.http import QueryDict
from rest_framework import serializers

from corpus.fields.conditions import Condition, ConditionError, read_condition
from corpus.melodies.api.fields import NormId
from corpus.melodies.words import search_terms
from corpus.models import Field, MelodyCollection
from groundwork.api.inputs import Input, words_field
from groundwork.tables.names import find_alike

MOST_CONDITIONS = 20
WORDS = "Words of the id, title, lyrics, metadata or fields. Case and accents are ignored."


class FilterWithoutWords(Input):
    where = serializers.ListField(
        child=serializers.CharField(max_length=2200),
        required=False,
        max_length=MOST_CONDITIONS,
        help_text="Conditions on fields: `Place=Odessa`, `Place!=Odessa`, `Place~odes`, `Date=1920..1935`, "
        "and `Place=` for unknown. All have to hold, but of several with `=` on one field any will do.",
    )
    norm = NormId(required=False)
    unclassified = serializers.BooleanField(required=False)
    collection = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Names of collections. Any will do."
    )

    def validate_where(self, texts: list[str]) -> tuple[Condition, ...]:
        fields = list(Field.objects.all())
        try:
            return tuple(dict.fromkeys(read_condition(text, fields) for text in texts))
        except ConditionError as error:
            raise serializers.ValidationError(str(error)) from error

    def validate_collection(self, names: list[str]) -> tuple[MelodyCollection, ...]:
        known, found = MelodyCollection.objects.in_bulk(field_name="name"), []
        for name in names:
            if (alike := find_alike(name, known)) is None:
                raise serializers.ValidationError(f"There is no collection “{name}”.")
            found.append(known[alike])
        return tuple(dict.fromkeys(found))


class MelodyFilter(FilterWithoutWords):
    q = words_field(WORDS)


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
