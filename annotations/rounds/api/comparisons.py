"""Comparisons, with the pairing that was proposed. A rater's own pairing is an answer, and is not here."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.response import Response

from annotations.models import Comparison, Purpose
from annotations.rounds.api.rounds import rounds_seen_by
from annotations.rounds.drafts import review_comparison
from corpus.melodies.search import in_words_of
from groundwork.api.endpoints import EffectsSerializer, Endpoints, operation
from groundwork.api.inputs import Input, PageQuery, find, id_field, words_field
from groundwork.roles import CURATOR, RESEARCHER
from groundwork.searching import every_word

PAIRING = "The reference line for each line of the variant. Lines count from 1."


class ComparisonSerializer(EffectsSerializer):
    id = serializers.IntegerField()
    round = serializers.IntegerField(source="round_id")
    norm_name = serializers.CharField(help_text="As it was when the round opened.")
    reference = serializers.CharField(source="reference.record_id")
    reference_version = serializers.IntegerField(source="reference.number")
    variant = serializers.CharField(source="variant.record_id")
    variant_version = serializers.IntegerField(source="variant.number")
    pairing = serializers.ListField(child=serializers.IntegerField(allow_null=True), help_text=PAIRING)
    transposition = serializers.IntegerField(help_text="Of the variant, in semitones.")
    reviewed = serializers.SerializerMethodField(help_text="A curator saved this pairing.")

    purpose = serializers.ChoiceField(Purpose.choices, help_text="Only rated pairs enter the results.")
    expected = serializers.ListField(
        child=serializers.FloatField(),
        allow_null=True,
        help_text="The lowest and the highest value that pass a catch trial.",
    )
    showings = serializers.IntegerField(help_text="2 for a pair that was picked to be repeated.")
    choice = serializers.IntegerField(
        source="source_id", allow_null=True, help_text="Which choice gave it. Null for the round's norms."
    )

    def get_reviewed(self, comparison: Comparison) -> bool:
        return comparison.review_id is not None


class ComparisonFilters(PageQuery):
    q = words_field("Words in the norm's name, or in either melody's id, title, lyrics or metadata.")
    purpose = serializers.ChoiceField(Purpose.choices, required=False)
    choice = serializers.IntegerField(
        min_value=0, max_value=2**53, required=False, help_text="The id of a choice, or 0 for the norms."
    )


def matching(
    comparisons: QuerySet[Any], q: str = "", purpose: str = "", choice: int | None = None
) -> QuerySet[Any]:
    melodies = in_words_of("variant__record"), in_words_of("reference__record")
    comparisons = comparisons.filter(every_word(q, "norm_name__unaccent__icontains", *melodies))
    if choice is not None:
        comparisons = comparisons.filter(source=choice or None)
    return comparisons.filter(purpose=purpose) if purpose else comparisons


class ComparisonQuery(ComparisonFilters):
    round = id_field(required=False)


class NewReview(Input):
    pairing = serializers.ListField(child=serializers.IntegerField(min_value=1), help_text=PAIRING)
    transposition = serializers.IntegerField()


class Comparisons(Endpoints):
    roles, writing_roles = (CURATOR, RESEARCHER), (CURATOR,)
    queryset = Comparison.objects.none()
    serializer_class = ComparisonSerializer

    def get_queryset(self) -> QuerySet[Comparison]:
        seen = Comparison.objects.filter(round__in=rounds_seen_by(self.person)).order_by("pk")
        return seen.select_related("reference", "variant").defer("reference__music", "variant__music")

    @operation(ComparisonSerializer(many=True), query=ComparisonQuery)
    def list(self, round: int | None = None, **filters: Any) -> Response:
        """List the comparisons. A researcher sees those of closed rounds."""
        chosen = matching(self.get_queryset(), **filters)
        round_ = find(rounds_seen_by(self.person), round, "round")
        return self.page_of(chosen.filter(round=round_) if round_ else chosen)

    @operation(ComparisonSerializer)
    def retrieve(self, pk: int) -> Response:
        """A comparison."""
        return self.one(pk)

    @operation(ComparisonSerializer, body=NewReview)
    def update(self, pk: int, pairing: Sequence[int], transposition: int) -> Response:
        """Change the pairing and the transposition that a draft proposes."""
        return self.changed(pk, review_comparison(self.get_object(), pairing, transposition, by=self.person))
