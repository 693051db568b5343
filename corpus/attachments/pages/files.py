"""Attaching, fetching and removing recordings and scans. The melody's own page shows them."""

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect

from corpus.attachments.operations import attach, remove_attachment
from corpus.attachments.serving import serve_copy, serve_original
from corpus.history.pages.meanwhile import explains_what_is_gone
from corpus.melodies.pages.melody import record_or_404
from corpus.models import Attachment
from groundwork.pages import route, shown_as_message, tell
from groundwork.roles import CURATOR, RESEARCHER, SignedInRequest


@route("melodies/<str:melody_id>/attach/", "melody-attach", CURATOR, method="POST")
@explains_what_is_gone
def attach_files(request: SignedInRequest, melody_id: str) -> HttpResponse:
    record = record_or_404(melody_id)
    if not (files := request.FILES.getlist("files")):
        messages.error(request, "Choose a recording or a scan first.")
    for file in files:
        with shown_as_message(request):
            tell(request, attach(record, file, by=request.user)[1])
    return redirect("melody", melody_id)


@route("attachments/<int:pk>/", "attachment-original", CURATOR, RESEARCHER, method="GET")
def original(request: SignedInRequest, pk: int) -> HttpResponseBase:
    return serve_original(request, get_object_or_404(Attachment.objects, pk=pk), "credits" in request.GET)


@route("attachments/<int:pk>/copy/<int:number>/", "attachment-copy", CURATOR, RESEARCHER, method="GET")
def copy(request: SignedInRequest, pk: int, number: int) -> HttpResponseBase:
    return serve_copy(request, get_object_or_404(Attachment.objects, pk=pk), number)


@route("attachments/<int:pk>/remove/", "attachment-remove", CURATOR, method="POST")
def remove(request: SignedInRequest, pk: int) -> HttpResponse:
    attachment = get_object_or_404(Attachment.with_removed, pk=pk)
    tell(request, remove_attachment(attachment, by=request.user))
    return redirect("melody", attachment.record_id)
