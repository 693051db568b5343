"""Ask for work to be done."""

import json
from collections.abc import Callable
from hashlib import sha256
from importlib import import_module
from typing import Any, TypeVar

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django_tasks import TaskResultStatus as Status
from django_tasks import task

from groundwork.models import Job

# Each lane has a worker process of its own.
SHORT, LONG, DOWNLOAD = LANES = ("short", "long", "download")

# The moment to queue whatever an upgrade or an interruption has left undone.
worker_started = Signal()
hour_passed = Signal()


Function = TypeVar("Function", bound=Callable[..., Any])
JOBS: dict[str, Callable[..., Any]] = {}
_usual_lanes: dict[str, str] = {}


def background(name: str, lane: str = SHORT) -> Callable[[Function], Function]:
    """Let a function be a job. A job that waits is stored by this name, wherever the function moves."""

    def register(function: Function) -> Function:
        JOBS[name], _usual_lanes[name] = function, lane
        return function

    return register


@task(queue_name=SHORT)
def perform(name: str, arguments: list[Any]) -> Any:
    if name not in JOBS:
        import_module(settings.ROOT_URLCONF)  # whatever a page can ask for
    return JOBS[name](*arguments)


@transaction.atomic
def enqueue(
    function: Callable[..., Any],
    *arguments: Any,
    title: str,
    by: User | None = None,
    key: str = "",
    long: bool = False,
    next_url: str = "",
) -> Job:
    """Have a worker call `function(*arguments)` once the current transaction commits.

    Jobs of one function are equal if their `key`, or else their arguments, are. Equal jobs never run at the
    same time, and one that still waits is returned in place of a new one. A `long` job has a lane of its
    own, so that short ones do not wait for it.
    """
    name, digest = _name(function), _digest(function, key or arguments)
    # The row lock keeps a waiting job from starting before the caller's changes are visible to it.
    waiting = Job.objects.filter(key=digest, task__status=Status.READY).select_related("task")
    if equal := waiting.select_for_update(skip_locked=True).first():
        return equal
    lane = LONG if long else _usual_lanes.get(name, SHORT)
    queued = perform.using(queue_name=lane).enqueue(name, list(arguments))
    return Job.objects.create(
        task_id=queued.id, name=name, key=digest, title=title, started_by=by, next_url=next_url
    )


def latest_job(function: Callable[..., Any], *arguments: Any, key: str = "") -> Job | None:
    return equal_jobs(function, *arguments, key=key).last()


def equal_jobs(function: Callable[..., Any], *arguments: Any, key: str = "") -> QuerySet[Job]:
    return Job.objects.filter(key=_digest(function, key or arguments)).select_related("task")


def is_any_long_job_waiting() -> bool:
    return Job.objects.filter(task__status=Status.READY, task__queue_name=LONG).exists()


def _name(function: Callable[..., Any]) -> str:
    return {known: name for name, known in JOBS.items()}[function]


def _digest(function: Callable[..., Any], key: Any) -> str:
    return sha256(json.dumps([_name(function), key], sort_keys=True).encode()).hexdigest()
