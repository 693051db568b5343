"""Collections, with their source, credit and rights."""

from collections.abc import Sequence

from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.response import Response

from corpus.collections import operations
from corpus.melodies.api.fields import MelodyId
from groundwork.api.endpoints import NOTHING, EffectsSerializer, Endpoints, operation
from groundwork.api.inputs import Input, PageQuery, words_field
from groundwork.roles import CURATOR, RESEARCHER


class CollectionSerializer(EffectsSerializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    prefix = serializers.CharField(allow_blank=True)
    source = serializers.CharField(allow_blank=True)  # type: ignore[assignment]
    credit = serializers.CharField(allow_blank=True)
    rights = serializers.CharField(allow_blank=True)
    size = serializers.IntegerField(help_text="How many melodies it has, not counting archived ones.")


class CollectionQuery(PageQuery):
    q = words_field("Words of the name.")


class CollectionChange(Input):
    name = serializers.CharField(required=False)
    prefix = serializers.CharField(required=False, allow_blank=True, help_text="For later imports.")
    source = serializers.CharField(required=False, allow_blank=True)  # type: ignore[assignment]
    credit = serializers.CharField(required=False, allow_blank=True)
    rights = serializers.CharField(required=False, allow_blank=True)


class NewCollection(CollectionChange):
    name = serializers.CharField()


class CollectionMembers(Input):
    melodies = serializers.ListField(child=MelodyId())


class Collections(Endpoints):
    roles, writing_roles = (CURATOR, RESEARCHER), (CURATOR,)
    queryset = operations.sized_collections()
    serializer_class = CollectionSerializer

    @operation(CollectionSerializer(many=True), query=CollectionQuery)
    def list(self, q: str) -> Response:
        """List or search the collections."""
        return self.page_of(operations.sized_collections(q))

    @operation({201: CollectionSerializer}, body=NewCollection)
    def create(self, **about: str) -> Response:
        """Make a collection."""
        collection, effects = operations.create_collection(about, by=self.person)
        return self.changed(collection.pk, effects, 201)

    @operation(CollectionSerializer)
    def retrieve(self, pk: int) -> Response:
        """A collection. Its melodies are at /api/melodies/?collection=NAME."""
        return self.one(pk)

    @operation(CollectionSerializer, body=CollectionChange)
    def partial_update(self, pk: int, **about: str) -> Response:
        """Change its name, prefix, source, credit or rights."""
        return self.changed(pk, operations.describe_collection(self.get_object(), about, by=self.person))

    @operation(NOTHING)
    def destroy(self, pk: int) -> Response:
        """Delete a collection. Its melodies stay, in none."""
        operations.delete_collection(self.get_object(), by=self.person)
        return Response(status=204)

    @operation(CollectionSerializer, body=CollectionMembers)
    @action(detail=True, methods=["post"])
    def melodies(self, pk: int, melodies: Sequence[str]) -> Response:
        """Put melodies in a collection. Their ids stay."""
        return self.changed(pk, operations.put_in_collection(melodies, self.get_object(), by=self.person))
