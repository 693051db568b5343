"""What the queue's page calls: a curator's decisions, and undoing them."""

from typing import Any, cast

from django.contrib.auth.models import User
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from corpus.roles import CURATOR
from similarity.domain.queue import decide, undo_decision
from similarity.models import Decision


class DecisionSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(read_only=True)
    melody = serializers.CharField(source="record_id", trim_whitespace=False)
    verdict = serializers.ChoiceField(Decision.Verdict.values)
    norms = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**63 - 1),
        max_length=20,
        help_text="The norm to accept or reject or, with `leave`, all that were offered.",
    )


class Decisions(APIView):
    roles = (CURATOR,)

    @extend_schema(request=DecisionSerializer, responses={201: DecisionSerializer}, tags=["queue"])
    def post(self, request: Request) -> Response:
        """Accept or reject a norm for an unclassified melody, or leave the melody unclassified."""
        serializer = DecisionSerializer(data=request.data)
        serializer.is_valid(raise_exception=True)
        sent = serializer.validated_data
        decision = decide(sent["record_id"], sent["verdict"], sent["norms"], by=cast(User, request.user))
        return Response(DecisionSerializer(decision).data, status.HTTP_201_CREATED)


class OneDecision(APIView):
    roles = (CURATOR,)

    @extend_schema(responses={204: None}, tags=["queue"])
    def delete(self, request: Request, pk: int) -> Response:
        """Undo a decision of your own."""
        undo_decision(pk, by=cast(User, request.user))
        return Response(status=status.HTTP_204_NO_CONTENT)


urlpatterns = [
    path("queue/decisions/", Decisions.as_view(), name="queue-decisions"),
    path("queue/decisions/<int:pk>/", OneDecision.as_view(), name="queue-decision"),
]
