"""Norms, and the curator's ways of sorting melodies into them."""

from collections.abc import Sequence
from typing import Any

from django.http import Http404, HttpResponseBase
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound
from rest_framework.response import Response

from corpus.history.entries import last_name, norm_is_gone, report_together
from corpus.melodies.api.fields import MelodyId, NormId
from corpus.melodies.exporting import write_norm
from corpus.melodies.search import select_norms
from corpus.melodies.storing import changing_collection
from corpus.models import Norm
from corpus.norms import operations
from corpus.norms.listing import norm_rows, norms_table
from corpus.notation.writing import WRITERS
from groundwork.api.endpoints import FILE, NOTHING, EffectsSerializer, Endpoints, operation
from groundwork.api.inputs import Input, TableQuery, words_field
from groundwork.pages.responses import file_response
from groundwork.roles import CURATOR, RESEARCHER


class NormSerializer(EffectsSerializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    reference = serializers.CharField(allow_null=True)
    size = serializers.IntegerField(help_text="How many melodies it has, not counting archived ones.")
    proposed_by_machine = serializers.BooleanField()
    accepted_by = serializers.CharField(allow_null=True, help_text="The curator who accepted that proposal.")


class NormQuery(TableQuery):
    q = words_field("Words of the name.")
    has_reference = serializers.BooleanField(required=False)


class NormFileQuery(Input):
    format = serializers.ChoiceField(list(WRITERS), default="kern")


class Members(Input):
    melodies = serializers.ListField(child=MelodyId())


class NewNorm(Input):
    name = serializers.CharField(max_length=operations.MAX_NAME_LENGTH)
    melodies = serializers.ListField(child=MelodyId(), default=list)


class NormChange(Input):
    name = serializers.CharField(max_length=operations.MAX_NAME_LENGTH, required=False)
    reference = MelodyId(required=False)


class Merger(Input):
    into = NormId()


class Norms(Endpoints):
    roles, writing_roles = (CURATOR, RESEARCHER), (CURATOR,)
    queryset = Norm.objects.all()
    serializer_class = NormSerializer

    def get_object(self) -> Any:
        try:
            return super().get_object()
        except Http404:
            pk = self.kwargs["pk"]
            raise NotFound(norm_is_gone(pk) if last_name(pk) else f"There is no norm {pk}.") from None

    def described(self, norm: Norm) -> Any:
        return norm_rows([norm.pk])[0]

    @operation(NormSerializer(many=True), query=NormQuery)
    def list(self, **filters: Any) -> HttpResponseBase:
        """List or search the norms. As CSV, it is the download of the page of norms."""
        ids = select_norms(**filters).values_list("pk", flat=True)
        return self.listing("norms", ids.count(), lambda part: list(ids[part]), norm_rows, norms_table)

    @operation({201: NormSerializer}, body=NewNorm)
    def create(self, name: str, melodies: Sequence[str]) -> Response:
        """Make a norm."""
        norm, effects = operations.create_norm(name, melodies, by=self.person)
        return self.changed(norm.pk, effects, 201)

    @operation(NormSerializer)
    def retrieve(self, pk: int) -> Response:
        """A norm. Its melodies are at /api/melodies/?norm=ID."""
        return self.one(pk)

    @operation(NormSerializer, body=NormChange)
    def partial_update(self, pk: int, **change: Any) -> Response:
        """Rename a norm, or choose its reference."""
        with changing_collection(self.person) as entry:
            norm, parts = self.get_object(), []
            if "name" in change:
                parts.append(operations.rename_norm(norm, change["name"], by=self.person))
            if "reference" in change:
                parts.append(operations.choose_reference(norm, change["reference"], by=self.person))
            effects = report_together(entry, parts)
        return self.changed(pk, effects)

    @operation(NOTHING)
    def destroy(self, pk: int) -> Response:
        """Dissolve a norm, and leave its melodies unclassified."""
        operations.dissolve_norm(self.get_object(), by=self.person)
        return Response(status=204)

    @operation(NormSerializer, body=Members)
    @action(detail=True, methods=["post"])
    def melodies(self, pk: int, melodies: Sequence[str]) -> Response:
        """Move melodies into this norm."""
        return self.changed(pk, operations.move_melodies(melodies, self.get_object(), by=self.person))

    @operation(NormSerializer, body=Merger)
    @action(detail=True, methods=["post"])
    def merge(self, pk: int, into: Norm) -> Response:
        """Move this norm's melodies into another, and remove it."""
        return self.changed(into.pk, operations.merge_norms(self.get_object(), into, by=self.person))

    @operation({201: NormSerializer}, body=NewNorm)
    @action(detail=True, methods=["post"])
    def split(self, pk: int, name: str, melodies: Sequence[str]) -> Response:
        """Make a new norm of some of this norm's melodies."""
        new, effects = operations.split_norm(self.get_object(), melodies, name, by=self.person)
        return self.changed(new.pk, effects, 201)

    @operation(FILE, query=NormFileQuery)
    @action(detail=True)
    def file(self, pk: int, format: str) -> HttpResponseBase:
        """Download a zip of the melodies and their labels file."""
        norm = self.get_object()
        return file_response(write_norm(norm, WRITERS[format]), norm.name, "zip")
