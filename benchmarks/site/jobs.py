"""Running the timed site's jobs."""

from django_tasks_db.models import DBTaskResult

from groundwork.jobs.tasks import LANES
from groundwork.jobs.worker import run_next
from groundwork.models import Job


def finish_jobs() -> list[Job]:
    """All but those that engrave ahead, since a first request is timed with nothing engraved."""
    finished = []
    while True:
        engraving = Job.objects.unfinished().filter(name__startswith="engrav")
        DBTaskResult.objects.filter(pk__in=engraving.values("task")).delete()
        if not (job := run_next(LANES)):
            return finished
        if not job.succeeded:
            raise SystemExit(f"{job.title}: {job.error}")
        seconds = (job.task.finished_at - job.task.started_at).total_seconds()
        print(f"  job {job.title}: {seconds:.1f} s", flush=True)
        finished.append(job)
