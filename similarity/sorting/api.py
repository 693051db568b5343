"""What the queue's page calls: a curator's decisions, and undoing them."""

from collections.abc import Sequence

from rest_framework import serializers
from rest_framework.response import Response

from corpus.melodies.api.fields import MelodyId
from groundwork.api.endpoints import NOTHING, EffectsSerializer, Endpoints, operation
from groundwork.api.inputs import Input, id_field
from groundwork.roles import CURATOR
from similarity.models import Decision
from similarity.sorting.decisions import decide, undo_decision


class DecisionSerializer(EffectsSerializer):
    id = serializers.IntegerField()
    melody = serializers.CharField(source="record_id")
    verdict = serializers.ChoiceField(Decision.Verdict.values)
    norms = serializers.ListField(child=serializers.IntegerField())


class NewDecision(Input):
    melody = MelodyId()
    verdict = serializers.ChoiceField(Decision.Verdict.values)
    norms = serializers.ListField(
        child=id_field(),
        max_length=20,
        help_text="The norm to accept or reject or, with `leave`, all that were offered.",
    )


class Decisions(Endpoints):
    roles = (CURATOR,)
    queryset = Decision.objects.all()
    serializer_class = DecisionSerializer

    @operation({201: DecisionSerializer}, body=NewDecision)
    def create(self, melody: str, verdict: str, norms: Sequence[int]) -> Response:
        """Accept or reject a norm for an unclassified melody, or leave the melody unclassified."""
        decision, effects = decide(melody, verdict, norms, by=self.person)
        return self.changed(decision.pk, effects, 201)

    @operation(NOTHING)
    def destroy(self, pk: int) -> Response:
        """Undo a decision of your own."""
        undo_decision(pk, by=self.person)
        return Response(status=204)
