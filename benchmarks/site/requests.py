"""Timing one request, in this process: through the site's WSGI application, on a persistent connection."""

import re
import threading
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from statistics import median
from typing import Any, NamedTuple

import psutil
from django.contrib.auth.models import User
from django.core.files import File
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, connection
from django.test import Client, RequestFactory

from benchmarks.site.blanks import visits_for_blanks
from benchmarks.site.visits import Visit
from corpus.models import Engraving
from groundwork.derived.memory import forget_all
from groundwork.roles import RESEARCHER
from testbed.access import TABLE
from testbed.access.exchange import NOT_RATING
from testbed.access.visiting import undone
from tunekin.accounts.people import add_person

NOTHING = Visit("", "/nothing/")
ONLOOKER = "Simulated researcher"
FEWEST_REPEATS, MOST_REPEATS, SECONDS_OF_REPEATS = 5, 25, 0.15
TRACED_SECONDS = 0.2  # tracing what a request allocates takes five times as long
KEPT_BYTES = 5_000_000
_CSRF = "a" * 32


class Answer(NamedTuple):
    status: int
    is_file: bool
    start: bytes
    size: int
    seconds: float
    queries: int
    wrote: bool
    location: str


class Timing(NamedTuple):
    answer: Answer
    cold: float
    repeated: float
    nothing: float
    peak_bytes: int


def processor_clock() -> Callable[[], float]:
    """The processor time of this process and its PostgreSQL backend, for a busy Linux machine."""
    backend = ~connection.connection.get_backend_pid() << 3 | 2
    return lambda: time.process_time() + time.clock_gettime(backend)


def _signed_in(person: User) -> RequestFactory:
    client = Client()
    client.force_login(person)
    cookies = f"sessionid={client.cookies['sessionid'].value}; csrftoken={_CSRF}"
    return RequestFactory(headers={"host": "localhost", "cookie": cookies, "x-csrftoken": _CSRF})


class Visitor:
    """`person` has every role. A researcher asks for what is hidden from the raters of an open round."""

    def __init__(self, person: User, clock: Callable[[], float]) -> None:
        researcher = User.objects.filter(username=ONLOOKER).first() or add_person(
            ONLOOKER, [RESEARCHER], by=None
        )
        self.factory, self.onlooker = _signed_in(person), _signed_in(researcher)
        self.application, self.clock = WSGIHandler(), clock

    def time(self, visit: Visit, *, undo: bool = False, fresh: Callable[[], Visit] | None = None) -> Timing:
        """Each repeat is followed by requests that do nothing, so that both meet the same load."""

        def send() -> Answer:
            with _undone() if undo else nullcontext():
                return self.send(fresh() if fresh else visit)

        forget()
        with _growth() as grown:
            cold = send()
        peak = max(grown)
        if cold.seconds < TRACED_SECONDS:
            forget()
            tracemalloc.start()
            send()
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        # A first request counts with the slowest of those that draw its blank staves.
        first = max([cold.seconds, *(self.send(one).seconds for one in visits_for_blanks(visit, cold.start))])
        repeats, idle = [], []
        while len(repeats) < FEWEST_REPEATS or (
            len(repeats) < MOST_REPEATS and sum(one.seconds for one in repeats) < SECONDS_OF_REPEATS
        ):
            repeats.append(cold if cold.is_file and cold.seconds > TRACED_SECONDS else send())
            idle += [self.send(NOTHING).seconds for _ in range(3)]
        return Timing(repeats[-1], first, median(one.seconds for one in repeats), median(idle), peak)

    def send(self, visit: Visit) -> Answer:
        environ, statements = self._environ(visit), []

        def note(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
            statements.append(sql)
            return execute(sql, *rest)

        kept, size = [], 0
        with connection.execute_wrapper(note):
            start = self.clock()
            response = self.application(environ, lambda *_: None)
            for part in response:
                size += len(part)
                if not kept or size < KEPT_BYTES:
                    kept.append(part)
            response.close()
            seconds = self.clock() - start
        wrote = any(re.match("INSERT|UPDATE|DELETE", sql) for sql in statements)
        is_file = response.has_header("Content-Disposition")
        return Answer(
            response.status_code,
            is_file,
            b"".join(kept),
            size,
            seconds,
            len(statements),
            wrote,
            response.get("Location", ""),
        )

    def _environ(self, visit: Visit) -> dict[str, Any]:
        files = [value for value in visit.body.values() if isinstance(value, File)]
        for file in files:
            file.seek(0)
        hidden = visit.name in TABLE and TABLE[visit.name].read == NOT_RATING
        send = getattr(self.onlooker if hidden else self.factory, visit.method.lower())
        if visit.method != "GET" and visit.address.startswith("/api/") and not files:
            return send(visit.address, visit.body, "application/json").environ
        accepted = "*/*" if visit.address.startswith("/api/") else "text/html"
        return send(visit.address, visit.body or None, headers={"accept": accepted}).environ


def forget() -> None:
    """Drop what is kept of the site's data: engravings, and the ratings, tables and counts in memory."""
    Engraving.objects.all().delete()
    forget_all()


@contextmanager
def _growth() -> Iterator[list[int]]:
    """Samples of how far the process has grown."""
    process, done, samples = psutil.Process(), threading.Event(), [0]
    start = process.memory_info().rss

    def watch() -> None:
        while not done.wait(0.05):
            samples.append(process.memory_info().rss - start)

    threading.Thread(target=watch, daemon=True).start()
    yield samples
    done.set()


@contextmanager
def _undone() -> Iterator[None]:
    """Django would take a connection that is in a transaction between requests for a broken one."""
    for signal in request_started, request_finished:
        signal.disconnect(close_old_connections)
    try:
        with undone():
            yield
    finally:
        for signal in request_started, request_finished:
            signal.connect(close_old_connections)
