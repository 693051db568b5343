"""Pages that show how far jobs are. They never show a job's result."""

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from groundwork.models import Job
from groundwork.pages import requested_page, route
from groundwork.roles import CURATOR, RESEARCHER, SignedInRequest
from groundwork.searching import every_word


def _jobs() -> QuerySet[Job]:
    return Job.objects.without_results().select_related("started_by")


@route("jobs/", "jobs", CURATOR, RESEARCHER)
def job_list(request: SignedInRequest) -> HttpResponse:
    jobs = _jobs().filter(every_word(request.GET.get("q", ""), "title__icontains")).order_by("-pk")
    return render(request, "groundwork/jobs/list.html", {"page": requested_page(request, jobs, 20)})


@route("jobs/<int:pk>/", "job", CURATOR, RESEARCHER)
def job_page(request: SignedInRequest, pk: int) -> HttpResponse:
    return render(request, "groundwork/jobs/job.html", {"job": get_object_or_404(_jobs(), pk=pk)})


@route("jobs/<int:pk>/state/", "job-state", CURATOR, RESEARCHER)
def job_state(request: SignedInRequest, pk: int) -> HttpResponse:
    return render(request, "groundwork/jobs/state.html", {"job": get_object_or_404(_jobs(), pk=pk)})
