"""Imports of every kind, their previews and their reports."""

from collections.abc import Sequence
from typing import Any

from django.core.files import File
from django.http import HttpResponseBase
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.parsers import FormParser, JSONParser, MultiPartParser
from rest_framework.response import Response

from corpus.importing.catalogue_columns import USES, Column
from corpus.importing.kinds import MELODIES, kinds
from corpus.importing.outcomes import Result, report_table
from corpus.importing.upload_reports import count_results, find_outcomes, require_reader
from corpus.importing.uploads import confirm_upload, discard_upload, start_upload
from corpus.models import Upload
from groundwork.api.endpoints import NOTHING, TABLE, Endpoints, operation
from groundwork.api.inputs import Input, TableQuery, id_field, words_field
from groundwork.jobs.api import JobSerializer
from groundwork.roles import CURATOR, RESEARCHER

_REPLACE = "Apply what would otherwise be a conflict."
_ENCODING = "Of text that is not Unicode, such as cp1250. By default it is guessed."
_OPTIONS = "The names of further choices that this kind of import has."
_COLUMNS = f"For a catalogue: each is a heading, `=` and one of {', '.join(USES)}. The rest is guessed."
_SETTINGS = {name: (kind.name, setting) for kind in kinds.values() for name, setting in kind.settings.items()}


class UploadSerializer(serializers.Serializer[Upload]):
    id = serializers.IntegerField()
    description = serializers.CharField(allow_blank=True)
    finished_at = serializers.DateTimeField(allow_null=True)
    job = JobSerializer(source="run", allow_null=True)
    results = serializers.SerializerMethodField(help_text="How many items of the report have each result.")
    kind = serializers.CharField()
    dry_run = serializers.BooleanField()
    replace = serializers.BooleanField()
    encoding = serializers.CharField(allow_blank=True)
    follows = serializers.IntegerField(
        source="follows_id", allow_null=True, help_text="The upload confirmed."
    )
    effects = serializers.SerializerMethodField(help_text="What it has changed in the collection, in words.")
    columns = serializers.SerializerMethodField(help_text="What each column of a catalogue is taken as.")

    def get_columns(self, upload: Upload) -> list[dict[str, Any]]:
        return [Column._make(column)._asdict() for column in upload.found_columns]

    def get_results(self, upload: Upload) -> dict[str, int]:
        return {result.value: count for result, count in count_results(upload).items()}

    def get_effects(self, upload: Upload) -> list[str]:
        entry = upload.entry
        return [entry.done, *entry.also] if upload.finished_at and entry and entry.steps.exists() else []


class _WithSettings(Input):
    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {
            name: serializers.CharField(
                required=False, allow_blank=True, help_text=f"For the kind `{kind}`. {setting.help}"
            )
            for name, (kind, setting) in _SETTINGS.items()
        }


def _gathered(choices: dict[str, Any]) -> dict[str, Any]:
    settings = {name: choices.pop(name) for name in _SETTINGS if name in choices}
    return choices | {"settings": settings}


class NewUpload(_WithSettings):
    files = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        allow_empty=False,
        help_text="Music files, zips and tables.",
    )
    replace = serializers.BooleanField(default=False, help_text=_REPLACE)
    kind = serializers.ChoiceField(sorted(kinds), default=MELODIES)
    dry_run = serializers.BooleanField(
        default=False, help_text="Store nothing, and keep the files to confirm."
    )
    encoding = words_field(_ENCODING)
    options = serializers.ListField(child=serializers.CharField(), default=list, help_text=_OPTIONS)
    columns = serializers.ListField(child=serializers.CharField(), default=list, help_text=_COLUMNS)
    into = id_field(required=False, help_text="For the kind `pairs`: the draft round.")


class Confirmation(_WithSettings):
    """What is left out stays as it was in the preview."""

    replace = serializers.BooleanField(required=False, help_text=_REPLACE)
    encoding = serializers.CharField(required=False, allow_blank=True, max_length=200, help_text=_ENCODING)
    options = serializers.ListField(child=serializers.CharField(), required=False, help_text=_OPTIONS)
    columns = serializers.ListField(child=serializers.CharField(), required=False, help_text=_COLUMNS)
    dry_run = serializers.BooleanField(default=False, help_text="Only preview the files again.")


class ReportQuery(TableQuery):
    result = serializers.ChoiceField([result.value for result in Result], required=False)
    q = words_field("Text in a row's melody, file or detail.")


class Uploads(Endpoints):
    roles = (CURATOR, RESEARCHER)
    queryset = Upload.objects.select_related("run__task", "entry")
    serializer_class = UploadSerializer
    parser_classes = [MultiPartParser]

    def get_object(self) -> Upload:
        upload: Upload = super().get_object()
        require_reader(upload, self.person)
        return upload

    @operation({202: UploadSerializer}, body=NewUpload)
    def create(self, files: Sequence[File], **choices: Any) -> Response:
        """Import or preview files, in a background job. Who may do so depends on their kind."""
        return self.one(start_upload(files, by=self.person, **_gathered(choices)).pk, 202)

    @operation(UploadSerializer)
    def retrieve(self, pk: int) -> Response:
        """How far an import or a preview is."""
        return self.one(pk)

    @operation(NOTHING)
    def destroy(self, pk: int) -> Response:
        """Discard the files of a preview. Its report stays."""
        discard_upload(self.get_object(), by=self.person)
        return Response(status=204)

    @operation({202: UploadSerializer}, body=Confirmation)
    @action(["post"], detail=True, parser_classes=[JSONParser, FormParser, MultiPartParser])
    def confirm(self, pk: int, **choices: Any) -> Response:
        """Import a preview's files, as a new upload. Only what the preview shows is replaced."""
        upload = self.get_object()
        as_previewed = {"replace": upload.replace, "encoding": upload.encoding, "options": upload.options}
        return self.one(confirm_upload(upload, by=self.person, **as_previewed | _gathered(choices)).pk, 202)

    @operation(TABLE, query=ReportQuery)
    @action(detail=True)
    def report(self, pk: int, **filters: str) -> HttpResponseBase:
        """What became of every file, row and column."""
        rows = find_outcomes(self.get_object(), **filters)
        return self.long_table(f"import {pk}", rows.count(), lambda part: report_table(rows[part]))
