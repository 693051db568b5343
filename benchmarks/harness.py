"""What the benchmarks share: a stopwatch, and a site that is thrown away."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory


def seconds(
    work: Callable[[], object], repeats: int = 3, clock: Callable[[], float] = time.process_time
) -> float:
    """The shortest of several runs, by default in processor time."""
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


@contextmanager
def scratch_site() -> Iterator[None]:
    """Import models inside the block."""
    from tunekin.database.site import open_site

    with TemporaryDirectory() as home:
        os.environ.update(TUNEKIN_HOME=home, DATABASE_URL="")
        with open_site():
            yield
