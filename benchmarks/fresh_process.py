"""The first request of each kind to a web process that has just been started by `tunekin serve`.

The site is the usual one of `benchmarks.site`, which is best run first, so that no page waits for a job.
Nothing is engraved. Times are the processor's, of the server and PostgreSQL together, and are set against
`/api/`, which does next to nothing. The exit status is 1 if a request or the memory is over its limit.
"""

import argparse
import os
import re
import tempfile
import time
from collections import defaultdict
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

import psutil
from django.utils.encoding import iri_to_uri

from testbed.sites import Running, Site
from tunekin.database.site import open_site

LIMIT, MOST_MB = 50, 300


class Clock:
    """The processor time of a server's processes and of the database's backends, on Linux."""

    def __init__(self, server: Running) -> None:
        self.pids = [child.pid for child in server.children()]
        self.seconds: dict[int, float] = defaultdict(float)

    def __call__(self) -> float:
        from django.db import connection

        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT pid FROM pg_stat_activity "
                "WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()"
            )
            backends = [pid for (pid,) in cursor]
        for pid in *self.pids, *backends:
            with suppress(OSError):
                self.seconds[pid] = time.clock_gettime(~pid << 3 | 2)
        return sum(self.seconds.values())

    def wait_for_rest(self) -> None:
        before = 0.0
        while (now := self()) - before > 0.03:
            before = now
            time.sleep(2)


def measure(home: Path, only: str) -> None:
    from django.contrib.auth.models import User

    from benchmarks.site import building, requests, visits

    building.build_site(1)
    things = building.things()
    visitor = requests.Visitor(User.objects.get(pk=things["visitor"]), time.process_time)
    wanted = [visit for visit in visits.reads(things) if re.search(only, visit.address)]
    requests.forget()
    with Site(home).started("serve", "--port", "0", "--processes", "1", "--no-worker") as server:
        clock = Clock(server)
        started = clock()
        clock.wait_for_rest()
        web = max(server.children(), key=lambda child: child.memory_info().rss)
        print(f"Once it answers, it takes {clock() - started:.1f} s to get ready, in {_megabytes(web)} MB.")

        http = HTTPConnection(server.url.removeprefix("http://"))

        def seconds(visit: visits.Visit) -> float:
            accepted = "*/*" if visit.address.startswith("/api/") else "text/html"
            headers = {"Cookie": visitor._environ(visit)["HTTP_COOKIE"], "Accept": accepted}
            start = clock()
            http.request("GET", iri_to_uri(visit.address), headers=headers)
            response = http.getresponse()
            response.read()
            if response.status >= 400 and response.status != 503:
                raise SystemExit(f"{visit.address} answered {response.status}.")
            return 0 if response.getheader("Content-Disposition") else clock() - start

        times, growth = [], []
        with closing(http):
            for visit in wanted:
                before = _megabytes(web)
                times.append((seconds(visit), seconds(visit), visit.address))
                growth.append((_megabytes(web) - before, visit.address))
            nothing = median(seconds(visits.Visit("", "/api/")) for _ in range(50))
        print(f"{'first ms':>9}{'ratio':>7}{'second ms':>11}  the slowest requests, files aside")
        for first, second, address in sorted(times, reverse=True)[:20]:
            print(f"{1000 * first:9.0f}{first / nothing:7.0f}{1000 * second:11.0f}  {address}")
        for added, address in sorted(growth, reverse=True)[:12]:
            print(f"{added:6} MB added by {address}")
        over, megabytes = sum(first > LIMIT * nothing for first, _, _ in times), _megabytes(web)
        print(f"{over} of {len(times)} take more than {LIMIT} times {1000 * nothing:.1f} ms.")
        shared = round(web.memory_info().shared / 1e6)
        print(f"It then has {megabytes} MB (at most {MOST_MB}), of which {shared} are shared libraries.")
    raise SystemExit(over > 0 or megabytes > MOST_MB)


def _megabytes(process: psutil.Process) -> int:
    return round(process.memory_info().rss / 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir(), "tunekin-timing"))
    parser.add_argument("--only", default="", help="a regular expression for the addresses to time")
    options = parser.parse_args()
    os.environ.update(TUNEKIN_HOME=str(options.folder / "usual"), DATABASE_URL="")
    with open_site():
        measure(options.folder / "usual", options.only)


if __name__ == "__main__":
    main()
