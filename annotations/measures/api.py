"""The rated items of a closed round, with their scores, and how the two correlate."""

from django.http import HttpResponseBase

from annotations.measures.scores import correlations_in, scored_round, scoring_of
from annotations.models import Round
from annotations.statistics.scored import rated_items, scored_item_table
from groundwork.api.endpoints import TABLE, Endpoints, operation
from groundwork.api.inputs import TableQuery, find, id_field, words_field
from groundwork.roles import CURATOR, RESEARCHER


class ItemsQuery(TableQuery):
    q = words_field("Part of a norm's name or a melody's id.")


class RoundQuery(TableQuery):
    round = id_field()

    def validate_round(self, pk: int) -> Round:
        return find(Round.objects.ended(), pk, "closed round")


class RoundItemsQuery(ItemsQuery, RoundQuery):
    pass


class ScoredItems(Endpoints):
    roles = (CURATOR, RESEARCHER)

    @operation(TABLE, query=RoundItemsQuery)
    def list(self, round: Round, q: str) -> HttpResponseBase:
        """A row for each rated item of a closed round, with every rater's value and every measure's score."""
        scored = scored_round(round)
        rated = rated_items(scored, q)
        return self.long_table(round.name, len(rated), lambda part: scored_item_table(scored, rated[part]))


class Correlations(Endpoints):
    roles = (CURATOR, RESEARCHER)

    @operation(TABLE, query=RoundQuery)
    def list(self, round: Round) -> HttpResponseBase:
        """Each measure against the mean rating in each dimension, with the ceiling that the raters set."""
        return self.table(round.name, correlations_in(scoring_of(round))[1])
