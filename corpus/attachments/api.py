"""Recordings and scans."""

from collections.abc import Sequence

from django.core.files import File
from django.http import HttpResponseBase
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.response import Response

from corpus.attachments.marks import line_times, marks_stamp, set_marks
from corpus.attachments.operations import attach, remove_attachment
from corpus.attachments.serving import serve_copy, serve_original
from corpus.melodies.api.fields import MelodyId
from corpus.models import Attachment, MelodyRecord
from corpus.notation.melody import MAX_LINES
from groundwork.api.endpoints import FILE, EffectsSerializer, Endpoints, operation, with_effects
from groundwork.api.inputs import Input, PageQuery, find
from groundwork.roles import CURATOR, RESEARCHER

_MARKS = "The second of the listening copy at which each line begins, and then that at which the last ends."


class AttachmentSerializer(EffectsSerializer):
    id = serializers.IntegerField()
    melody = serializers.CharField(source="record_id")
    name = serializers.CharField()
    media_type = serializers.CharField(source="media.media_type", help_text="As found in its content.")
    size = serializers.IntegerField(source="media.original.size", help_text="In bytes.")
    sha256 = serializers.CharField(source="media_id")
    seconds = serializers.FloatField(source="media.seconds", allow_null=True, help_text="Of a recording.")
    pages = serializers.IntegerField(source="media.pages", allow_null=True, help_text="Of a scan.")
    ready = serializers.BooleanField(source="is_ready", help_text="Whether its copies have been made.")
    marks = serializers.SerializerMethodField(help_text=f"{_MARKS} Null unless they fit the present lines.")
    stamp = serializers.SerializerMethodField(help_text="To send as `seen` with new marks.")

    def get_marks(self, attachment: Attachment) -> list[float] | None:
        return line_times(attachment, attachment.record.current)

    def get_stamp(self, attachment: Attachment) -> str:
        return marks_stamp(attachment, attachment.record.current)


class AttachmentQuery(PageQuery):
    melody = MelodyId(required=False)


class NewAttachment(Input):
    melody = MelodyId()
    file = serializers.FileField(allow_empty_file=True, help_text="Sound, an image or a PDF, of up to 1 GB.")


class FileQuery(Input):
    credits = serializers.BooleanField(
        default=False, help_text="In a zip with `CREDITS.txt`, if the melody is in a collection."
    )


class CopyQuery(Input):
    number = serializers.IntegerField(min_value=1, max_value=10_000, default=1, help_text="A scan's page.")


class Marks(Input):
    marks = serializers.ListField(
        child=serializers.FloatField(), max_length=MAX_LINES + 1, help_text=f"{_MARKS} None clears them."
    )
    seen = serializers.CharField(
        required=False, help_text="The `stamp` you saw. The call is refused if marks or lines have changed."
    )


class Attachments(Endpoints):
    roles, writing_roles = (CURATOR, RESEARCHER), (CURATOR,)
    queryset = Attachment.objects.select_related("record__current")
    serializer_class = AttachmentSerializer
    parser_classes = [MultiPartParser]

    @operation(AttachmentSerializer(many=True), query=AttachmentQuery)
    def list(self, melody: str = "") -> Response:
        """The recordings and scans of all melodies, or of one."""
        return self.page_of(
            Attachment.objects.filter(record=_record(melody)) if melody else Attachment.objects.all()
        )

    @operation({201: AttachmentSerializer}, body=NewAttachment)
    def create(self, melody: str, file: File) -> Response:
        """Attach a file. A job then makes its copies for browsers."""
        attachment, effects = attach(_record(melody), file, by=self.person)
        return self.changed(attachment.pk, effects, 201)

    @operation(AttachmentSerializer)
    def retrieve(self, pk: int) -> Response:
        """One recording or scan."""
        return self.one(pk)

    @operation(EffectsSerializer)
    def destroy(self, pk: int) -> Response:
        """Remove it from its melody. Rounds that have opened keep it."""
        return with_effects(Response({}), remove_attachment(self.get_object(), by=self.person))

    @operation(FILE, query=FileQuery)
    @action(detail=True)
    def file(self, pk: int, credits: bool) -> HttpResponseBase:
        """The file as it was given. Takes a `Range` header."""
        return serve_original(self.request, self.get_object(), credits)

    @operation(FILE, query=CopyQuery)
    @action(detail=True)
    def copy(self, pk: int, number: int) -> HttpResponseBase:
        """The listening copy as MP3, or a page as JPEG. Takes a `Range` header."""
        return serve_copy(self.request, self.get_object(), number)

    @operation(AttachmentSerializer, body=Marks)
    @action(["put"], detail=True, parser_classes=[JSONParser])
    def marks(self, pk: int, marks: Sequence[float], seen: str | None = None) -> Response:
        """Mark where the lines begin in a recording."""
        return self.changed(pk, set_marks(self.get_object(), marks, seen=seen, by=self.person))


def _record(melody_id: str) -> MelodyRecord:
    return find(MelodyRecord.objects.all(), melody_id, "melody")
