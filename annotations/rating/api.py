"""What the rating page calls: a rater's own assignments and answers."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django.db.models import Q, QuerySet
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.response import Response

from annotations.models import Assignment, Comparison
from annotations.rating import calls, saving
from annotations.rating.addresses import IN_SITE
from annotations.rating.layout import is_plain
from groundwork.api.endpoints import Endpoints, operation
from groundwork.api.inputs import Input, PageQuery, TextOrNumber, id_field
from groundwork.roles import RATER

MAX_EDITS = 500


class AssignmentSerializer(serializers.ModelSerializer[Assignment]):
    """What the round hides is null. In a listening study that includes which melody is the reference."""

    round = serializers.IntegerField(source="comparison.round_id")
    comparison = serializers.IntegerField(source="comparison_id", allow_null=True)
    norm = serializers.CharField(source="comparison.norm_name", allow_null=True)
    reference = serializers.CharField(source="comparison.reference.record_id", allow_null=True)
    variant = serializers.CharField(source="comparison.variant.record_id", allow_null=True)

    class Meta:
        model = Assignment
        fields = [
            "id",
            "round",
            "comparison",
            "norm",
            "reference",
            "variant",
            "position",
            "withdrawn",
            "submitted_at",
        ]

    def to_representation(self, instance: Assignment) -> dict[str, Any]:
        round_ = instance.comparison.round
        hidden = [] if round_.presentation.norm else ["norm"]
        if is_plain(round_) or not round_.presentation.ids:
            hidden += ["reference", "variant"]
        if hidden or round_.pk in self._rounds_with_checks:
            hidden.append("comparison")
        return super().to_representation(instance) | dict.fromkeys(hidden)

    @cached_property
    def _rounds_with_checks(self) -> set[int]:
        """There a comparison's id would give away a catch trial or a repeat."""
        checks = Q(comparison__purpose=Comparison.Purpose.CATCH) | Q(comparison__showings__gt=1)
        mine = self.context["request"].user.assignments.filter(checks)
        return set(mine.values_list("comparison__round", flat=True).distinct())


class AssignmentQuery(PageQuery):
    round = id_field(required=False)
    submitted = serializers.BooleanField(required=False)


class AnyText(TextOrNumber):
    """Each edit is judged on its own: were the whole call refused, the page would send it again for ever."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_blank=True, trim_whitespace=False, **options)
        self.validators = []


@extend_schema_field({"oneOf": [{"type": "string", "format": "uuid"}, {"type": "integer", "minimum": 0}]})
class EditId(serializers.UUIDField):
    """A whole number stands for the UUID of that value."""


class EditSerializer(Input):
    id = EditId(help_text="Chosen by the sender. An edit sent twice takes effect once.")
    name = serializers.CharField(
        max_length=200,
        help_text="`contour` for the whole melody; `rhythm:2:3` for reference line 2 against variant line 3; "
        "`pairing:3`, `reference_form`, `variant_form`, `reference_mode`, `variant_mode`, `transposition` or "
        "`comment`; or `motif:KEY`, with a key of your own and a value such as `3-6 4-8 leap`. "
        "`log:seconds` adds to the time taken, and `log:play` a play of the melody that the value names. "
        "In a listening study the melodies are `first` and `second`, as in `first_mode`.",
    )
    value = AnyText(help_text="Empty takes it back.")
    previous = AnyText(default="", help_text="Any other stored value is a conflict.")


class EditsSerializer(Input):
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
    by_rule = serializers.ListField(
        child=serializers.CharField(), help_text="The ratings that the mode rule filled in."
    )
    handed_in = serializers.BooleanField(help_text="It was submitted, so it counts whenever it is complete.")
    effects = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="What changed in your other comparisons."
    )
    hidden = serializers.BooleanField(
        help_text="Answers from before a link set your password are left out. They stay stored, and count."
    )
    locked = serializers.CharField(allow_blank=True, help_text="Why the answers cannot change, or empty.")
    plays = serializers.DictField(
        child=serializers.IntegerField(),
        allow_null=True,
        help_text="How often you have played each melody, where the round limits or requires that.",
    )


class SubmittedSerializer(serializers.Serializer[Any]):
    next = serializers.IntegerField(allow_null=True, help_text="The next assignment in the round.")
    page = serializers.CharField(help_text="The page to go on to.")


class Assignments(Endpoints):
    roles = (RATER,)
    queryset = Assignment.objects.none()
    serializer_class = AssignmentSerializer

    def get_queryset(self) -> QuerySet[Assignment]:
        return saving.assignments_of(self.person).order_by("comparison__round", "position", "pk")

    @operation(AssignmentSerializer(many=True), query=AssignmentQuery)
    def list(self, round: int | None = None, submitted: bool | None = None) -> Response:
        """List your assignments, in your own order."""
        chosen = self.get_queryset()
        if round is not None:
            chosen = chosen.filter(comparison__round=round)
            if not chosen.exists():
                raise serializers.ValidationError({"round": f"You have no assignments in round {round}."})
        return self.page_of(chosen if submitted is None else chosen.exclude(submitted_at__isnull=submitted))

    @operation(AssignmentSerializer)
    def retrieve(self, pk: int) -> Response:
        """One of your assignments."""
        return self.one(pk)

    @operation(AnswersSerializer)
    @action(detail=True)
    def answers(self, pk: int) -> Response:
        """Your answers on this comparison."""
        return Response(calls.read(pk, by=self.person))

    @operation(AnswersSerializer, body=EditsSerializer)
    @answers.mapping.post
    def save_answers(self, pk: int, edits: Sequence[dict[str, Any]]) -> Response:
        """Save ratings and other answers.

        Each edit has its own outcome: only `saved` means stored. Once both modes are named, the mode rule
        fills in every rating of mode to which you have given no value, or whose value you take back.
        """
        return Response(calls.save(pk, edits, by=self.person))

    @operation({200: {"type": "array", "items": {"type": "string"}}})
    @action(detail=True, url_path="motif-names")
    def motif_names(self, pk: int) -> Response:
        """The names you have given to motifs in this comparison's norm."""
        return Response(calls.motif_names(pk, by=self.person))

    @operation(SubmittedSerializer)
    @action(detail=True, methods=["post"])
    def submit(self, pk: int) -> Response:
        """Submit a complete comparison. Except in a listening study, you can revise it afterwards."""
        return Response(calls.submit(pk, by=self.person, addresses=IN_SITE))
