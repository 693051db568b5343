"""What the child processes run."""

import atexit
import os
from importlib import import_module
from typing import Any

from tunekin.server.children import end_group_with_parent
from tunekin.server.chunked import with_chunked_bodies

# Each thread keeps a database connection. More threads would only wait for Python's interpreter lock.
THREADS = 4


def run_web(host: str, port: int, processes: int) -> None:
    from granian import Granian
    from granian.constants import Interfaces
    from granian.log import LogLevels

    Granian(
        "tunekin.wsgi",
        address=host,
        port=port,
        interface=Interfaces.ASGINL,
        workers=processes,
        respawn_failed_workers=True,
        respawn_interval=0.5,
        workers_kill_timeout=5,
        websockets=False,
        log_level=LogLevels.error,
    ).serve(target_loader=_load_application, wrap_loader=False)


def _load_application() -> Any:
    end_group_with_parent()
    from tunekin.wsgi import application

    # Imports every view, before a second thread starts importing too.
    import_module("tunekin.urls")
    from tunekin.server.gateway import gateway
    from tunekin.server.getting_ready import get_ready_in_background

    get_ready_in_background()
    # granian's threads can still call into Python while it shuts down, which then hangs or aborts.
    atexit.register(os._exit, 0)
    return gateway(with_chunked_bodies(application), THREADS)


def run_worker(lane: str) -> None:
    # Raters come first.
    if hasattr(os, "nice"):
        os.nice(5)
    from tunekin.database.site import load_django

    load_django()
    from groundwork.jobs import worker

    worker.work(lane)
