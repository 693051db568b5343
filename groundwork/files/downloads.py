"""A download that takes too long for a request. A job visits its address as the person who asked for it."""

from collections.abc import Iterable, Iterator, Sized
from datetime import timedelta
from typing import TypeVar
from urllib.parse import unquote, urlsplit

from django.contrib.auth.models import User
from django.contrib.messages import get_messages
from django.contrib.messages.storage.cookie import CookieStorage
from django.contrib.sessions.backends.signed_cookies import SessionStore
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404, HttpRequest, QueryDict
from django.urls import resolve
from django.utils import timezone
from django.utils.http import parse_header_parameters
from django_tasks import TaskResultStatus as Status

from groundwork.derived import Waiting
from groundwork.errors import Refused
from groundwork.files.storages import joined
from groundwork.files.store import store
from groundwork.jobs import background, finish, report_progress
from groundwork.jobs.tasks import DOWNLOAD, equal_jobs
from groundwork.models import Job, StoredFile

Row = TypeVar("Row")

KEPT_FOR = timedelta(days=1)
_DISCARDED = "A participant withdrew while the file was being made. Make it again."


class JobRequest(HttpRequest):
    def __init__(self, address: str, person: User) -> None:
        super().__init__()
        parts = urlsplit(address)
        self.method, self.GET, self.user = "GET", QueryDict(parts.query), person
        self.path = self.path_info = unquote(parts.path)
        self.session, self._messages = SessionStore(), CookieStorage(self)


@background("make_download", DOWNLOAD)
def make_download(address: str, person_id: int) -> int:
    """The job. Returns the id of the stored file."""
    request = JobRequest(address, User.objects.get(pk=person_id))
    request.resolver_match = page = resolve(request.path)
    try:
        response = page.func(request, *page.args, **page.kwargs)
    except (PermissionDenied, Http404, Waiting):
        response = None
    if response is None or not response.has_header("Content-Disposition"):
        why = " ".join(map(str, get_messages(request)))
        raise Refused(why or "The page has changed since the download was asked for. Go back, and ask again.")
    name = parse_header_parameters(response["Content-Disposition"])[1]["filename"]
    with transaction.atomic():
        [file] = store([(name, joined(response, name))], timezone.now() + KEPT_FOR)
        # With the lock, `discard_downloads` has either marked this job, or will find its file.
        own = equal_jobs(make_download, address, person_id).filter(task__status=Status.RUNNING)
        if any(job.error for job in own.select_for_update(of=["self"])):
            raise Refused(_DISCARDED)
        return finish(file.pk)


def discard_downloads() -> None:
    """Those that are kept, and those that are being made, since they may hold what has just been deleted."""
    Job.objects.filter(name="make_download", task__status=Status.RUNNING).update(error=_DISCARDED)
    StoredFile.objects.exclude(kept_until=None).update(kept_until=timezone.now())


def with_progress(rows: Iterable[Row], total: int = 0) -> Iterator[Row]:
    total = len(rows) if isinstance(rows, Sized) else total
    for done, row in enumerate(rows):
        if not done % 200:
            report_progress(done, total, "Rows written" if total else f"{done:,} rows written")
        yield row
