"""Derived data that is cheap for a small study and dear for a large one, for any arguments.

A small value is only kept in memory. A large one is also stored, so that no other process computes it again.
If it is slow to compute, a page waits for a job. A script cannot watch a job, so its request computes it.
"""

import pickle
from base64 import b64decode, b64encode
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from hashlib import sha256
from importlib import import_module
from inspect import getfile
from pathlib import Path
from typing import Any, Generic, TypeVar

from django.contrib.auth.models import User
from django.db.models.functions import Now
from django.dispatch import receiver

from groundwork.derived.memory import Derived, State
from groundwork.derived.values import Waiting
from groundwork.jobs.tasks import JOBS, enqueue, hour_passed, latest_job, worker_started
from groundwork.models import HeavyValue, Job
from groundwork.sql import upsert

Value = TypeVar("Value")

KEPT_FOR = timedelta(days=30)
HEAVY: dict[str, "Heavy[Any]"] = {}
_can_wait: ContextVar[Callable[[], bool]] = ContextVar("can_wait", default=lambda: False)


@contextmanager
def waiting_if(can_wait: Callable[[], bool]) -> Iterator[None]:
    before = _can_wait.set(can_wait)
    try:
        yield
    finally:
        _can_wait.reset(before)


@dataclass(eq=False)
class Heavy(Generic[Value]):
    """Each of these functions is given the computation's arguments. They and its value must pickle."""

    name: str
    compute: Callable[..., Value]
    title: str  # of its job
    state: State  # all that the value depends on, the arguments included. Its `repr` is the key.
    is_large: Callable[..., bool]
    is_slow: Callable[..., bool]  # asked only about a large value that is not stored
    is_outdated: Callable[..., bool] = lambda *_: False  # for arguments that are a snapshot of the site
    refusals: tuple[type[Exception], ...] = ()  # are kept like a value, and raised again for whoever asks
    keep: int = 8  # in memory

    def __post_init__(self) -> None:
        if HEAVY.setdefault(self.name, self) is not self:
            raise ValueError(f"Two kinds of derived data are named {self.name}.")
        JOBS[self.name] = self._run
        # Read now, since an upgrade may replace the files under a running process.
        self._code = [_source_digest(name.partition(".")[0]) for name in (__name__, self.compute.__module__)]
        self._in_memory = Derived(self._find, self.state, self.keep)

    def __call__(self, *arguments: Hashable) -> Value:
        """Raises `Waiting` only for a page, and only if the value is slow."""
        return self._in_memory(*arguments)

    def start(self, *arguments: Hashable) -> Job:
        return self._start(self._key(arguments), b64encode(pickle.dumps(arguments)).decode())

    def start_again(self, failed: Job, *, by: User) -> None:
        key, arguments = failed.arguments
        self._start(key, arguments, by)

    def _find(self, *arguments: Hashable) -> Value:
        if not self.is_large(*arguments):
            return self.compute(*arguments)
        key = self._key(arguments)
        if row := HeavyValue.objects.filter(pk=key).first():
            found = pickle.loads(row.value)
        elif _can_wait.get()() and self.is_slow(*arguments):
            job = latest_job(self._run, key=key)
            if not job or job.succeeded:
                job = self.start(*arguments)
            raise Waiting(job, "groundwork/derived/frame.html", {})
        else:
            found = self._make(key, arguments)
        if isinstance(found, self.refusals):
            raise found
        return found

    def _start(self, key: str, arguments: str, by: User | None = None) -> Job:
        return enqueue(self._run, key, arguments, key=key, title=self.title, by=by)

    def _run(self, key: str, arguments: str) -> None:
        given = pickle.loads(b64decode(arguments))
        if self._still_holds(key, given) and not HeavyValue.objects.filter(pk=key).exists():
            self._make(key, given)

    def _make(self, key: str, arguments: tuple[Hashable, ...]) -> Any:
        try:
            found: Any = self.compute(*arguments)
        except self.refusals as refusal:
            found = refusal
        if self._still_holds(key, arguments):
            upsert([HeavyValue(key=key, value=pickle.dumps(found, pickle.HIGHEST_PROTOCOL))], "value")
        return found

    def _still_holds(self, key: str, arguments: tuple[Hashable, ...]) -> bool:
        """If not, the value may mix two states, or hold answers that have been deleted since."""
        return key == self._key(arguments) and not self.is_outdated(*arguments)

    def _key(self, arguments: tuple[Hashable, ...]) -> str:
        return sha256(repr((self.name, self._code, self.state(*arguments))).encode()).hexdigest()


def heavy(name: str, **declared: Any) -> Callable[[Callable[..., Value]], Heavy[Value]]:
    """Declare a function's values as derived data. The keywords are the fields of `Heavy`."""
    return lambda compute: Heavy(name, compute, **declared)


@cache
def _source_digest(package: str) -> str:
    """It stands in for a version: a value is read only by the very code that pickled it."""
    files = sorted(map(str, Path(getfile(import_module(package))).parent.rglob("[!.]*.py")))
    return sha256(b"".join(Path(file).read_bytes() for file in files)).hexdigest()


@receiver([worker_started, hour_passed])
def prune(**signal: Any) -> None:
    HeavyValue.objects.filter(made_at__lt=Now() - KEPT_FOR).delete()
