"""Background jobs. A job is a function of JSON arguments that is safe to run again, or calls `finish`."""

from groundwork.jobs.progress import finish, report_progress
from groundwork.jobs.tasks import background, enqueue, hour_passed, latest_job, worker_started
