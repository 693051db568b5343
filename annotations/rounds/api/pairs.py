"""Where a round's pairs come from. The pages check their forms with these same inputs."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.response import Response

from annotations.models import PairSource, Purpose, Round
from annotations.rounds import choosing, pair_lists
from annotations.rounds.api.rounds import rounds_seen_by
from annotations.rounds.choices import choices_of, sample_table
from annotations.rounds.choosing import MOST_SEED, Extras
from annotations.rounds.pairs_file import pairs_table
from annotations.rounds.readiness import remarks_of
from annotations.rounds.selections import MelodySelection, stored_filter
from annotations.rounds.wanted import MOST_PAIRS, SAMPLES, USES, Kind, ListedPair
from corpus.melodies.api.filters import FilterWithoutWords
from groundwork.api.endpoints import TABLE, EffectsSerializer, Endpoints, operation
from groundwork.api.inputs import Input, TableQuery, find, id_field, words_field
from groundwork.roles import CURATOR, RESEARCHER


def _seed_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=MOST_SEED, **options)


def _passing_field(what: str) -> serializers.ListField:
    return serializers.ListField(
        child=serializers.FloatField(),
        min_length=2,
        max_length=2,
        allow_null=True,
        default=None,
        help_text=f"The lowest and the highest value that pass. By default {what} of the scale.",
        error_messages={"min_length": "Give both the lowest and the highest value that pass, or neither."},
    )


class NewChoice(FilterWithoutWords):
    """`search`, `where`, `norm`, `unclassified` and `collection` together select the melodies that pass."""

    kind = serializers.ChoiceField([kind.value for kind in (Kind.ALL, *SAMPLES)])
    norms = serializers.ListField(child=id_field(), default=list, help_text="Select their melodies.")
    melodies = serializers.ListField(child=serializers.CharField(trim_whitespace=False), default=list)
    search = words_field("Select the melodies that this search finds.")
    everything = serializers.BooleanField(
        default=False, help_text="Select all melodies. With nothing selected a sample takes the draft's own."
    )
    within_norms = serializers.BooleanField(default=False, help_text="Pair only melodies of one norm.")
    number = serializers.IntegerField(default=0, help_text="Of pairs in a sample.")
    measures = serializers.ListField(
        child=serializers.CharField(), default=list, help_text="Two for `disagreement`. By default `align`."
    )
    seed = _seed_field(default=1)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        filters = {name: attrs.pop(name) for name in attrs.keys() & FilterWithoutWords._declared_fields}
        attrs["filter"] = stored_filter(filters)
        selection = MelodySelection._make(attrs.pop(name) for name in MelodySelection._fields)
        return attrs | {"selection": selection}


class WhichChoice(Input):
    choice = id_field()


class NewDraw(WhichChoice):
    seed = _seed_field()


class SampleQuery(TableQuery):
    choice = id_field(required=False, help_text="By default the latest sample, if there is one.")


class NamedPair(Input):
    reference = serializers.CharField(trim_whitespace=False)
    variant = serializers.CharField(trim_whitespace=False)
    use = serializers.ChoiceField(USES, default=Purpose.RATED.value)
    lowest = serializers.FloatField(allow_null=True, default=None, help_text="That passes a catch trial.")
    highest = serializers.FloatField(allow_null=True, default=None)


class NamedPairs(Input):
    pairs = serializers.ListField(child=NamedPair(), min_length=1, max_length=MOST_PAIRS)

    def validate_pairs(self, pairs: Sequence[dict[str, Any]]) -> list[ListedPair]:
        return [ListedPair(**pair) for pair in pairs]


class ExtrasInput(Input):
    practice = serializers.IntegerField(default=0)
    catch_itself = serializers.IntegerField(default=0, help_text="Catch trials of a melody against itself.")
    catch_unrelated = serializers.IntegerField(default=0, help_text="Catch trials of unrelated melodies.")
    repeats = serializers.IntegerField(default=0, help_text="Pairs that each rater gets a second time.")
    itself_passes = _passing_field("the top quarter")
    unrelated_passes = _passing_field("the lowest two fifths")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        given = (
            tuple(value) if isinstance(value, list) else value for value in map(attrs.get, Extras._fields)
        )
        return {"extras": Extras._make(given)}


class ChoiceSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="source.pk", allow_null=True, help_text="Null for the norms.")
    kind = serializers.CharField()
    description = serializers.CharField(source="words")
    comparisons = serializers.IntegerField(help_text="How many of the round's comparisons it gives.")
    seed = serializers.IntegerField(allow_null=True)


class RoundPairsSerializer(EffectsSerializer):
    id = serializers.IntegerField(help_text="Of the round.")
    choices = serializers.SerializerMethodField()
    extras = serializers.SerializerMethodField()
    remarks = serializers.SerializerMethodField(help_text="Where a draft has less than was asked for.")

    @extend_schema_field(ChoiceSerializer(many=True))
    def get_choices(self, round_: Round) -> Any:
        return ChoiceSerializer(choices_of(round_), many=True).data

    @extend_schema_field(ExtrasInput)
    def get_extras(self, round_: Round) -> Any:
        return choosing.extras_of(round_)._asdict()

    def get_remarks(self, round_: Round) -> list[str]:
        return remarks_of(round_.pk) if round_.status == Round.Status.DRAFT else []


class RoundPairs(Endpoints):
    roles, writing_roles = (CURATOR, RESEARCHER), (CURATOR,)
    queryset = Round.objects.none()
    serializer_class = RoundPairsSerializer

    def get_queryset(self) -> QuerySet[Round]:
        return rounds_seen_by(self.person)

    @operation(RoundPairsSerializer)
    def retrieve(self, pk: int) -> Response:
        """How the pairs of the round with this id are chosen. A researcher sees those of closed rounds."""
        return self.one(pk)

    @operation(TABLE, query=TableQuery)
    @action(detail=True, url_path="table", url_name="table")
    def as_file(self, pk: int) -> HttpResponseBase:
        """The round's pairs, as in a pairs file."""
        return self.table("pairs", pairs_table(self.get_object()))

    @operation(TABLE, query=SampleQuery)
    @action(detail=True)
    def sample(self, pk: int, choice: int | None = None) -> HttpResponseBase:
        """A sample's pairs as they were drawn, with their scores."""
        samples = self.get_object().pair_sources.filter(kind__in=SAMPLES)
        source = find(samples, choice, "sample in this round with the id") or samples.last()
        return self.table("sample", sample_table(source or PairSource()))

    @operation({202: RoundPairsSerializer}, body=NewChoice)
    @action(detail=True, methods=["post"])
    def choose(self, pk: int, **choice: Any) -> Response:
        """Give a draft all pairs of a selection, or a sample of them. The round's `job` makes them."""
        return self.changed(pk, choosing.add_source(self.get_object(), **choice, by=self.person), 202)

    @operation({202: RoundPairsSerializer}, body=WhichChoice)
    @action(detail=True, methods=["post"])
    def drop(self, pk: int, choice: int) -> Response:
        """Take a choice out of a draft, with its pairs."""
        return self.changed(pk, choosing.remove_source(self.get_object(), choice, by=self.person), 202)

    @operation({202: RoundPairsSerializer}, body=NewDraw)
    @action(detail=True, methods=["post"])
    def draw(self, pk: int, choice: int, seed: int) -> Response:
        """Draw a sample again, with another seed."""
        return self.changed(pk, choosing.draw_again(self.get_object(), choice, seed, by=self.person), 202)

    @operation({202: RoundPairsSerializer}, body=NamedPairs)
    @action(detail=True, methods=["post"])
    def add(self, pk: int, pairs: Sequence[ListedPair]) -> Response:
        """Add pairs to a draft by hand. For a file, start an upload of the kind `pairs`."""
        return self.changed(pk, pair_lists.add_pairs(self.get_object(), pairs, by=self.person), 202)

    @operation({202: RoundPairsSerializer}, body=NamedPairs)
    @action(detail=True, methods=["post"])
    def remove(self, pk: int, pairs: Sequence[ListedPair]) -> Response:
        """Keep pairs out of a draft, whichever choice gives them."""
        return self.changed(pk, pair_lists.remove_pairs(self.get_object(), pairs, by=self.person), 202)

    @operation({202: RoundPairsSerializer}, body=ExtrasInput)
    @action(detail=True, methods=["post"])
    def extras(self, pk: int, extras: Extras) -> Response:
        """Set how many practice pairs, catch trials and repeats each rater of a draft gets."""
        return self.changed(pk, choosing.set_extras(self.get_object(), extras, by=self.person), 202)
