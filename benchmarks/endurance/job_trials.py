"""One job, run again and again from the same copy of a site: undisturbed, and killed before each commit."""

import multiprocessing
import os
import shutil
import signal
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from typing import Any
from unittest.mock import patch

import psutil
import psycopg2
from django.conf import settings
from django.db import Error, connection
from django_tasks_db.models import DBTaskResult

from benchmarks.endurance.browser import PATIENCE_SECONDS
from benchmarks.endurance.contents import Contents, changed, contents, differences
from groundwork.derived.memory import forget_all
from groundwork.jobs import hour_passed
from groundwork.jobs.tasks import LANES
from groundwork.jobs.worker import MOST_ATTEMPTS, run_next
from groundwork.models import Job
from groundwork.sql import execute
from testbed.sites import wait_for
from tunekin.database.embedded import EmbeddedDatabase

Hook = Callable[[], object]
BUILT, ASKED, TRIAL = "postgres", "asked", "trial"  # the copies of the site


def run_job(before_statement: Hook = lambda: None, before_commit: Hook = lambda: None) -> None:
    """As a worker does. A write outside a transaction is a commit too."""
    commit = connection.commit

    def committing() -> None:
        before_commit()
        commit()

    def executing(run: Callable[..., Any], sql: str, *rest: Any) -> Any:
        before_statement()
        if not connection.in_atomic_block and sql.split()[0].upper() in ("INSERT", "UPDATE", "DELETE"):
            before_commit()
        return run(sql, *rest)

    forget_all()
    with patch.object(connection, "commit", committing), connection.execute_wrapper(executing):
        run_next(LANES)


def run_counting(counts: Any) -> None:
    statements, commits = count(), count()
    run_job(statements.__next__, commits.__next__)
    counts[:] = next(statements), next(commits)


def at(moment: int, act: Hook) -> Hook:
    calls = count(1)
    return lambda: next(calls) == moment and act()


def kill_worker(commit: int) -> None:
    run_job(before_commit=at(commit, lambda: os.kill(os.getpid(), signal.SIGKILL)))


def kill_postgresql(statement: int) -> None:
    """When a backend is killed, PostgreSQL ends all the others and recovers as from a crash."""
    backend = psutil.Process(execute("SELECT pg_backend_pid()")[0][0])

    def kill() -> None:
        backend.kill()
        backend.wait()

    with suppress(Error, psycopg2.Error):
        run_job(before_statement=at(statement, kill))
    raise SystemExit(backend.is_running())


KILLS = {"the worker": (kill_worker, -signal.SIGKILL), "PostgreSQL": (kill_postgresql, 0)}  # and exit status


def in_a_process(work: Callable[..., None], *arguments: Any) -> int | None:
    """Returns its exit status. It is forked, since a worker takes seconds to load.

    No job runs in the script's own process: a fork would lack the threads that it left, and wait for them.
    """
    connection.close()
    process = multiprocessing.get_context("fork").Process(target=work, args=arguments)
    process.start()
    process.join(PATIENCE_SECONDS)
    if process.is_alive():
        process.kill()
        raise TimeoutError(f"The job did not end in {PATIENCE_SECONDS} s.")
    return process.exitcode


class Trials:
    def __init__(self, home: Path) -> None:
        self.home, self.database = home, EmbeddedDatabase(home)
        self.kinds: set[str] = set()
        self.partial: list[str] = []
        self.kills = Counter[str]()
        self.violations: list[str] = []
        settings.EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
        settings.EMAIL_FILE_PATH = home / "mail"
        # A kill leaves the system's cache intact, so waiting for the disk would only slow the copying.
        execute("ALTER SYSTEM SET fsync = off")
        execute("SELECT pg_reload_conf()")
        self._keep_files(BUILT)

    def run(self, name: str, ask: Callable[[], object]) -> None:
        try:
            self._run(name, ask)
        except Exception as error:
            self._require(False, f"{name} could not be tried: {error!r}")

    def _run(self, name: str, ask: Callable[[], object]) -> None:
        job = self._ask(ask)
        if job.name != name.partition(":")[0]:
            raise ValueError(f"The case “{name}” asks for the job “{job.name}”.")
        self._copy(ASKED, TRIAL)
        before, counts = self._settled(), multiprocessing.RawArray("i", 2)
        in_a_process(run_counting, counts)
        job.refresh_from_db()
        self._require(job.succeeded, f"{name} failed undisturbed: {job.error}")
        wanted, (statements, commits) = self._settled(), counts
        self._require(changed(before, wanted), f"{name} changed nothing, so nothing was shown.")
        # With its first commit a worker takes the job.
        kills = [("the worker", commit) for commit in range(2, commits + 1)]
        for victim, moment in [*kills, *(("PostgreSQL", statements * n // 3) for n in (1, 2))]:
            self._kill(name, victim, moment)
            if Job.objects.unfinished().filter(pk=job.pk).exists():
                in_a_process(run_job)
            for table, rows in differences(wanted, self._settled()):
                self._require(False, f"{name}, {victim} killed at {moment}: {table}: {rows}")
        if kept := changed(before, self._given_up(name, job, 1 + commits // 2)):
            self.partial.append(name)
        self.kinds.add(job.name)
        print(f"{name}: {commits} commits. Given up halfway, it leaves {kept or 'nothing'}", flush=True)

    def _kill(self, name: str, victim: str, moment: int) -> None:
        """In a new copy of the site. Returns when a worker could take the job again."""
        self._copy(ASKED, TRIAL)
        kill, status = KILLS[victim]
        self._require(in_a_process(kill, moment) == status, f"{name}: {victim} was not killed at {moment}.")
        self.kills[victim] += 1
        self.database.start()
        wait_for(lambda: not execute("SELECT FROM pg_locks WHERE locktype = 'advisory'"))
        _give_back_ids()

    def _given_up(self, name: str, job: Job, commit: int) -> Contents:
        """As if this kill were the last that a job may outlive. If it was done by then, kill earlier."""
        self._kill(name, "the worker", commit)
        if not Job.objects.unfinished().filter(pk=job.pk).exists():
            return self._given_up(name, job, commit - 1)
        Job.objects.filter(pk=job.pk).update(attempts=MOST_ATTEMPTS)
        in_a_process(run_job)
        job.refresh_from_db()
        found = self._settled()
        self._require(job.is_finished and "cut off" in job.error, f"{name} does not say that it failed.")
        self._require(not found["orphans"], f"{name} failed, and left {list(found['orphans'])}")
        return found

    def _ask(self, ask: Callable[[], object]) -> Job:
        """Leave the job that was queued last, and no other."""
        self._copy(BUILT, ASKED)
        DBTaskResult.objects.all().delete()
        forget_all()
        ask()
        job = Job.objects.latest("pk")
        DBTaskResult.objects.filter(pk__in=Job.objects.exclude(pk=job.pk).values("task")).delete()
        _give_back_ids()
        self._keep_files(ASKED)
        return job

    def _settled(self) -> Contents:
        """After the clearing up that a site does every hour."""
        hour_passed.send(None)
        return contents(self.home)

    def _copy(self, source: str, target: str) -> None:
        """Work on a new copy from now on."""
        connection.close()
        with closing(psycopg2.connect(**self.database.address | {"dbname": "template1"})) as aside:
            aside.autocommit = True
            aside.cursor().execute(f"DROP DATABASE IF EXISTS {target}")
            aside.cursor().execute(f"CREATE DATABASE {target} TEMPLATE {source} STRATEGY FILE_COPY")
        connection.settings_dict["NAME"] = target
        for folder in "files", "mail", "scratch":
            shutil.rmtree(self.home / folder, ignore_errors=True)
        shutil.copytree(self.home / f"files-{source}", self.home / "files")
        (self.home / "scratch").mkdir()

    def _keep_files(self, copy: str) -> None:
        shutil.rmtree(self.home / f"files-{copy}", ignore_errors=True)
        shutil.copytree(self.home / "files", self.home / f"files-{copy}")

    def _require(self, holds: object, violation: str) -> None:
        if not holds:
            self.violations.append(violation)
            print(f"  VIOLATION {violation}", flush=True)


def _give_back_ids() -> None:
    """Those that a rollback or a crash has used up, so that the same rows get the same ids in every run."""
    tables = execute(
        "SELECT table_name, column_name FROM information_schema.columns WHERE is_identity = 'YES'"
    )
    execute(
        ";".join(
            f"SELECT setval(pg_get_serial_sequence('{table}', '{key}'), coalesce(max({key}), 0) + 1, false)"
            f" FROM {table}"
            for table, key in tables
        )
    )
