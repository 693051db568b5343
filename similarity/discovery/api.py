"""Proposed norms, merges and splits, and a curator's answers to them."""

from typing import Any

from django.http import HttpResponseBase
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.response import Response

from corpus.melodies.api.fields import MelodyId, NormId
from corpus.melodies.api.filters import MelodyTableQuery
from corpus.norms.operations import MAX_NAME_LENGTH
from groundwork.api.endpoints import EffectsSerializer, Endpoints, operation, with_effects
from groundwork.api.inputs import Input, id_field
from groundwork.roles import CURATOR
from similarity.discovery import listing, reviewing
from similarity.discovery.job import bring_up_to_date
from similarity.models import Kind, Proposal

MOST_JOINED = 20


class ProposalSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    kind = serializers.CharField(help_text="`new`, `merge` or `split`.")
    confidence = serializers.FloatField()
    melodies = serializers.ListField(
        child=serializers.CharField(), help_text="Those that would move. The first is the proposed reference."
    )
    confidences = serializers.ListField(child=serializers.FloatField(), help_text="Of a new norm's melodies.")
    norm = serializers.IntegerField(allow_null=True, help_text="The norm to split, or to merge into another.")
    into = serializers.IntegerField(allow_null=True, help_text="The norm to merge it into.")


class RejectionSerializer(serializers.Serializer[Any]):
    proposal = serializers.IntegerField(source="proposal_id")
    kind = serializers.CharField()
    melodies = serializers.ListField(child=serializers.CharField())
    who = serializers.CharField(source="made_by.username")
    when = serializers.DateTimeField(source="made_at")


class AcceptedSerializer(EffectsSerializer):
    norm = serializers.IntegerField(help_text="The norm that the melodies are in now.")


class ProposalQuery(MelodyTableQuery):
    kind = serializers.ChoiceField(Kind.values, required=False)


class Joining(Input):
    join = serializers.ListField(
        child=id_field(),
        required=False,
        max_length=MOST_JOINED,
        help_text="Other proposed new norms to take in.",
    )


class Accepting(Joining):
    into = NormId(required=False, help_text="An existing norm for the melodies, in place of a new one.")
    melodies = serializers.ListField(
        child=MelodyId(), required=False, help_text="Those to move, by default all. The others are dropped."
    )
    name = serializers.CharField(max_length=MAX_NAME_LENGTH, required=False, allow_blank=True)
    reference = MelodyId(required=False)


class Proposals(Endpoints):
    roles = (CURATOR,)
    queryset = Proposal.objects.all()
    serializer_class = ProposalSerializer

    @operation(ProposalSerializer(many=True), query=ProposalQuery)
    def list(self, **filters: Any) -> HttpResponseBase:
        """The proposals that wait: new norms, then merges, then splits, each the surest first.

        After a change to the collection, the answer is 503 until a job has brought them up to date.
        """
        bring_up_to_date()
        ids = listing.waiting_ids(**filters)
        return self.listing(
            "proposals", len(ids), ids.__getitem__, listing.proposal_rows, listing.proposals_table
        )

    @operation(ProposalSerializer)
    def retrieve(self, pk: int) -> Response:
        """A proposal as the job made it."""
        return self.one(pk)

    @operation(AcceptedSerializer, body=Accepting)
    @action(detail=True, methods=["post"])
    def accept(self, pk: int, **choices: Any) -> Response:
        """Make the norm, or merge or split. Refused if a melody has been sorted or archived meanwhile."""
        norm, effects = reviewing.accept_proposal(pk, **choices, by=self.person)
        return with_effects(Response({"norm": norm.pk}), effects)

    @operation(EffectsSerializer)
    @action(detail=True, methods=["post"])
    def reject(self, pk: int) -> Response:
        """Reject a proposal. Neither it nor one much like it is made again."""
        return with_effects(Response({}), reviewing.reject_proposal(pk, by=self.person))

    @operation(EffectsSerializer)
    @action(detail=True, methods=["post"])
    def reconsider(self, pk: int) -> Response:
        """Forget that a proposal was rejected."""
        return with_effects(Response({}), reviewing.reconsider_proposal(pk, by=self.person))

    @operation(RejectionSerializer(many=True), query=MelodyTableQuery)
    @action(detail=False, serializer_class=RejectionSerializer)
    def rejected(self, **filters: Any) -> HttpResponseBase:
        """The proposals that were rejected, the latest first."""
        ids = listing.with_a_melody(reviewing.rejections(), **filters)
        return self.listing(
            "rejected-proposals", len(ids), ids.__getitem__, listing.rejection_rows, listing.rejections_table
        )
