"""Searching by music. The index is imported in each call, since it brings Numba with it."""

from typing import Any

from django.http import HttpResponseBase
from rest_framework import serializers
from rest_framework.decorators import action

from corpus.melodies.api.fields import MelodyId
from corpus.melodies.api.filters import MelodyFilter
from corpus.models import MelodyRecord
from corpus.notation.errors import NotationError
from corpus.notation.typed import NOTATIONS, read_typed
from groundwork.api.endpoints import TABLE, Endpoints, operation
from groundwork.api.inputs import TableQuery, find
from groundwork.roles import CURATOR, RESEARCHER
from groundwork.tables.table import Table

MAX_FOUND = 96  # as many relatives as the index ranks


class SearchQuery(TableQuery):
    limit = serializers.IntegerField(min_value=1, max_value=MAX_FOUND, default=20)


class ByMelodyQuery(SearchQuery):
    melody = MelodyId()

    def validate_melody(self, melody_id: str) -> MelodyRecord:
        return find(MelodyRecord.objects.all(), melody_id, "melody")


class RelativesQuery(MelodyFilter, ByMelodyQuery):
    pass


class FragmentQuery(MelodyFilter, SearchQuery):
    notes = serializers.CharField(help_text="Note names, as in `C4 C4 G4 G4 A4`, or ABC.")
    rhythm = serializers.BooleanField(default=True, help_text="If false, only the pitches count.")
    notation = serializers.ChoiceField(list(NOTATIONS), required=False, help_text="By default it is guessed.")


class Search(Endpoints):
    roles = (CURATOR, RESEARCHER)

    @operation(TABLE, query=RelativesQuery)
    @action(detail=False)
    def relatives(self, melody: MelodyRecord, limit: int, **filters: Any) -> HttpResponseBase:
        """A melody's nearest relatives by `family`, the closest first.

        A filter keeps those of the 96 nearest that pass it.
        """
        from similarity.search.tables import ranked_relatives, relatives_table

        ranked = ranked_relatives(melody, limit, **filters)
        return self.table(f"{melody} relatives", relatives_table(ranked))

    @operation(TABLE, query=ByMelodyQuery)
    @action(detail=False)
    def norms(self, melody: MelodyRecord, limit: int) -> HttpResponseBase:
        """A melody's likeliest norms, judged by its relatives.

        The row without a norm has the chance that it belongs to none of them.
        """
        from similarity.search.relatives import suggest_norms

        (found,) = suggest_norms([melody], limit)
        rows = [(one.norm.name, one.norm.pk, one.confidence, one.nearest.pk) for one in found.norms]
        ranked = sorted([*rows, (None, None, found.no_norm, None)], key=lambda row: -row[2])
        columns = ("norm", "norm_id", "confidence", "nearest")
        return self.table(f"{melody} norms", Table(columns, ranked, "Likeliest norms"))

    @operation(TABLE, query=FragmentQuery)
    @action(detail=False)
    def fragment(
        self, notes: str, limit: int, rhythm: bool, notation: str = "", **filters: Any
    ) -> HttpResponseBase:
        """The melodies that hold a fragment, in any key and with wrong notes allowed.

        A score of 1 is an exact match. `first` and `last` are sounding notes, counted from 0.
        """
        from similarity.alignment.fragments import FragmentError
        from similarity.search.fragments import search_fragments, typed_fragments
        from similarity.search.tables import hits_table

        try:
            fragments = typed_fragments(read_typed(notes, notation), rhythm=rhythm)
        except (NotationError, FragmentError) as error:
            raise serializers.ValidationError({"notes": str(error)}) from error
        return self.table("fragment", hits_table(search_fragments(fragments, limit, **filters)))
