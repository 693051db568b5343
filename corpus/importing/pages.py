"""Importing in the browser: the form for melodies, and the preview and report of every kind."""

from typing import Any

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render

from corpus.importing import upload_reports, uploads
from corpus.importing.api import ReportQuery
from corpus.importing.catalogue_columns import offered
from corpus.importing.kinds import MELODIES, kinds
from corpus.importing.outcomes import CHANGES, WORDING, Result, report_table
from corpus.importing.upload_files import as_text
from corpus.models import MelodyRecord, Upload
from groundwork.errors import Refused
from groundwork.pages import (
    id_in,
    requested_download,
    requested_filters,
    requested_page,
    route,
    shown_as_message,
    tell,
)
from groundwork.pages.downloads import Costly
from groundwork.roles import CURATOR, RESEARCHER, SignedInRequest
from groundwork.searching import every_word

WARNINGS_SHOWN = 5
MOST_ROWS_AT_ONCE = 5000  # of a download, without a job
_SETTING = "setting-"  # how the name of its field starts


@route("import/", "upload", CURATOR)
def upload_page(request: SignedInRequest) -> HttpResponse:
    form = request.POST
    if request.method == "POST":
        with shown_as_message(request):
            files = (
                [uploads.pasted_file(form.get("id", ""), form["text"])]
                if "text" in form
                else request.FILES.getlist("files")
            )
            return redirect(uploads.start_upload(files, **_choices(request)))
    earlier = upload_reports.uploads_of(MELODIES).filter(
        every_word(request.GET.get("q", ""), "description__icontains")
    )
    context = {
        "is_first": not MelodyRecord.objects.exists(),
        "pasted": (form.get("id", ""), form["text"]) if "text" in form else _text_to_correct(request),
        "page": requested_page(request, earlier, 10),
    }
    return render(request, "corpus/importing/upload.html", context)


@route("import/files/", "upload-files", CURATOR, RESEARCHER, method="POST")
def upload_files(request: SignedInRequest) -> HttpResponse:
    """Takes a large selection a few files at a time. The request without `more` starts the work."""
    form, files = request.POST, request.FILES.getlist("files")
    pk = id_in(form.get("upload", ""))
    upload = None if pk is None else get_object_or_404(Upload, pk=pk)
    kind, folders = form.get("kind", MELODIES), form.getlist("folders")
    try:
        if "more" in form:
            upload = uploads.hold_files(files, by=request.user, kind=kind, folders=folders, upload=upload)
        else:
            into = id_in(form.get("into", ""))
            upload = uploads.start_upload(
                files, kind=kind, into=into, folders=folders, upload=upload, **_choices(request)
            )
    except Refused as refusal:
        return JsonResponse({"detail": str(refusal)}, status=409)
    return JsonResponse({"upload": upload.pk, "report": upload.get_absolute_url()})


@route("import/<int:pk>/", "upload-report", CURATOR, RESEARCHER)
def upload_report(request: SignedInRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(Upload.objects.select_related("run__task", "created_by", "followed_by"), pk=pk)
    upload_reports.require_reader(upload, request.user)
    later = getattr(upload, "followed_by", None)
    if later and upload.dry_run and "download" not in request.GET:
        return redirect(later)
    filters = requested_filters(request, ReportQuery)
    rows = upload_reports.find_outcomes(upload, **filters)
    offers = {"report": Costly(lambda: report_table(rows), rows.count, MOST_ROWS_AT_ONCE)}
    if download := requested_download(request, offers, f"import {pk}"):
        return download
    counts = upload_reports.count_results(upload)
    page = requested_page(request, upload_reports.worst_first(upload, **filters), 50)
    page.object_list = upload_reports.rows_at(upload, list(page))
    melodies = {melody for _, melody, *_ in page if melody}
    warnings = upload.outcomes.filter(result=Result.WARNING).order_by("position")
    changes = any(result in counts for result in CHANGES)
    form_address = kinds[upload.kind].address(upload.into)
    context = {
        "upload": upload,
        "kind": kinds[upload.kind],
        "form_address": form_address,
        "belongs_to": None if upload.kind == MELODIES else form_address,
        "later": later,
        "columns": offered(upload.found_columns, upload.columns),
        "counts": [(result.value, WORDING[result], count) for result, count in counts.items()],
        "refused": counts.get(Result.REFUSED),
        "refusal": None if changes else _whole_refusal(upload),
        "changes": changes,
        "replacing": upload.replace and upload.outcomes.exclude(replaces="").count(),
        "replaceable": upload_reports.replaceable(upload),
        "has_files": upload.stored_files.exists(),
        "is_text": upload.kind == MELODIES and as_text(upload),
        "files_gone": uploads.FILES_GONE,
        "warnings": warnings[:WARNINGS_SHOWN],
        "more_warnings": max(counts.get(Result.WARNING, 0) - WARNINGS_SHOWN, 0),
        "not_unicode": upload_reports.is_not_unicode(upload),
        "undo": upload.entry and upload.entry.standing_undo,
        "undoable": upload.kind == MELODIES and upload.entry and upload.entry.steps.exists(),
        "page": page,
        "has_melodies": bool(melodies),
        "stored": set(MelodyRecord.objects.filter(pk__in=melodies).values_list("pk", flat=True)),
    }
    return render(request, "corpus/importing/report.html", context)


@route("import/<int:pk>/confirm/", "upload-confirm", CURATOR, RESEARCHER, method="POST")
def upload_confirm(request: SignedInRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(Upload, pk=pk)
    with shown_as_message(request):
        if "discard" in request.POST:
            tell(request, uploads.discard_upload(upload, by=request.user))
            return redirect(kinds[upload.kind].address(upload.into))
        choices = _choices(request)
        if choices["dry_run"]:
            choices["replace"] = upload.replace
        return redirect(uploads.confirm_upload(upload, **choices))
    return redirect(upload)


def _whole_refusal(upload: Upload) -> str | None:
    """The cause, if the files were refused as a whole and other settings may mend that."""
    refusals = upload.outcomes.filter(result=Result.REFUSED, file="").values_list("detail", flat=True)
    return refusals.first() if kinds[upload.kind].may_need_settings else None


def _text_to_correct(request: SignedInRequest) -> tuple[str, str] | None:
    pk = id_in(request.GET.get("correct", ""))
    upload = Upload.objects.filter(kind=MELODIES, pk=pk).first() if pk else None
    return as_text(upload) if upload else None


def _choices(request: SignedInRequest) -> dict[str, Any]:
    form = request.POST
    return {
        "replace": "replace" in form,
        "dry_run": "preview" in form,
        "encoding": form.get("encoding", ""),
        "options": form.getlist("options"),
        "settings": {key.removeprefix(_SETTING): form[key] for key in form if key.startswith(_SETTING)},
        "columns": [form[key] for key in form if key.startswith("column-")],
        "by": request.user,
    }
