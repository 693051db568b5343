"""Melodies: finding them, reading their notes and files, and a curator's changes."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django.http import Http404, HttpResponseBase
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound
from rest_framework.response import Response

from corpus.fields.queries import field_named
from corpus.history.entries import melody_is_gone, report_together
from corpus.melodies import correcting, versions
from corpus.melodies.api.fields import MelodyId, NormId
from corpus.melodies.api.filters import MelodyFilter
from corpus.melodies.api.music import Correction, MusicSerializer, NewMelody, NewVersion, music_of
from corpus.melodies.exporting import FORMATS, ORIGINAL, version_file
from corpus.melodies.listing import SORTABLE, Sort, count_melodies, melodies_table, melody_rows, ordered_ids
from corpus.melodies.storing import changing_collection
from corpus.models import Field, MelodyRecord, MelodyVersion
from corpus.norms.operations import move_melodies
from corpus.notation import repeats
from corpus.notation.editing.settings import Settings
from corpus.notation.errors import NotationError
from corpus.notation.listing import NOTE_COLUMNS, note_rows
from corpus.notation.melody import MAX_NOTES
from corpus.notation.verses import sung_lines, verse_count
from groundwork.api.endpoints import FILE, TABLE, EffectsSerializer, Endpoints, operation
from groundwork.api.inputs import Input, TableQuery, find_all, id_field
from groundwork.errors import refusing
from groundwork.pages.responses import file_response
from groundwork.roles import CURATOR, RESEARCHER
from groundwork.tables.table import Table


class MelodySerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    title = serializers.CharField(allow_blank=True)
    norm = serializers.IntegerField(allow_null=True)
    norm_name = serializers.CharField(allow_null=True)
    archived = serializers.BooleanField()
    version = serializers.IntegerField()
    hash = serializers.CharField(help_text="As in the ratings file.")
    notes = serializers.IntegerField()
    lines = serializers.IntegerField()
    lines_proposed = serializers.BooleanField()
    barring_guessed = serializers.BooleanField()
    collection = serializers.CharField(allow_null=True)
    fields = serializers.DictField(  # type: ignore[assignment]
        child=serializers.CharField(), help_text="The known values as they were written, by the field's name."
    )


class MelodyDetailSerializer(MelodySerializer, EffectsSerializer):
    first_notes = serializers.SerializerMethodField(help_text="Where lines 2, 3, … begin, counted from 0.")
    metadata = serializers.ListField(
        source="music.metadata", child=serializers.ListField(), help_text="Pairs of name and text."
    )
    voices = serializers.ListField(source="music.voices", child=serializers.CharField())
    voice = serializers.IntegerField(source="music.voice")
    verses = serializers.SerializerMethodField(help_text="The lines of each verse under the notes.")

    def get_verses(self, melody: dict[str, Any]) -> list[list[str]]:
        return [sung_lines(melody["music"], verse) for verse in range(verse_count(melody["music"]))]

    def get_first_notes(self, melody: dict[str, Any]) -> list[int]:
        return versions.first_notes_of(melody["music"])


class MelodyFilters(MelodyFilter):
    melody = serializers.ListField(child=MelodyId(), required=False)
    lines_proposed = serializers.BooleanField(required=False)
    barring_guessed = serializers.BooleanField(required=False)
    archived = serializers.BooleanField(default=False)
    duplicates = serializers.BooleanField(default=False, help_text="Only exact duplicates, in their groups.")

    def validate_melody(self, ids: list[str]) -> tuple[str, ...]:
        return tuple(record.pk for record in find_all(MelodyRecord.objects.only("pk"), ids, "melody"))


def read_sort(text: str) -> Sort:
    name = text.removeprefix("-")
    if column := name.lower() if name.lower() in SORTABLE else field_named(name):
        return Sort(column, descending=name != text)
    raise serializers.ValidationError(f"There is no column “{name}” to sort by.")


class MelodyQuery(MelodyFilters, TableQuery):
    sort = serializers.CharField(
        required=False, help_text=f"A field, or {', '.join(SORTABLE)}. With `-` before it, the highest first."
    )

    def validate_sort(self, text: str) -> Sort:
        return read_sort(text)


class VersionQuery(Input):
    version = id_field(required=False, help_text="By default the current one.")


class NotesQuery(VersionQuery, TableQuery):
    played = serializers.BooleanField(default=False, help_text="Write out repeats, endings and da capos.")


class FileQuery(VersionQuery):
    format = serializers.ChoiceField(FORMATS, default=ORIGINAL)


class MelodyChange(Input):
    norm = NormId(allow_null=True, required=False)
    archived = serializers.BooleanField(required=False)


class Lines(NewVersion):
    first_notes = serializers.ListField(child=serializers.IntegerField(min_value=0), max_length=MAX_NOTES)


class Voice(NewVersion):
    voice = serializers.IntegerField(min_value=0, help_text="A place in `voices`, counted from 0.")


class Melodies(Endpoints):
    roles, writing_roles = (CURATOR, RESEARCHER), (CURATOR,)
    queryset = MelodyRecord.objects.select_related("current", "norm").defer("current__music")
    lookup_value_converter = "str"

    def get_serializer_class(self) -> Any:
        return MelodySerializer if self.action == "list" else MelodyDetailSerializer

    def get_object(self) -> Any:
        try:
            return super().get_object()
        except Http404:
            pk = self.kwargs["pk"]
            removed = MelodyRecord.with_removed.filter(pk=pk).exists()
            raise NotFound(melody_is_gone(pk) if removed else f"No melody has the id {pk}.") from None

    def described(self, record: MelodyRecord) -> Any:
        [row] = melody_rows([record.pk], Field.objects.all())
        return row._asdict() | {"music": record.current.melody}

    def _version(self, number: int | None) -> MelodyVersion:
        record = self.get_object()
        return record.current if number is None else get_object_or_404(record.versions, number=number)

    @operation(MelodySerializer(many=True), query=MelodyQuery)
    def list(self, sort: Sort | None = None, **filters: Any) -> HttpResponseBase:
        """List, search or filter the melodies. As CSV, it is the download of the page of melodies."""
        ids, rows = ordered_ids(sort, **filters), partial(melody_rows, fields=Field.objects.all())
        return self.listing("melodies", count_melodies(**filters), ids.__getitem__, rows, melodies_table)

    @operation(MelodyDetailSerializer)
    def retrieve(self, pk: str) -> Response:
        """A melody, with its metadata and lines."""
        return self.one(pk)

    @operation({201: MelodyDetailSerializer}, body=NewMelody)
    def create(self, id: str, abc: str) -> Response:
        """Enter a new melody as ABC."""
        melody_id = correcting.new_id(id)
        return self.changed(melody_id, correcting.enter_melody(melody_id, abc, by=self.person), 201)

    @operation(MelodyDetailSerializer, body=MelodyChange)
    def partial_update(self, pk: str, **change: Any) -> Response:
        """Move a melody to a norm or out of it, or archive it."""
        with changing_collection(self.person) as entry:
            record, parts = self.get_object(), []
            if "norm" in change:
                parts.append(move_melodies([pk], change["norm"], by=self.person))
            if "archived" in change:
                parts.append(versions.set_archived(record, change["archived"], by=self.person))
            effects = report_together(entry, parts)
        return self.changed(pk, effects)

    @operation(TABLE, query=NotesQuery)
    @action(detail=True)
    def notes(self, pk: str, version: int | None = None, played: bool = False) -> HttpResponseBase:
        """A row for each sounding note, as from `tunekin notes`."""
        melody = self._version(version).melody
        with refusing(NotationError):
            melody = repeats.played(melody) if played else melody
        return self.table(pk, Table(NOTE_COLUMNS, note_rows(pk, melody), "Notes"))

    @operation(FILE, query=FileQuery)
    @action(detail=True)
    def file(self, pk: str, format: str, version: int | None = None) -> HttpResponseBase:
        """Download a melody."""
        return file_response(*version_file(self._version(version), format))

    @operation(MelodyDetailSerializer, body=Lines)
    @action(detail=True, methods=["post"])
    def lines(self, pk: str, version: int, first_notes: Sequence[int]) -> Response:
        """Set or confirm the lines, in a new version."""
        return self.changed(pk, versions.set_lines(self._version(version), first_notes, by=self.person))

    @operation(MusicSerializer, query=VersionQuery)
    @action(detail=True)
    def music(self, pk: str, version: int | None = None) -> Response:
        """The text that the editor shows, with the meter, upbeat and key."""
        return Response(music_of(self._version(version)))

    @operation(MelodyDetailSerializer, body=Correction)
    @music.mapping.post
    def correct(
        self, pk: str, version: int, confirm_barring: bool, abc: str | None = None, **settings: Any
    ) -> Response:
        """Correct the music, set its meter, upbeat or key, or confirm its barring, in a new version."""
        effects = correcting.correct_music(
            self._version(version), abc, Settings(**settings), confirm_barring=confirm_barring, by=self.person
        )
        return self.changed(pk, effects)

    @operation(MelodyDetailSerializer, body=Voice)
    @action(detail=True, methods=["post"])
    def voice(self, pk: str, version: int, voice: int) -> Response:
        """Take another voice of the original file, in a new version."""
        return self.changed(pk, versions.choose_voice(self._version(version), voice, by=self.person))
