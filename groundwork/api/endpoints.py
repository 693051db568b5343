"""What the API's views are made of. `operation` both checks a call and describes it, so the two agree."""

from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import Any, cast

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpResponseBase, QueryDict
from django.urls import reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_serializer
from rest_framework import serializers, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from groundwork.api.inputs import Input, TableQuery, check_json_types
from groundwork.credits import credited_table, creditors, credits_for
from groundwork.effects import Effects
from groundwork.pages.responses import table_response
from groundwork.tables.cells import is_missing
from groundwork.tables.table import Table

FILE = {(200, "*/*"): OpenApiTypes.BINARY}
NOTHING = {204: None}


@extend_schema_serializer(many=False)
class TableSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()
    next = serializers.CharField(allow_null=True)
    previous = serializers.CharField(allow_null=True)
    results = serializers.ListField(child=serializers.DictField(), help_text="The rows, by column name.")
    title = serializers.CharField(allow_blank=True)
    columns = serializers.ListField(child=serializers.CharField())
    notes = serializers.ListField(child=serializers.CharField())


TABLE = TableSerializer


class EffectsSerializer(serializers.Serializer[Any]):
    """The fields that `with_effects` adds."""

    effects = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="After a change: what it did, in sentences."
    )
    history_entry = serializers.IntegerField(
        required=False, help_text="After a call that changed something: the entry by which to undo it."
    )


def with_effects(response: Response, effects: Effects) -> Response:
    response.data["effects"] = [effects.done, *effects.also]
    if effects.entry:
        response.data["history_entry"] = effects.entry
    return response


def operation(
    returns: Any, *address: OpenApiParameter, query: type[Input] = Input, body: type[Input] | None = None
) -> Callable[[Callable[..., HttpResponseBase]], Any]:
    """The method gets the address's parts, the query and the body as keywords. Paging is the view's."""

    def decorate(method: Callable[..., HttpResponseBase]) -> Any:
        @wraps(method)
        def checked(view: "Endpoints", request: Request, **parts: Any) -> HttpResponseBase:
            given = _valid(query(data=request.query_params))
            for name in given.keys() & {"page", "page_size"}:
                del given[name]
            if issubclass(query, TableQuery):
                accepted = "csv" if request.headers.get("Accept") == "text/csv" else "json"
                view.as_csv = given.pop("format", accepted) == "csv"
            if body and not isinstance(request.data, QueryDict):
                check_json_types(body(), request.data)
            return method(view, **parts, **given, **(_valid(body(data=request.data)) if body else {}))

        parameters: list[Any] = [*([] if query is Input else [query]), *address]
        return extend_schema(parameters=parameters, request=body, responses=returns)(checked)

    return decorate


def _valid(given: Input) -> dict[str, Any]:
    given.is_valid(raise_exception=True)
    return dict(given.validated_data)


class Endpoints(viewsets.GenericViewSet[Any]):
    lookup_value_converter = "int"
    as_csv = False

    @property
    def person(self) -> User:
        return cast(User, self.request.user)

    def described(self, found: Any, /) -> Any:
        """What the serializer is given for an object."""
        return found

    def one(self, pk: Any, status: int = 200) -> Response:
        """An object as it is now."""
        self.kwargs["pk"] = pk
        return Response(self.get_serializer(self.described(self.get_object())).data, status)

    def changed(self, pk: Any, effects: Effects, status: int = 200) -> Response:
        """An object after an operation, with what that did."""
        return with_effects(self.one(pk, status), effects)

    def page_of(self, chosen: QuerySet[Any]) -> Response:
        """Paging through keys alone spares the joins of `queryset` for all the rows that are skipped."""
        keys: Any = self.paginate_queryset(chosen.values_list("pk", flat=True))
        found = self.get_queryset().in_bulk(keys)
        rows = [found[key] for key in keys if key in found]
        return self.get_paginated_response(self.get_serializer(rows, many=True).data)

    def listing(
        self,
        name: str,
        size: int,
        keys: Callable[[slice], Sequence[Any]],
        rows_of: Callable[[Sequence[Any]], Sequence[Any]],
        table_of: Callable[[Sequence[Any]], Table],
    ) -> HttpResponseBase:
        """Objects that a page lists too: as CSV the page's table, and as JSON the rows it is made from."""
        if self.as_csv:
            return _csv_response(table_of(keys(slice(0, size))), name)
        rows = rows_of(keys(self._page_within(size)))
        return self.get_paginated_response(self.get_serializer(rows, many=True).data)

    def _page_within(self, size: int) -> slice:
        places: Any = self.paginate_queryset(range(size))  # type: ignore[arg-type]
        return slice(places[0], places[-1] + 1) if places else slice(0, 0)

    def table(self, name: str, table: Table) -> HttpResponseBase:
        rows = list(table.rows)
        return self.long_table(
            name, len(rows), lambda part: Table(table.columns, rows[part], table.title, table.notes)
        )

    def long_table(self, name: str, size: int, table_of: Callable[[slice], Table]) -> HttpResponseBase:
        """Only the rows that are asked for are made."""
        if self.as_csv:
            return _csv_response(table_of(slice(0, size)), name)
        table = credited_table(table_of(self._page_within(size)))
        response = self.get_paginated_response([_named(table.columns, row) for row in table.rows])
        response.data |= {"title": table.title, "columns": table.columns, "notes": table.notes}
        return response


def _csv_response(table: Table, name: str) -> HttpResponseBase:
    """The file stays plain, and a header says where its credits are (RFC 4946)."""
    response = table_response(table, name, "csv")
    if credits_for():
        response["Link"] = ", ".join(f'<{reverse(one.url_name)}>; rel="license"' for one in creditors)
    return response


def _named(columns: Iterable[str], row: Iterable[Any]) -> dict[str, Any]:
    return {name: None if is_missing(cell) else cell for name, cell in zip(columns, row, strict=True)}
