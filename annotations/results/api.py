"""The result tables, and the filters that choose among the ratings of closed rounds."""

from typing import Any

from django.http import Http404, HttpResponseBase
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers

from annotations.models import Round
from annotations.results.computed import result_table
from annotations.results.selection import RoundSelection, Selection, closed_source
from annotations.scale import ScaleError
from annotations.statistics.pooling import why_not_pooled
from annotations.statistics.ratings import SCOPES, scopes_in
from annotations.statistics.tables import SIDE_BY_SIDE, TABLES
from corpus.melodies.api.fields import MelodyId
from groundwork.api.endpoints import TABLE, Endpoints, operation
from groundwork.api.inputs import TableQuery, id_field, words_field
from groundwork.roles import CURATOR, RESEARCHER


class RoundsQuery(TableQuery):
    round = serializers.ListField(
        child=id_field(), default=list, help_text="By default all closed rounds that are not set aside."
    )

    def validate_round(self, pks: list[int]) -> RoundSelection:
        closed = self.context.get("closed") or closed_source()
        if unknown := set(pks) - {one.pk for one in closed.rounds}:
            raise serializers.ValidationError(f"There is no closed round “{min(unknown)}”.")
        return closed.only(pks) if pks else closed.counted()


class SelectionQuery(RoundsQuery):
    on_pages = {"norm_name": "norm"}  # in the API, `norm` is always an id

    norm_name = serializers.CharField(required=False, help_text="As in the tables' column `norm`.")
    q = words_field("Part of a norm's name or a melody's id.")
    dimension = serializers.ListField(
        child=serializers.CharField(),
        default=list,
        help_text="`contour` is for the whole melody, and `contour_line` for each line.",
    )
    rater = serializers.ListField(child=serializers.CharField(), default=list)
    reference = MelodyId(required=False)
    melody = MelodyId(required=False, help_text="The variant.")

    def validate_dimension(self, names: list[str]) -> list[str]:
        if unknown := set(names) - set(SCOPES):
            unknown -= {scope for round_ in Round.objects.ended() for scope in scopes_in(round_.scheme)}
        if unknown:
            raise serializers.ValidationError(f"No closed round has the dimension “{min(unknown)}”.")
        return names


class TablesQuery(SelectionQuery):
    pool = serializers.BooleanField(
        default=False, help_text="With no `round`: pool all rounds, even if they have comparisons in common."
    )


def selection_of(
    round: RoundSelection,
    q: str,
    dimension: list[str],
    rater: list[str],
    norm_name: str = "",
    **melodies: str,
) -> Selection:
    return Selection(round, norm_name, q, tuple(dimension), tuple(rater), **melodies)


def known_selection(**filters: Any) -> Selection:
    """A page does not ask this: its filters stay on when another round is chosen, and then find nothing."""
    selection = selection_of(**filters)
    if not selection.is_filtered:
        return selection
    ratings = Selection(selection.source).ratings
    if unknown := set(selection.raters) - set(ratings.raters):
        raise serializers.ValidationError({"rater": f"These rounds have no rater “{min(unknown)}”."})
    for name, column in ("norm_name", "norm"), ("reference", "reference"), ("melody", "melody"):
        if name in filters and filters[name] not in ratings.names[column][0]:
            raise serializers.ValidationError({name: f"These rounds have no {column} “{filters[name]}”."})
    return selection


class Tables(Endpoints):
    roles = (CURATOR, RESEARCHER)
    lookup_field, lookup_value_converter = "name", "str"

    @operation(TABLE, OpenApiParameter("name", str, "path", enum=[*TABLES]), query=TablesQuery)
    def retrieve(self, name: str, pool: bool, **filters: Any) -> HttpResponseBase:
        """A result table. `agreement`, `distribution` and `melodies` are the report's Tables 1, 2 and 3.

        The columns follow the scale. Only `rounds` and `rater-checks` take rounds on different scales.
        """
        if name not in TABLES:
            raise Http404(f"The tables are {', '.join(TABLES)}.")
        selection = known_selection(**filters)
        is_asked = pool or "round" in self.request.query_params
        try:
            table = result_table(selection, name)
        except ScaleError as error:
            raise serializers.ValidationError({"round": f"{error} Name one with `round`."}) from error
        if not (is_asked or name in SIDE_BY_SIDE) and (why := why_not_pooled(selection.ratings)):
            advice = "Name one with `round`, or pool them with `pool=true`."
            raise serializers.ValidationError({"round": f"{why} {advice}"})
        return self.table(name, table)
