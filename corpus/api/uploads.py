"""Importing melodies, and the report of an import."""

from collections.abc import Sequence

from django.core.files import File
from django.http import HttpResponseBase
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.response import Response

from corpus.api.endpoints import TABLE, Endpoints, operation
from corpus.api.inputs import Input, TableQuery
from corpus.api.jobs import JobSerializer
from corpus.domain.outcomes import Outcome, Result
from corpus.domain.uploads import count_results, start_upload
from corpus.models import Upload
from corpus.roles import CURATOR
from corpus.tabular.table import Table


class UploadSerializer(serializers.Serializer[Upload]):
    id = serializers.IntegerField()
    description = serializers.CharField(allow_blank=True)
    finished_at = serializers.DateTimeField(allow_null=True)
    job = JobSerializer(source="run", allow_null=True)
    results = serializers.SerializerMethodField(help_text="How many rows of the report have each result.")

    def get_results(self, upload: Upload) -> dict[str, int]:
        return {result.value: count for result, count in count_results(upload).items()}


class NewUpload(Input):
    files = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True), help_text="Music files, zips and labels files."
    )
    replace = serializers.BooleanField(default=False, help_text="Apply what would otherwise be a conflict.")


class ReportQuery(TableQuery):
    result = serializers.ChoiceField([result.value for result in Result], required=False)


class Uploads(Endpoints):
    roles = (CURATOR,)
    queryset = Upload.objects.select_related("run__task")
    serializer_class = UploadSerializer
    parser_classes = [MultiPartParser]

    @operation({202: UploadSerializer}, body=NewUpload)
    def create(self, files: Sequence[File], replace: bool) -> Response:
        """Import melodies, in a background job."""
        return self.one(start_upload(files, replace, by=self.person).pk, 202)

    @operation(UploadSerializer)
    def retrieve(self, pk: int) -> Response:
        """How far an import is."""
        return self.one(pk)

    @operation(TABLE, query=ReportQuery)
    @action(detail=True)
    def report(self, pk: int, **filters: str) -> HttpResponseBase:
        """What was added, unchanged, in conflict and refused."""
        rows = self.get_object().outcomes.filter(**filters).order_by("position").values_list(*Outcome._fields)
        return self.long_table(
            f"import {pk}", rows.count(), lambda part: Table(Outcome._fields, rows[part], "Import")
        )
