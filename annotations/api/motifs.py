"""The imported motifs, and those that raters linked in closed rounds."""

from django.http import HttpResponseBase

from annotations.domain.motif_exchange import motifs_table
from corpus.api.endpoints import TABLE, Endpoints, operation
from corpus.api.inputs import NormId, TableQuery
from corpus.models import Norm
from corpus.roles import CURATOR, RESEARCHER


class MotifQuery(TableQuery):
    norm = NormId(required=False)


class Motifs(Endpoints):
    roles = (CURATOR, RESEARCHER)

    @operation(TABLE, query=MotifQuery)
    def list(self, norm: Norm | None = None) -> HttpResponseBase:
        """The imported motifs and those of closed rounds, as in the motifs file."""
        return self.table("motifs", motifs_table(norm))
