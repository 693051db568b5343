import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import psycopg2
import pytest
from django.db import DatabaseError, InterfaceError, connection, transaction
from playwright.sync_api import expect

from groundwork.errors import CutOff, Refused
from groundwork.files.downloads import make_download
from groundwork.jobs import background, enqueue, finish, latest_job, report_progress, worker
from groundwork.jobs.tasks import DOWNLOAD, LONG, SHORT
from groundwork.models import Job
from groundwork.roles import CURATOR, RATER
from tests.factories import make_person

calls = []
started, proceed = threading.Event(), threading.Event()


class Killed(BaseException):
    """Leaves a job as the death of its worker does."""


@pytest.fixture(autouse=True)
def _fresh():
    calls.clear()
    started.clear()
    proceed.clear()


@background("add")
def add(a, b):
    calls.append((a, b))
    return a + b


@background("refuse")
def refuse():
    raise Refused("The zip is empty.")


@background("crash")
def crash():
    raise KeyError("a private rating")


@background("die")
def die(times, advance):
    calls.append(None)
    report_progress(len(calls) if advance else 1, 100)
    if len(calls) <= times:
        raise Killed


@background("die_at_its_commit")
def die_at_its_commit(committed):
    calls.append(None)
    with transaction.atomic():
        finish(len(calls))
        if len(calls) == 1 and not committed:
            raise Killed
    if len(calls) == 1:
        raise Killed


@background("lose_a_process")
def lose_a_process():
    calls.append(None)
    if len(calls) == 1:
        raise CutOff("A process was ended.")


@background("wait_silently")
def wait_silently():
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_backend_pid()")
        calls.append(cursor.fetchone()[0])
    if len(calls) == 1:
        started.set()
        assert proceed.wait(30)


@background("interrupt")
def interrupt():
    raise SystemExit


@background("lose_connection_in_mid_query")
def lose_connection_in_mid_query():
    calls.append(None)
    if len(calls) == 1:
        with connection.wrap_database_errors:
            raise psycopg2.DatabaseError("server closed the connection unexpectedly")


@background("lose_connection")
def lose_connection():
    calls.append(None)
    if len(calls) == 1:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_terminate_backend(pg_backend_pid())")


@background("halt_halfway")
@transaction.atomic
def halt_halfway():
    report_progress(1500, 3000, "Reading")
    started.set()
    assert proceed.wait(30)


def other_worker(*lanes):
    try:
        return worker.run_jobs(*lanes)
    finally:
        connection.close()


def run_through_deaths():
    for _ in range(20):
        try:
            return worker.run_jobs()
        except Killed:
            continue
    pytest.fail("The job was retried without end")


def test_an_equal_waiting_job_is_reused_but_a_finished_one_is_not(run_jobs):
    first = enqueue(add, 1, 2, title="Add")
    assert enqueue(add, 1, 2, title="Add") == first
    enqueue(add, 2, 2, title="Add")
    assert [job.result for job in run_jobs()] == [3, 4]
    again = enqueue(add, 1, 2, title="Add")
    assert first != again == latest_job(add, 1, 2)


def test_a_failure_is_explained_without_quoting_data_and_spoils_no_other_job(db):
    for function, arguments in [(refuse, ()), (crash, ()), (add, (1, 1))]:
        enqueue(function, *arguments, title="Job")
    refused, crashed, added = worker.run_jobs()
    assert refused.error == "The zip is empty."
    assert "KeyError" in crashed.error
    assert "private" not in crashed.error
    assert added.result == 2


@pytest.mark.parametrize(
    ("deaths", "advance", "succeeds"), [(2, False, True), (99, False, False), (15, True, True)]
)
def test_an_abandoned_job_is_retried_while_it_gets_further(
    transactional_db, monkeypatch, deaths, advance, succeeds
):
    monkeypatch.setattr(worker, "FIRST_PAUSE", timedelta(0))
    enqueue(die, deaths, advance, title="Import")
    [job] = run_through_deaths()
    assert job.succeeded == succeeds
    assert len(calls) == (deaths + 1 if succeeds else worker.MOST_ATTEMPTS)


def test_a_job_outlasts_a_spell_of_crashes_by_pausing(transactional_db, monkeypatch):
    enqueue(die, worker.PROMPT_ATTEMPTS, False, title="Import")
    assert run_through_deaths() == []
    assert len(calls) == worker.PROMPT_ATTEMPTS
    monkeypatch.setattr(worker, "FIRST_PAUSE", timedelta(0))
    assert worker.run_jobs()[0].succeeded


@pytest.mark.parametrize(("committed", "result"), [(True, 1), (False, 2)])
def test_a_job_that_finishes_with_its_work_runs_again_only_if_that_was_lost(db, committed, result):
    enqueue(die_at_its_commit, committed, title="Opening")
    run_through_deaths()
    job = latest_job(die_at_its_commit, committed)
    assert (job.succeeded, job.result, len(calls)) == (True, result, result)


def test_a_download_holds_up_no_other_job(db):
    download = enqueue(make_download, "/nowhere/", 0, title="Making a download")
    enqueue(add, 1, 2, title="Add")
    enqueue(add, 2, 2, title="Add", long=True)
    assert [job.result for job in worker.run_jobs([SHORT, LONG])] == [3, 4]
    assert worker.run_jobs([DOWNLOAD]) == [download]


def test_a_job_that_loses_one_of_its_processes_starts_again(db):
    enqueue(lose_a_process, title="Import")
    assert [job.succeeded for job in worker.run_jobs()] == [True]


def test_a_job_stays_with_its_worker_for_as_long_as_that_can_write(transactional_db):
    enqueue(wait_silently, title="Index")
    with ThreadPoolExecutor(1) as pool:
        pool.submit(other_worker)
        assert started.wait(30)
        with connection.cursor() as cursor:
            cursor.execute(
                """SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
                   WHERE datname = current_database() AND pid NOT IN (pg_backend_pid(), %s)
                   AND application_name = 'tunekin'""",
                calls,
            )
        taken = worker.run_jobs()
        proceed.set()
    assert (taken, len(calls)) == ([], 1)


def test_an_orderly_stop_costs_no_attempt(transactional_db):
    enqueue(interrupt, title="Import")
    with pytest.raises(SystemExit):
        worker.run_jobs()
    assert Job.objects.unfinished().get().attempts == 0


@pytest.mark.parametrize("function", [lose_connection, lose_connection_in_mid_query])
def test_losing_the_database_does_not_fail_the_job(transactional_db, function):
    enqueue(function, title="Import")
    with pytest.raises((DatabaseError, InterfaceError)):
        worker.run_jobs()
    connection.close()
    assert worker.run_jobs()[0].succeeded


def test_several_workers_run_each_job_once(transactional_db):
    for n in range(12):
        enqueue(add, n, 0, title="Add")
    with ThreadPoolExecutor(3) as pool:
        for future in [pool.submit(other_worker) for _ in range(3)]:
            future.result()
    assert sorted(calls) == [(n, 0) for n in range(12)]


def test_a_live_job_is_left_alone_and_holds_up_only_its_equals(transactional_db):
    enqueue(halt_halfway, title="Index", long=True)
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(other_worker, ["long"])
        assert started.wait(30)
        enqueue(halt_halfway, title="Index", long=True)
        enqueue(add, 1, 2, title="Add")
        taken = worker.run_jobs()
        proceed.set()
    assert [job.title for job in taken] == ["Add"]
    assert [job.succeeded for job in running.result()] == [True, True]


def test_the_page_follows_a_job_and_then_moves_on(page, sign_in):
    job = enqueue(halt_halfway, title="Import", next_url="/jobs/")
    sign_in(page, make_person("Curator 1", CURATOR))
    page.goto(job.get_absolute_url())
    expect(page.get_by_text("Waiting for its turn")).to_be_visible()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(other_worker)
        expect(page.get_by_text("1,500 of 3,000")).to_be_visible()
        proceed.set()
    page.wait_for_url("**/jobs/")
    expect(page.get_by_text("Finished.")).to_be_visible()


def test_raters_see_no_jobs(client, db):
    job = enqueue(add, 1, 2, title="Add")
    client.force_login(make_person("Rater 1", RATER))
    assert client.get(job.get_absolute_url()).status_code == 403
