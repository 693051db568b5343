"""Run the site until told to stop. Call these inside `open_site()`."""

import os
import signal
import socket
import threading
import time
from collections.abc import Callable
from http.client import HTTPConnection, HTTPException

import click
from django.conf import settings
from django.db import Error, connection

from groundwork.jobs.tasks import LANES
from groundwork.sql import execute
from tunekin.database.embedded import EmbeddedDatabase
from tunekin.database.errors import DatabaseProblem
from tunekin.database.site import embedded_database
from tunekin.server.children import Child, stop
from tunekin.server.programs import run_web, run_worker

EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def serve_site(
    host: str, port: int, *, on_ready: Callable[[str], object], processes: int = 1, workers: bool = True
) -> None:
    """Serve pages and run jobs. `on_ready` gets the site's URL once it answers. Port 0 is any free port."""
    address, port = _free_address(host, port)
    local = EVERYWHERE.get(address, address)
    name = local if address in EVERYWHERE else host
    name = f"[{name}]" if ":" in name else name
    if not settings.SITE_URL:
        os.environ.setdefault("TUNEKIN_ALLOWED_HOSTS", "*" if address in EVERYWHERE else name)
    # Otherwise each thread on Linux keeps the memory of its own largest request.
    os.environ.setdefault("MALLOC_ARENA_MAX", "1")
    children = [Child("web server", run_web, address, port, processes)]

    def announce() -> bool:
        if not children[0].process.is_alive():
            raise click.ClickException("The web server did not start. The messages above say why.")
        if not _answers(local, port):
            return False
        on_ready(settings.SITE_URL or f"http://{name}:{port}")
        # Only now, so that they do not compete with the first page for the processor.
        children.extend(_workers() if workers else [])
        return True

    _supervise(children, announce)


def run_workers() -> None:
    _supervise(_workers(), lambda: True)


def _workers() -> list[Child]:
    return [Child(f"worker for {lane} jobs", run_worker, lane) for lane in LANES]


def _supervise(children: list[Child], announce: Callable[[], bool]) -> None:
    stopping = threading.Event()
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        # `nohup` asks for SIGHUP to stay ignored.
        if hasattr(signal, name) and (name != "SIGHUP" or signal.getsignal(signal.SIGHUP) != signal.SIG_IGN):
            signal.signal(getattr(signal, name), lambda *_: stopping.set())
    embedded, ready = embedded_database(), False
    try:
        while not stopping.is_set():
            if embedded and not embedded.is_running():
                _start_again(embedded, stopping)
            ready = ready or announce()
            for child in children if ready else []:
                child.revive()
            _stay_connected()
            time.sleep(0.25 if ready else 0.05)
    finally:
        stop(children)


def _start_again(embedded: EmbeddedDatabase, stopping: threading.Event) -> None:
    """The pages stay up meanwhile, so that raters' browsers keep their answers and send them later."""
    click.echo("PostgreSQL stopped. Starting it again.", err=True)
    try:
        embedded.start()
    except (DatabaseProblem, OSError) as problem:
        click.echo(problem, err=True)
        stopping.wait(5)


def _stay_connected() -> None:
    """That is how `restore` sees that the site is running, even while nobody visits it."""
    try:
        execute("SELECT 1")
    except Error:
        connection.close()


def _free_address(host: str, port: int) -> tuple[str, int]:
    """granian would silently share a port with another server that allows it, such as a second Tunekin."""
    # The children of a killed server take a moment to notice, and to give up its port.
    deadline = time.monotonic() + 2
    while True:
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            with socket.create_server((host, port), family=family) as probe:
                return probe.getsockname()[:2]
        except OSError as error:
            if time.monotonic() > deadline:
                raise click.ClickException(
                    f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another with --port."
                ) from error
            time.sleep(0.1)


def _answers(address: str, port: int) -> bool:
    request = HTTPConnection(address, port, timeout=5)
    try:
        request.request("GET", "/health/", headers={"Host": "localhost"})
        return request.getresponse().status in (200, 503)
    except (OSError, HTTPException):
        return False
    finally:
        request.close()
