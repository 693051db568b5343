"""Rounds. A curator runs them; a researcher sees those that are closed. Nothing here shows an answer."""

from dataclasses import replace
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Prefetch, QuerySet
from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.response import Response

from annotations.design import DESIGNS, Design
from annotations.models import Round
from annotations.rounds import assignments, drafts, stages
from annotations.rounds.api import design
from annotations.rounds.names import lock_names
from annotations.rounds.readiness import readiness_of
from annotations.rounds.starting import copied_settings, save_and_prepare
from annotations.scheme import Scheme
from corpus.models import Norm
from groundwork.api.endpoints import NOTHING, TABLE, EffectsSerializer, Endpoints, operation
from groundwork.api.inputs import Input, PageQuery, TableQuery, find, find_all, id_field, words_field
from groundwork.jobs.api import JobSerializer
from groundwork.roles import CURATOR, RESEARCHER, roles_of


def rounds_seen_by(person: User) -> QuerySet[Round]:
    return Round.objects.all() if CURATOR in roles_of(person) else Round.objects.closed()


class RoundSerializer(serializers.ModelSerializer[Round]):
    scheme = serializers.CharField(source="scheme_name")
    norms: Any = serializers.PrimaryKeyRelatedField(many=True, read_only=True)
    raters: Any = serializers.SlugRelatedField("username", many=True, read_only=True)
    preset = serializers.SerializerMethodField(help_text="The preset that has all of these settings, if any.")
    scale = serializers.CharField(help_text=design.SCALE)
    scale_labels = design.texts_field(design.LABELS, source="scale.labels")
    criteria = design.texts_field(design.CRITERIA)
    modes = design.modes_field(source="design.modes")
    presentation = design.PresentationSerializer()

    class Meta:
        model = Round
        fields = [
            *("id", "name", "status", "scheme", "per_line", "whole", "norms", "raters"),
            *("raters_per_comparison", "opened_at", "closed_at", "imported", "set_aside", "withdrawn"),
            *("preset", "scale", "scale_labels", "criteria", "modes", "presentation"),
        ]

    def get_preset(self, round_: Round) -> str | None:
        return name if (name := round_.design.name) in DESIGNS else None


class RoundDetailSerializer(EffectsSerializer, RoundSerializer):
    job = serializers.SerializerMethodField(help_text="The job that pairs a draft's lines.")
    obstacles = serializers.SerializerMethodField(help_text="Why a draft cannot open yet.")

    class Meta(RoundSerializer.Meta):
        fields = [*RoundSerializer.Meta.fields, "job", "obstacles", "effects", "history_entry"]

    @extend_schema_field(JobSerializer(allow_null=True))
    def get_job(self, round_: Round) -> Any:
        job = round_.status == Round.Status.DRAFT and drafts.latest_preparation(round_)
        return JobSerializer(job).data if job else None

    def get_obstacles(self, round_: Round) -> list[str]:
        is_draft = round_.status == Round.Status.DRAFT
        return stages.obstacles(round_, readiness_of(round_).obstacles) if is_draft else []


class NameQuery(PageQuery):
    q = words_field("Part of the name.", source="name__icontains")


class RoundQuery(NameQuery):
    status = serializers.ChoiceField(Round.Status.choices, required=False)


class Draft(design.DesignInput):
    name = serializers.CharField(max_length=200)
    norms = serializers.ListField(child=id_field(), help_text="Empty for a round of other pairs alone.")
    raters = serializers.ListField(child=serializers.CharField(), required=False, help_text="User names.")
    raters_per_comparison = serializers.IntegerField(
        min_value=1, max_value=1000, allow_null=True, required=False, help_text="By default all of them."
    )

    def validate_norms(self, pks: list[int]) -> list[Norm]:
        return find_all(Norm.objects.all(), pks, "norm")

    def validate_raters(self, names: list[str]) -> list[User]:
        return find_all(assignments.active_raters(), names, "active rater", "username")


class NewDraft(Draft):
    norms = serializers.ListField(child=id_field(), required=False, help_text="None for other pairs alone.")
    copy_of = id_field(required=False, help_text="The round that gives its pairs, and whatever is left out.")

    def validate_copy_of(self, pk: int) -> Round:
        return find(Round.objects.all(), pk, "round")


class Refresh(Input):
    confirm_lines = serializers.BooleanField(
        default=False, help_text="First confirm all proposed lines and guessed barring."
    )


class RaterChange(Input):
    rater = serializers.CharField(required=False, help_text="Who joins, or takes over from `leaving`.")
    leaving = serializers.CharField(required=False, help_text="Who leaves. Their unsubmitted work passes on.")
    dry_run = serializers.BooleanField(default=False, help_text="Only say what would happen.")

    def validate_rater(self, name: str) -> User:
        return find(assignments.active_raters(), name, "active rater", "username")


class Rounds(Endpoints):
    roles, writing_roles = (CURATOR, RESEARCHER), (CURATOR,)
    queryset = Round.objects.none()

    def get_queryset(self) -> QuerySet[Round]:
        raters = Prefetch("raters", User.objects.order_by("username"))
        return rounds_seen_by(self.person).prefetch_related("norms", raters)

    def get_serializer_class(self) -> Any:
        return RoundSerializer if self.action == "list" else RoundDetailSerializer

    @transaction.atomic
    def _save(self, round_: Round, draft: dict[str, Any], status: int = 200) -> Response:
        origin, present = draft.get("copy_of"), Design(Scheme((), ()))
        if round_.pk:
            # What is left out stays as it is, so nobody may change it meanwhile.
            lock_names()
            drafts.hold_draft(round_, None, self.person)
        if source := round_ if round_.pk else origin:
            present = source.design
        unsent: dict[str, Any] = {"name": "", "norms": [], "raters": [], "raters_per_comparison": None}
        settings = copied_settings(origin) if origin else unsent
        effects = save_and_prepare(
            round_,
            design.design_from(draft, present),
            origin=origin,
            preset=draft.get("preset"),
            by=self.person,
            **{name: draft.get(name, otherwise) for name, otherwise in settings.items()},
        )
        return self.changed(round_.pk, effects, status)

    @operation(RoundSerializer(many=True), query=RoundQuery)
    def list(self, **filters: str) -> Response:
        """List the rounds. A researcher sees the closed ones."""
        return self.page_of(rounds_seen_by(self.person).filter(**filters))

    @operation({201: RoundDetailSerializer}, body=NewDraft)
    def create(self, **draft: Any) -> Response:
        """Draft a round. A job then proposes its comparisons."""
        return self._save(Round(), draft, 201)

    @operation(RoundDetailSerializer)
    def retrieve(self, pk: int) -> Response:
        """A round."""
        return self.one(pk)

    @operation(RoundDetailSerializer, body=Draft)
    def update(self, pk: int, **draft: Any) -> Response:
        """Change a draft. A setting of its design that is left out stays as it is."""
        return self._save(self.get_object(), draft)

    @operation(NOTHING)
    def destroy(self, pk: int) -> Response:
        """Delete a draft."""
        drafts.delete_draft(self.get_object(), by=self.person)
        return Response(status=204)

    @operation({202: RoundDetailSerializer}, body=Refresh)
    @action(detail=True, methods=["post"])
    def refresh(self, pk: int, confirm_lines: bool) -> Response:
        """Bring a draft's comparisons up to date with its norms."""
        effects = drafts.refresh_draft(self.get_object(), confirming_lines=confirm_lines, by=self.person)
        return self.changed(pk, effects, 202)

    @operation(RoundDetailSerializer)
    @action(detail=True, methods=["post"])
    def open(self, pk: int) -> Response:
        """Freeze a draft's comparisons, and hand them to the raters."""
        return self.changed(pk, stages.open_round(self.get_object(), by=self.person))

    @operation(RoundDetailSerializer)
    @action(detail=True, methods=["post"])
    def close(self, pk: int) -> Response:
        """Close a round. This is final: look at its progress first."""
        return self.changed(pk, stages.close_round(self.get_object(), by=self.person))

    @operation(RoundDetailSerializer, body=RaterChange)
    @action(detail=True, methods=["post"])
    def raters(
        self, pk: int, dry_run: bool, rater: User | None = None, leaving: str | None = None
    ) -> Response:
        """Add, replace or remove a rater in an open round. With no name, pass on work that has no rater."""
        round_ = self.get_object()
        leaver = find(round_.raters.all(), leaving, "rater in this round named", "username")
        effects = assignments.change_raters(
            round_, rater=rater, leaving=leaver, dry_run=dry_run, by=self.person
        )
        return self.changed(pk, effects)

    @operation(TABLE, query=TableQuery)
    @action(detail=True, roles=(CURATOR,))
    def progress(self, pk: int) -> HttpResponseBase:
        """How many comparisons each rater has, has submitted and has begun. `notes` add what is left."""
        round_ = self.get_object()
        notes = stages.unfinished(round_).sentences if round_.status == Round.Status.OPEN else []
        return self.table("progress", replace(assignments.progress_table(round_), notes=notes))
