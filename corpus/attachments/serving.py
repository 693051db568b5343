"""An attachment's files, for pages and the API. The caller has checked the person's role."""

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse

from corpus.attachments.formats import images, sound
from corpus.models import Attachment
from groundwork.credits import credits_for
from groundwork.files.serving import serve_file, serve_with_credits


def serve_original(request: HttpRequest, attachment: Attachment, with_credits: bool) -> HttpResponseBase:
    """The file keeps its bytes, so its credits go beside it in a zip, or else in a header (RFC 4946)."""
    media, credits = attachment.media, credits_for([attachment.record_id])
    if with_credits and credits:
        return serve_with_credits(media.original, attachment.name, credits)
    response = serve_file(request, media.original, media.media_type, save_as=attachment.name)
    if credits:
        collection = reverse("api-collection-detail", args=[attachment.record.collection_id])
        response["Link"] = f'<{collection}>; rel="license"'
    return response


def serve_copy(request: HttpRequest, attachment: Attachment, number: int) -> HttpResponseBase:
    copy = get_object_or_404(attachment.media.copies.select_related("file"), number=number)
    return serve_file(
        request, copy.file, sound.COPY_TYPE if attachment.media.is_recording else images.COPY_TYPE
    )
