"""The map's coordinates."""

from typing import Any

from django.http import HttpResponseBase

from corpus.melodies.api.filters import MelodyTableQuery
from groundwork.api.endpoints import TABLE, Endpoints, operation
from groundwork.roles import CURATOR, RESEARCHER
from similarity.map.job import require_current
from similarity.map.shown import passing_rows, places_table, shown_melodies


class Map(Endpoints):
    roles = (CURATOR, RESEARCHER)

    @operation(TABLE, query=MelodyTableQuery)
    def list(self, **filters: Any) -> HttpResponseBase:
        """Each melody's place on the map of the collection. A filter leaves the places as they are."""
        require_current()
        shown = shown_melodies()
        rows = passing_rows(shown, **filters)
        return self.long_table("map", len(rows), lambda part: places_table(shown, rows[part]))
