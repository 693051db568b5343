from django.http import HttpResponseBase

from annotations.models import Round
from annotations.recordings.choosing import recordings_of
from annotations.recordings.tables import recordings_table
from groundwork.api.endpoints import TABLE, Endpoints, operation
from groundwork.api.inputs import TableQuery
from groundwork.roles import CURATOR, RESEARCHER


class RoundRecordings(Endpoints):
    roles = (CURATOR, RESEARCHER)
    queryset = Round.objects.all()

    @operation(TABLE, query=TableQuery)
    def retrieve(self, pk: int) -> HttpResponseBase:
        """What a round plays for each melody or, for a draft, what it would play and what is missing."""
        return self.table("recordings", recordings_table(recordings_of(self.get_object())))
