"""The page that stands in for any other while its data is being made, and trying again."""

from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.deprecation import MiddlewareMixin

from groundwork.derived import Waiting
from groundwork.derived.editions import DECLARED
from groundwork.derived.heavy import HEAVY, Heavy, waiting_if
from groundwork.derived.values import Stored
from groundwork.jobs.watching import can_watch_jobs
from groundwork.models import Job
from groundwork.pages import redirect_back, route
from groundwork.roles import CURATOR, RESEARCHER, SignedInRequest


class WaitingMiddleware(MiddlewareMixin):
    def __call__(self, request: HttpRequest) -> Any:
        with waiting_if(partial(can_watch_jobs, request)):
            return super().__call__(request)

    def process_exception(self, request: HttpRequest, waiting: Exception) -> HttpResponse | None:
        if not isinstance(waiting, Waiting):
            return None
        context = waiting.context | {"job": waiting.job, "frame": waiting.frame}
        # A download must not save this page as if it were the table.
        status = 503 if "download" in request.GET else 200
        return render(request, "groundwork/derived/waiting.html", context, status=status)


@route("jobs/<int:pk>/again/", "job-again", CURATOR, RESEARCHER, method="POST")
def try_again(request: SignedInRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk)
    declaration = HEAVY.get(job.name) or DECLARED.get(job.name)
    if job.error and isinstance(declaration, Stored | Heavy):
        declaration.start_again(job, by=request.user)
    return redirect_back(request, "jobs")
