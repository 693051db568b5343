"""Importing in the browser."""

from django.db.models import Case, Q, When
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from corpus.domain.labels_files import TABLES
from corpus.domain.outcomes import FAILURES, WORDING, Outcome, Result
from corpus.domain.uploads import count_results, hold_files, pasted_file, start_upload
from corpus.downloads import requested_download
from corpus.errors import Refused
from corpus.models import Upload
from corpus.notation.reading import READERS
from corpus.paging import requested_page
from corpus.refusals import shown_as_message
from corpus.roles import CURATOR, SignedInRequest, role_required
from corpus.tabular.table import Table


@role_required(CURATOR)
def upload_page(request: SignedInRequest) -> HttpResponse:
    form = request.POST
    if request.method == "POST":
        with shown_as_message(request):
            files = (
                [pasted_file(form.get("id", ""), form["text"])]
                if "text" in form
                else request.FILES.getlist("files")
            )
            upload = start_upload(files, "replace" in form, by=request.user)
            return redirect("upload-report", upload.pk)
    uploads = Upload.objects.exclude(run=None, finished_at=None).select_related("created_by", "run")
    uploads = uploads.filter(description__icontains=request.GET.get("q", ""))
    context = {
        "extensions": ",".join([*READERS, *TABLES, ".zip"]),
        "page": requested_page(request, uploads, 10),
    }
    return render(request, "corpus/upload.html", context)


@role_required(CURATOR)
@require_POST
def upload_files(request: SignedInRequest) -> HttpResponse:
    """Takes a large selection a few files at a time. The request without `more` starts the import."""
    form, files = request.POST, request.FILES.getlist("files")
    upload = get_object_or_404(Upload, pk=form["upload"][:20]) if form.get("upload", "").isdecimal() else None
    try:
        if "more" in form:
            upload = hold_files(files, by=request.user, upload=upload)
        else:
            upload = start_upload(files, "replace" in form, by=request.user, upload=upload)
    except Refused as refusal:
        return JsonResponse({"detail": str(refusal)}, status=409)
    return JsonResponse({"upload": upload.pk, "report": reverse("upload-report", args=[upload.pk])})


@role_required(CURATOR)
def upload_report(request: SignedInRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(Upload.objects.select_related("run__task", "created_by"), pk=pk)
    outcomes = upload.outcomes.order_by(Case(When(result__in=FAILURES, then=0)), "position")
    if (result := request.GET.get("result")) in list(Result):
        outcomes = outcomes.filter(result=result)
    if query := request.GET.get("q", "").strip():
        outcomes = outcomes.filter(
            Q(melody__icontains=query) | Q(file__icontains=query) | Q(detail__icontains=query)
        )
    rows = outcomes.values_list(*Outcome._fields)
    if download := requested_download(
        request, {"report": Table(Outcome._fields, rows, "Import")}, f"import {pk}"
    ):
        return download
    counts = count_results(upload)
    context = {
        "upload": upload,
        "counts": [(result.value, WORDING[result], count) for result, count in counts.items()],
        "has_conflicts": Result.CONFLICT in counts,
        "page": requested_page(request, rows, 50),
    }
    return render(request, "corpus/upload_report.html", context)


urlpatterns = [
    path("import/", upload_page, name="upload"),
    path("import/files/", upload_files, name="upload-files"),
    path("import/<int:pk>/", upload_report, name="upload-report"),
]
