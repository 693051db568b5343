"""Fields and their values."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpResponseBase
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.response import Response

from corpus.fields import operations, queries
from corpus.fields.jobs import queue_change_if_long, queue_edit_if_long
from corpus.fields.values import TYPES
from corpus.history.entries import newest_step
from corpus.melodies.api.fields import MelodyId
from corpus.models import Field
from groundwork.api.endpoints import NOTHING, TABLE, EffectsSerializer, Endpoints, operation
from groundwork.api.inputs import Input, PageQuery, TableQuery, words_field
from groundwork.jobs.api import JobSerializer
from groundwork.roles import CURATOR, RESEARCHER


class FieldSerializer(EffectsSerializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    type = serializers.CharField(source="type_name", help_text=f"One of {', '.join(TYPES)}.")
    melodies = serializers.SerializerMethodField(help_text="How many have a value, archived ones apart.")

    def get_melodies(self, field: Field) -> int:
        if "counts" not in self.context:
            self.context["counts"] = queries.melodies_by_field()
        return int(self.context["counts"][field.pk])


class FieldQuery(PageQuery):
    q = words_field("Words of the name.")


class ValuesQuery(TableQuery):
    q = words_field("Words of the value.")
    unreadable = serializers.BooleanField(
        default=False, help_text="Only the values that cannot be read as numbers or dates."
    )


class NewField(Input):
    name = serializers.CharField()
    type = serializers.ChoiceField(list(TYPES), default="text")


class FieldChange(Input):
    name = serializers.CharField(required=False)
    type = serializers.ChoiceField(list(TYPES), required=False)


class NewValue(Input):
    melodies = serializers.ListField(child=MelodyId())
    value = serializers.CharField(allow_blank=True, allow_null=True, help_text="Empty or null clears it.")


NOW_OR_LATER = {200: FieldSerializer, 202: JobSerializer}


class Fields(Endpoints):
    roles, writing_roles = (CURATOR, RESEARCHER), (CURATOR,)
    queryset = Field.objects.all()
    serializer_class = FieldSerializer

    @operation(FieldSerializer(many=True), query=FieldQuery)
    def list(self, q: str) -> Response:
        """List or search the fields."""
        return self.page_of(Field.objects.filter(pk__in=[field.pk for field in queries.select_fields(q)]))

    @operation({201: FieldSerializer}, body=NewField)
    def create(self, name: str, type: str) -> Response:
        """Add a field."""
        field, effects = operations.create_field(name, type, by=self.person)
        return self.changed(field.pk, effects, 201)

    @operation(FieldSerializer)
    def retrieve(self, pk: int) -> Response:
        """A field."""
        return self.one(pk)

    @operation(NOW_OR_LATER, body=FieldChange)
    def partial_update(self, pk: int, **change: Any) -> Response:
        """Rename a field, or change its type. For very many values the answer is a job."""
        field, name, type_name, by = self.get_object(), change.get("name"), change.get("type"), self.person
        if job := queue_change_if_long(field, name=name, type_name=type_name, seen=newest_step(), by=by):
            return Response(JobSerializer(job).data, 202)
        return self.changed(pk, operations.change_field(field, name=name, type_name=type_name, by=by))

    @operation(NOTHING)
    def destroy(self, pk: int) -> Response:
        """Delete a field, with its values."""
        operations.delete_field(self.get_object(), by=self.person)
        return Response(status=204)

    @operation(TABLE, query=ValuesQuery)
    @action(detail=True)
    def values(self, pk: int, **filters: Any) -> HttpResponseBase:
        """The field's different values, each with its number of melodies."""
        field = self.get_object()
        counted = queries.DifferentValues(field, **filters)
        return self.long_table(
            field.name, len(counted), lambda part: queries.values_table(field, counted[part])
        )

    @operation(NOW_OR_LATER, body=NewValue)
    @action(detail=True, methods=["post"])
    def edit(self, pk: int, melodies: Sequence[str], value: str | None) -> Response:
        """Give melodies a value, or clear it. For very many melodies the answer is a job."""
        field, text = self.get_object(), value or ""
        if job := queue_edit_if_long(melodies, field, text, seen=newest_step(), by=self.person):
            return Response(JobSerializer(job).data, 202)
        return self.changed(pk, operations.set_values(melodies, {field: text}, by=self.person))

    @operation(TABLE, query=TableQuery)
    @action(detail=False)
    def catalogue(self) -> HttpResponseBase:
        """Every melody's fields, as a table that can be imported."""
        ids = queries.catalogued_ids()
        return self.long_table("catalogue", ids.count(), lambda part: queries.catalogue_table(ids[part]))
