"""An attachment's files, for pages and the API. The caller has checked the person's role."""

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from corpus.attachments.formats import images, sound
from corpus.models import Attachment
from groundwork.files.serving import serve_file


def serve_original(request: HttpRequest, attachment: Attachment) -> HttpResponseBase:
    media = attachment.media
    return serve_file(request, media.original, media.media_type, save_as=attachment.name)


def serve_copy(request: HttpRequest, attachment: Attachment, number: int) -> HttpResponseBase:
    copy = get_object_or_404(attachment.media.copies.select_related("file"), number=number)
    return serve_file(
        request, copy.file, sound.COPY_TYPE if attachment.media.is_recording else images.COPY_TYPE
    )
