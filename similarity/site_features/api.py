"""The melodies' features, their definitions, and how well they tell a norm from the rest."""

from typing import Any

from django.http import HttpResponseBase
from rest_framework import serializers
from rest_framework.decorators import action

from corpus.melodies.api.filters import MelodyTableQuery
from corpus.melodies.api.melodies import MelodyFilters
from corpus.melodies.filter_wording import filter_in_words
from corpus.melodies.search import select_melodies
from corpus.models import MelodyRecord
from groundwork.api.endpoints import TABLE, Endpoints, operation
from groundwork.api.inputs import TableQuery
from groundwork.roles import CURATOR, RESEARCHER
from groundwork.tables.table import Table
from similarity.features import all_features
from similarity.site_features.groups import group_power
from similarity.site_features.values import features_table


class FeatureQuery(MelodyFilters, TableQuery):
    pass


class PowerQuery(MelodyTableQuery):
    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not filter_in_words(attrs):
            raise serializers.ValidationError("Give a `norm`, or a filter for the group.")
        return attrs


class Features(Endpoints):
    roles = (CURATOR, RESEARCHER)

    @operation(TABLE, query=FeatureQuery)
    def list(self, **filters: Any) -> HttpResponseBase:
        """A row for each melody, and a column for each feature."""
        ids = select_melodies(**filters).order_by("pk").values("pk")

        def table_of(part: slice) -> Table:
            return features_table(MelodyRecord.objects.filter(pk__in=ids[part]).order_by("pk"))

        return self.long_table("features", ids.count(), table_of)

    @operation(TABLE, query=TableQuery)
    @action(detail=False)
    def definitions(self) -> HttpResponseBase:
        """What each feature means."""
        rows = [(one.name, one.source, one.description) for one in all_features()]
        return self.table("definitions", Table(("feature", "source", "definition"), rows, "Features"))

    @operation(TABLE, query=PowerQuery)
    @action(detail=False)
    def power(self, **filters: Any) -> HttpResponseBase:
        """Each feature's discriminative power for a norm or a filtered group, as from `discriminate`."""
        return self.table(str(filters.get("norm", "group")), group_power(**filters))
