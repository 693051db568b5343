"""A norm's alignment, what it shows, and correcting it. The id in the address is the norm's."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpResponseBase
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.response import Response

from corpus.fields.queries import field_named
from corpus.melodies.api.fields import MelodyId
from corpus.melodies.api.filters import MelodyFilter, MelodyTableQuery
from corpus.melodies.api.melodies import read_sort
from corpus.melodies.listing import Sort
from corpus.models import Field, Norm
from corpus.notation.melody import MAX_NOTES
from groundwork.api.endpoints import FILE, TABLE, EffectsSerializer, Endpoints, operation, with_effects
from groundwork.api.inputs import Input
from groundwork.errors import Refused
from groundwork.pages.responses import file_response
from groundwork.roles import CURATOR, RESEARCHER
from similarity.aligned.correcting import align_afresh, correct_alignment
from similarity.aligned.files import FILES, alignment_file
from similarity.aligned.selection import LIKENESS, TITLE, TREE, Selection, select_variants
from similarity.synopsis.tables import notes_table, positions_table, replacements_table, tree_table

MOST_LABELS = 4


class VariantsQuery(MelodyFilter):
    sort = serializers.CharField(
        default=LIKENESS,
        max_length=2000,
        help_text="`likeness` to the reference, `tree`, or a column or field of melodies, such as `-Year`.",
    )

    def validate_sort(self, text: str) -> Sort | str:
        return text if text in (LIKENESS, TREE) else read_sort(text)


class LabelledQuery(VariantsQuery):
    label: Any = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        max_length=MOST_LABELS,
        help_text="`title`, or the names of fields.",
    )

    def validate_label(self, names: list[str]) -> list[Field | str]:
        found = {name: TITLE if name == TITLE else field_named(name) for name in names}
        if unknown := [name for name, field in found.items() if not field]:
            raise serializers.ValidationError(f"There is no field “{unknown[0]}”.")
        return [field for field in found.values() if field]


class FileQuery(LabelledQuery):
    name = serializers.ChoiceField(FILES)
    melody = serializers.ListField(
        child=MelodyId(), required=False, help_text="The variants to draw in the alignment. By default all."
    )


class Seen(Input):
    state = serializers.CharField(help_text="Of the alignment as you saw it. If it has changed, 409.")


class MovedNotes(Seen):
    melody = MelodyId()
    first = serializers.IntegerField(min_value=0, help_text="The first note that moves, from 0.")
    columns = serializers.ListField(
        child=serializers.FloatField(min_value=-MAX_NOTES, max_value=10**9),
        min_length=1,
        max_length=MAX_NOTES,
        help_text="For that note and those after it. 12.5 is a new column between 12 and 13.",
    )


class AlignedVariantSerializer(serializers.Serializer[Any]):
    melody = serializers.CharField()
    transposition = serializers.IntegerField(help_text="The semitones that bring it onto the reference.")
    columns = serializers.ListField(child=serializers.IntegerField(), help_text="Of each note.")


class AlignmentSerializer(serializers.Serializer[Any]):
    state = serializers.CharField()
    corrected = serializers.BooleanField()
    variants = AlignedVariantSerializer(many=True)


class Alignments(Endpoints):
    roles = (CURATOR, RESEARCHER)
    writing_roles = (CURATOR,)
    queryset = Norm.objects.all()

    def selection(self, query: dict[str, Any]) -> Selection:
        return select_variants(self.get_object(), **query)

    @operation(AlignmentSerializer, query=VariantsQuery)
    def retrieve(self, pk: int, **query: Any) -> Response:
        """The column of each note of each variant of a norm."""
        selection = self.selection(query)
        found = {variant.id: variant for variant in selection.synopsis.variants}
        variants = [
            {"melody": one.id, "transposition": one.transposition.semitones, "columns": one.columns}
            for one in (found[name] for name in selection.order)
        ]
        alignment = selection.alignment
        return Response({"state": alignment.state, "corrected": alignment.is_corrected, "variants": variants})

    @operation(TABLE, query=MelodyTableQuery)
    @action(detail=True)
    def notes(self, pk: int, **query: Any) -> HttpResponseBase:
        """A row for each note, with its column, pitch and degree."""
        synopsis = self.selection(query).synopsis
        return self.long_table("notes", len(synopsis.notes), lambda part: notes_table(synopsis, part))

    @operation(TABLE, query=MelodyTableQuery)
    @action(detail=True)
    def positions(self, pk: int, **query: Any) -> HttpResponseBase:
        """A row for each column, with its stability and its commonest pitch."""
        return self.table("positions", positions_table(self.selection(query).synopsis))

    @operation(TABLE, query=MelodyTableQuery)
    @action(detail=True)
    def replacements(self, pk: int, **query: Any) -> HttpResponseBase:
        """Which scale degrees replace which."""
        return self.table("replacements", replacements_table(self.selection(query).synopsis))

    @operation(TABLE, query=MelodyTableQuery)
    @action(detail=True)
    def tree(self, pk: int, **query: Any) -> HttpResponseBase:
        """The nodes of the tree of the variants. It is a picture of likeness, not proof of descent."""
        return self.table("tree", tree_table(self.selection(query).tree))

    @operation(FILE, query=FileQuery)
    @action(detail=True)
    def file(self, pk: int, name: str, melody: Sequence[str] = (), **query: Any) -> HttpResponseBase:
        """The alignment, the tree or the consensus melody as a file."""
        selection = self.selection(query)
        if absent := set(melody).difference(selection.order):
            raise Refused(f"{min(absent)} is not among these variants.")
        return file_response(*alignment_file(selection, name, melody))

    @operation(EffectsSerializer, body=MovedNotes)
    @action(detail=True, methods=["post"])
    def correct(self, pk: int, **correction: Any) -> Response:
        """Move notes of one variant to other columns. The columns are then numbered anew."""
        return with_effects(Response({}), correct_alignment(self.get_object(), **correction, by=self.person))

    @operation(EffectsSerializer, body=Seen)
    @action(detail=True, methods=["post"])
    def afresh(self, pk: int, state: str) -> Response:
        """Align the norm by machine again, without its corrections."""
        return with_effects(Response({}), align_afresh(self.get_object(), state, by=self.person))
