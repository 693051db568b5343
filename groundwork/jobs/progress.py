"""How far the running job is, and that it is done."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from django.utils import timezone
from django_tasks import TaskResultStatus as Status
from django_tasks_db.models import DBTaskResult

from groundwork.models import Job

Result = TypeVar("Result")

INTERVAL = 0.25


@dataclass
class _Report:
    job: Job
    connection: Any
    sent_at: float = 0.0


# A worker process runs one job at a time, whose threads all report here.
_running: list[_Report] = []


@contextmanager
def reporting(job: Job, connection: Any) -> Iterator[None]:
    """Send progress over a connection of its own, so that it shows while the job's transaction is open."""
    _running.append(_Report(job, connection))
    try:
        yield
    finally:
        _running.pop()


def report_progress(done: int, total: int, message: str = "") -> None:
    """Say how far the job is. Cheap enough to call for every item, and does nothing outside a job."""
    if not _running:
        return
    report, now = _running[-1], time.monotonic()
    if 0 < done != total and now - report.sent_at < INTERVAL:
        return
    report.sent_at = now
    with report.connection.cursor() as cursor:
        cursor.execute(
            f"""UPDATE {Job._meta.db_table} SET done = %(done)s, total = %(total)s, message = %(message)s,
                attempts = CASE WHEN %(done)s > furthest THEN 1 ELSE attempts END,
                furthest = greatest(furthest, %(done)s) WHERE id = %(id)s""",
            {"done": int(done), "total": int(total), "message": message, "id": report.job.pk},
        )


def finish(result: Result) -> Result:
    """Note the job's success, and return its result. Outside a job it notes nothing.

    A job that must not do its work twice calls it last in the transaction that holds the work. A kill then
    leaves both or neither.
    """
    if _running:
        task = DBTaskResult.objects.filter(pk=_running[-1].job.task_id, status=Status.RUNNING)
        task.update(status=Status.SUCCESSFUL, finished_at=timezone.now(), return_value=result)
    return result
