"""What the rating page calls: a rater's own assignments and answers."""

from typing import Any, cast

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.domain import motifs, rating
from annotations.domain.worksheet import Worksheet
from annotations.models import Assignment
from corpus.roles import RATER

MAX_EDITS = 500


class AssignmentSerializer(serializers.ModelSerializer[Assignment]):
    round = serializers.IntegerField(source="comparison.round_id")
    norm = serializers.CharField(source="comparison.norm_name")
    reference = serializers.CharField(source="comparison.reference.record_id")
    variant = serializers.CharField(source="comparison.variant.record_id")

    class Meta:
        model = Assignment
        fields = ["id", "round", "comparison", "norm", "reference", "variant", "position", "submitted_at"]


class EditSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField(help_text="Chosen by the sender. An edit sent twice takes effect once.")
    name = serializers.CharField(
        max_length=40,
        help_text="`contour` for the whole melody; `rhythm:2:3` for reference line 2 against variant line 3; "
        "`pairing:3`, `reference_form`, `variant_form`, `reference_mode`, `variant_mode`, `transposition` or "
        "`comment`; or `motif:KEY`, with a key of your own and a value such as `3-6 4-8 leap`.",
    )
    value = serializers.CharField(allow_blank=True, trim_whitespace=False, help_text="Empty takes it back.")
    previous = serializers.CharField(
        allow_blank=True, trim_whitespace=False, default="", help_text="Any other stored value is a conflict."
    )


class EditsSerializer(serializers.Serializer[Any]):
    edits = serializers.ListField(child=EditSerializer(), max_length=MAX_EDITS)


class OutcomeSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    status = serializers.ChoiceField(["saved", "conflict", "refused"])
    detail = serializers.CharField(allow_blank=True)


class AnswersSerializer(serializers.Serializer[Any]):
    answers = serializers.DictField(child=serializers.CharField(allow_blank=True))
    missing = serializers.ListField(child=serializers.CharField())
    submitted = serializers.BooleanField()
    mode_rule = serializers.CharField(allow_blank=True, help_text="The value that the named modes give.")
    outcomes = OutcomeSerializer(many=True, required=False)


class SubmittedSerializer(serializers.Serializer[Any]):
    next = serializers.IntegerField(allow_null=True, help_text="The next assignment in the round.")
    page = serializers.CharField(help_text="The page to go on to.")


def state_of(sheet: Worksheet) -> dict[str, Any]:
    return {
        "answers": sheet.answers,
        "missing": [str(item) for item in sheet.missing],
        "submitted": sheet.assignment.submitted_at is not None,
        "mode_rule": sheet.value_by_mode_rule,
    }


class AssignmentViewSet(viewsets.ReadOnlyModelViewSet[Assignment]):
    """Your own assignments."""

    roles = (RATER,)
    queryset = Assignment.objects.none()
    serializer_class = AssignmentSerializer
    lookup_value_converter = "int"

    @property
    def rater(self) -> User:
        return cast(User, self.request.user)

    def get_queryset(self) -> QuerySet[Assignment]:
        return rating.assignments_of(self.rater).order_by("comparison__round", "position", "pk")

    @extend_schema(responses=AnswersSerializer)
    @action(detail=True)
    def answers(self, request: Request, pk: int) -> Response:
        """Your answers on this comparison."""
        return Response(state_of(Worksheet(self.get_object())))

    @extend_schema(request=EditsSerializer, responses=AnswersSerializer)
    @answers.mapping.post
    def save_answers(self, request: Request, pk: int) -> Response:
        """Save ratings and other answers. Each edit has its own outcome: only `saved` means stored."""
        given = EditsSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        edits = [rating.Edit(**edit) for edit in given.validated_data["edits"]]
        outcomes, sheet = rating.save_answers(pk, edits, by=self.rater)
        return Response({**state_of(sheet), "outcomes": [outcome._asdict() for outcome in outcomes]})

    @extend_schema(responses={200: {"type": "array", "items": {"type": "string"}}})
    @action(detail=True, url_path="motif-names")
    def motif_names(self, request: Request, pk: int) -> Response:
        """The names you have given to motifs in this comparison's norm."""
        return Response(motifs.names_used(self.get_object(), by=self.rater))

    @extend_schema(request=None, responses=SubmittedSerializer)
    @action(detail=True, methods=["post"])
    def submit(self, request: Request, pk: int) -> Response:
        """Submit a complete comparison. You can revise it until the round closes."""
        following = rating.next_after(rating.submit(pk, by=self.rater), by=self.rater)
        page = reverse("rate", args=[following.pk]) if following else reverse("rating-home")
        return Response({"next": following and following.pk, "page": page})
