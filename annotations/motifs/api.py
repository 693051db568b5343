"""The imported motifs, those that raters linked in closed rounds, and each norm's characteristic ones."""

from django.http import HttpResponseBase
from rest_framework import serializers
from rest_framework.decorators import action

from annotations.motifs.characteristic import characteristic_of, place_of
from annotations.motifs.exporting import motifs_table
from corpus.melodies.api.fields import NormId
from corpus.models import Norm
from groundwork.api.endpoints import TABLE, Endpoints, operation
from groundwork.api.inputs import TableQuery
from groundwork.roles import CURATOR, RESEARCHER
from similarity.characteristic.motif import occurrences_table
from similarity.motifs.tables import closest_occurrences, holders_table, summary_table


class MotifQuery(TableQuery):
    norm = NormId(required=False)


class Motifs(Endpoints):
    roles = (CURATOR, RESEARCHER)

    @operation(TABLE, query=MotifQuery)
    def list(self, norm: Norm | None = None) -> HttpResponseBase:
        """The imported motifs and those of closed rounds, as in the motifs file."""
        return self.table("motifs", motifs_table(norm))


class CharacteristicQuery(TableQuery):
    norm = NormId()


class HoldersQuery(CharacteristicQuery):
    motif = serializers.CharField(help_text="Its name, such as `M1`.")
    side = serializers.ChoiceField(["inside", "outside"], default="inside", help_text="Of the norm.")
    q = serializers.CharField(default="", allow_blank=True, help_text="Words that a melody must have.")


class CharacteristicMotifs(Endpoints):
    """Refused to anyone who rates in an open round."""

    roles = (CURATOR, RESEARCHER)

    @operation(TABLE, query=CharacteristicQuery)
    def list(self, norm: Norm) -> HttpResponseBase:
        """The figures that most melodies of a norm share and that are rare elsewhere, the best first."""
        return self.table(f"{norm} motifs", summary_table(characteristic_of(norm, by=self.person)))

    @operation(TABLE, query=CharacteristicQuery)
    @action(detail=False)
    def occurrences(self, norm: Norm) -> HttpResponseBase:
        """Their occurrences in the norm, as from the `motifs` command."""
        motifs = characteristic_of(norm, by=self.person).motifs
        return self.table(f"{norm} occurrences", occurrences_table({norm.name: motifs}))

    @operation(TABLE, query=HoldersQuery)
    @action(detail=False)
    def melodies(self, norm: Norm, motif: str, side: str, q: str) -> HttpResponseBase:
        """The melodies that hold one motif, each with its closest occurrence."""
        found = characteristic_of(norm, by=self.person)
        rows = closest_occurrences(found.holders(place_of(motif, found), inside=side == "inside"), q)
        return self.long_table(f"{norm} {motif} {side}", len(rows), lambda part: holders_table(rows[part]))
