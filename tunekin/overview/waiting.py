"""What waits for a curator or a researcher. It is made of counts and names, and never of an answer."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django_tasks import TaskResultStatus as Status

from annotations.models import Assignment, Round
from annotations.rounds.assignments import active_raters
from corpus.importing.kinds import kinds
from corpus.importing.outcomes import CHANGES
from corpus.importing.upload_reports import uploads_of
from corpus.melodies.search import select_norms
from corpus.models import Norm, UploadOutcome
from groundwork.models import Job
from groundwork.roles import CURATOR, roles_of
from similarity.discovery import listing
from similarity.sorting.queue_order import queued
from tunekin.overview.under_way import UnderWay, under_way

MOST_COUNTED = 5000  # so that the page is as quick on a large site
MOST_LISTED = 5
FAILURES_SHOWN_FOR = timedelta(days=7)


class Task(NamedTuple):
    what: str
    action: str
    address: str


def tasks_of(person: User) -> list[Task]:
    curating = (*_work_without_a_rater(), *_sorting()) if CURATOR in roles_of(person) else ()
    return [*_failed_jobs(person), *_previews(person), *curating]


def rounds_under_way() -> list[UnderWay]:
    """The latest open rounds, and then the latest drafts."""
    latest = Round.objects.order_by("-pk")
    opened, drafts = (
        latest.filter(status=one)[:MOST_LISTED] for one in (Round.Status.OPEN, Round.Status.DRAFT)
    )
    return under_way([*opened, *drafts])


def _failed_jobs(person: User) -> Iterator[Task]:
    """Those that were not started again. A curator is told of everyone's."""
    again = Job.objects.filter(pk__gt=OuterRef("pk"), name=OuterRef("name"), title=OuterRef("title"))
    since = timezone.now() - FAILURES_SHOWN_FOR
    failed = Job.objects.filter(~Exists(again), task__status=Status.FAILED, task__finished_at__gte=since)
    if CURATOR not in roles_of(person):
        failed = failed.filter(started_by=person)
    for job in failed.order_by("-pk")[:MOST_LISTED]:
        yield Task(f"A job has failed: {job}.", "See why", job.get_absolute_url())


def _previews(person: User) -> Iterator[Task]:
    """Those whose import could change something, and whose files were not sent again since."""
    allowed = [name for name, kind in kinds.items() if not roles_of(person).isdisjoint(kind.roles)]
    uploads = uploads_of(*allowed)
    again = uploads.filter(pk__gt=OuterRef("pk"), kind=OuterRef("kind"), description=OuterRef("description"))
    outcomes = UploadOutcome.objects.filter(upload=OuterRef("pk"))
    # Asked only whether there is one, PostgreSQL expects to meet it soon, and reads the whole table.
    first_change = outcomes.filter(result__in=CHANGES).order_by("result").values("result")[:1]
    changes = Q(first_change__isnull=False) | Exists(outcomes.exclude(replaces=""))
    previews = uploads.alias(first_change=first_change).exclude(finished_at=None)
    previews = previews.filter(~Exists(again), changes, dry_run=True)
    for upload in previews[:MOST_LISTED]:
        what = f"{upload} was previewed by {upload.created_by.get_username()}, and is not imported yet."
        yield Task(what, "Import or discard", upload.get_absolute_url())


def _work_without_a_rater() -> Iterator[Task]:
    left = Assignment.objects.filter(
        comparison__round=OuterRef("round"), rater=OuterRef("user"), withdrawn=False, submitted_at=None
    )
    places = Round.raters.through.objects.filter(Exists(left), round__status=Round.Status.OPEN)
    unable = places.exclude(user__in=active_raters()).order_by("pk")
    for pk, name, rater in unable.values_list("round", "round__name", "user__username")[:MOST_LISTED]:
        what = f"{rater} can no longer rate, and has work left in “{name}”."
        yield Task(what, "Pass it on", reverse("round", args=[pk]))


def _sorting() -> Iterator[Task]:
    if unsorted := _counted(queued(), "melody is", "melodies are"):
        if Norm.objects.exists():
            yield Task(f"{unsorted} not sorted into a norm yet.", "Go through the queue", reverse("queue"))
        else:
            yield Task(f"{unsorted} not sorted into a norm yet.", "Have norms proposed", reverse("proposals"))
    if proposals := _counted(listing.waiting(), "proposal for a norm waits", "proposals for norms wait"):
        yield Task(f"{proposals} for an answer.", "Review", reverse("proposals"))
    if norms := _counted(select_norms("", has_reference=False), "norm has", "norms have"):
        yield Task(
            f"{norms} no reference melody.", "Choose references", f"{reverse('norms')}?show=unreferenced"
        )


def _counted(rows: QuerySet[Any], one: str, many: str) -> str:
    """The empty text if there are none."""
    count = rows.order_by()[: MOST_COUNTED + 1].count()
    if count > MOST_COUNTED:
        return f"More than {MOST_COUNTED:,} {many}"
    return f"{count:,} {one if count == 1 else many}" if count else ""
