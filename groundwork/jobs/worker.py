"""Run jobs, on any number of machines.

A worker holds an advisory lock on the key of the job it runs, and PostgreSQL frees that lock when the worker
dies. So an unfinished job whose lock is free is there to be taken, whether it is new or was abandoned.
"""

import logging
import os
import socket
import time
from collections.abc import Sequence
from contextlib import closing
from datetime import timedelta
from typing import NoReturn

import psycopg2
from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone

from groundwork.errors import CutOff, Refused
from groundwork.jobs.progress import finish, reporting
from groundwork.jobs.tasks import LANES, SHORT, hour_passed, perform, worker_started
from groundwork.models import Job
from groundwork.outages import cause_in_words, is_outage
from groundwork.sql import execute

# Attempts count from the last one that got further than any before.
PROMPT_ATTEMPTS = 5
MOST_ATTEMPTS = 12
FIRST_PAUSE = timedelta(seconds=10)
POLL_SECONDS = 0.3

logger = logging.getLogger(__name__)


def work(lane: str) -> NoReturn:
    announced, hour_began = lane != SHORT, time.monotonic()
    while True:
        try:
            if not announced:
                for _, outcome in worker_started.send_robust(None):
                    if isinstance(outcome, Exception) and is_outage(outcome):
                        raise outcome
                announced = True
            if lane == SHORT and time.monotonic() - hour_began > 3600:
                hour_began = time.monotonic()
                hour_passed.send_robust(None)
            run_jobs([lane])
        except Exception as error:
            if not is_outage(error):
                raise
            logger.warning("Waiting for the database: %s", str(error).partition("\n")[0])
            connection.close()
            time.sleep(1)
        time.sleep(POLL_SECONDS)


def run_jobs(lanes: Sequence[str] = LANES) -> list[Job]:
    """Run jobs until none is left to take, and return them as they ended."""
    finished = []
    while job := run_next(lanes):
        finished += [job] if job.is_finished else []
    return finished


def run_next(lanes: Sequence[str]) -> Job | None:
    unfinished = Job.objects.unfinished().filter(task__queue_name__in=lanes).order_by("pk")
    for pk, key in unfinished.values_list("pk", "key"):
        if _lock(key):
            try:
                job = unfinished.select_related("task").filter(pk=pk).first()
                if job and _is_due(job):
                    _run(job)
                    job.refresh_from_db()
                    return job
            finally:
                execute("SELECT pg_advisory_unlock_all()")
    return None


def _is_due(job: Job) -> bool:
    """The pauses let a job outlast a spell of crashes, and keep one that causes them from doing so often."""
    if not PROMPT_ATTEMPTS <= job.attempts < MOST_ATTEMPTS:
        return True
    return timezone.now() >= job.task.started_at + FIRST_PAUSE * 2 ** (job.attempts - PROMPT_ATTEMPTS)


def _lock(key: str) -> bool:
    """On the connection that the job writes through, so that it cannot lose the lock and go on writing."""
    # Without keepalives, the lock of a machine that lost power would last for hours.
    keepalives = "SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10"
    return execute(f"{keepalives}; SELECT pg_try_advisory_lock(%s)", [int(key[:15], 16)])[0][0]


def _run(job: Job) -> None:
    if job.attempts >= MOST_ATTEMPTS:
        _fail(job, Refused(f"It was cut off {MOST_ATTEMPTS} times, perhaps for lack of memory."))
        return
    with closing(psycopg2.connect(**connection.get_connection_params())) as aside:
        aside.autocommit = True
        with transaction.atomic():
            Job.objects.filter(pk=job.pk).update(attempts=F("attempts") + 1)
            job.task.claim(f"{socket.gethostname()}:{os.getpid()}")
        try:
            with reporting(job, aside):
                finish(perform.call(*job.task.args_kwargs["args"]))
        except CutOff:
            logger.warning("Job %s (%s) lost one of its processes, and will start again", job.pk, job.title)
        except Exception as error:
            if is_outage(error):
                # The job is not at fault, and stays there to be taken again.
                raise
            _fail(job, error)
        except (KeyboardInterrupt, SystemExit):
            with aside.cursor() as cursor:
                table = Job._meta.db_table
                cursor.execute(f"UPDATE {table} SET attempts = attempts - 1 WHERE id = %s", [job.pk])
            raise


@transaction.atomic
def _fail(job: Job, error: Exception) -> None:
    if isinstance(error, Refused):
        reason = str(error)
    else:
        logger.error("Job %s (%s) failed", job.pk, job.title, exc_info=error)
        # The text of an unforeseen error could quote anything, a rating included.
        reason = cause_in_words(error) or (
            f"An unexpected error ({type(error).__name__}). The server's log has the details."
        )
    Job.objects.filter(pk=job.pk).update(error=reason)
    job.task.set_failed(error)
