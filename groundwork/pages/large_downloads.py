"""The way of a large download: a job, a page with its progress, and then the file."""

from datetime import timedelta
from typing import cast

from django.contrib import messages
from django.contrib.auth.models import User
from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.encoding import escape_uri_path
from django.utils.http import urlencode

from groundwork.files.downloads import make_download
from groundwork.jobs import enqueue, latest_job
from groundwork.jobs.watching import can_watch_jobs
from groundwork.models import Job, StoredFile
from groundwork.pages.refusals import shown_as_message
from groundwork.pages.responses import stored_response

FRESH_FOR = timedelta(minutes=2)


def left_to_a_job(
    request: HttpRequest, what: str, *, is_large: bool, page: str = ""
) -> HttpResponseBase | None:
    """None if the view is to make the file itself: a small one, one for a script, and in the job.

    `what` names the file in the list of jobs. `page` leads back from a file that has an address of its own.
    """
    if "made" in request.GET:
        return _made(request, page)
    if not (is_large and can_watch_jobs(request)):
        return None
    address, person = _address(request), cast(User, request.user)
    ready = f"{address}&made=1"
    enqueue(make_download, address, person.pk, title=f"Making {what}", by=person, next_url=ready)
    return redirect(ready)


def _made(request: HttpRequest, page: str) -> HttpResponseBase:
    """The view has checked the person's rights again, and they can only find a job of their own."""
    address = _address(request)
    job = latest_job(make_download, address, request.user.pk)
    kept = StoredFile.objects.filter(kept_until__gt=Now())
    file = kept.filter(pk=job.result).first() if job and job.succeeded else None
    if job and file and (request.GET["made"] == "earlier" or _is_first_fetch(job)):
        with shown_as_message(request):
            return stored_response(file, *file.name.rsplit(".", 1))
        file = None
    elif not (file or (job and not job.succeeded)):
        messages.error(
            request, "That download is not here. It is kept for a day, for the person who asked for it."
        )
        job = None
    page = page or _address(request, "download")
    context = {"job": job, "file": file, "address": address, "page_url": page}
    # No browser is to save this page as if it were the file.
    return render(request, "groundwork/jobs/download.html", context, status=409)


def _is_first_fetch(job: Job) -> bool:
    """After that the site may have changed, so the person is asked whether they want the earlier file."""
    finished_at = job.task.finished_at
    return finished_at is not None and timezone.now() - finished_at < FRESH_FOR and job.mark_as_seen()


def _address(request: HttpRequest, *without: str) -> str:
    query = {key: values for key, values in request.GET.lists() if key not in ("made", *without)}
    return f"{escape_uri_path(request.path)}?{urlencode(query, doseq=True)}"
