"""Time every page, API route, export and command, against a signed-in request that does nothing.

The site is built on the first run and kept. "Cold" is a request that finds nothing engraved and nothing kept
in memory, in a process that has loaded its code; "again" is the median of its repeats. Peak memory is what
the cold request allocates or, past 0.2 s, how far the process grows. The exit status is 1 if a request is
over its limit, cold or repeated. Writes and downloads have the limit of a cold request. Exempt are only the
writes that hash a password, which is slow by design, and what the API has a script wait for: a file, the
opening of a round, and a change of its raters.
"""

import argparse
import gc
import logging
import os
import tempfile
import time
from pathlib import Path
from statistics import median

from tunekin.database.site import open_site

SIZES = {"usual": (1, 25), "large": (10, 50)}  # times the usual data, and the limit for a page


def measure(options: argparse.Namespace) -> None:
    from django.conf import settings
    from django.contrib.auth.models import User

    from annotations.models import Rating
    from benchmarks.site import building, commands, requests, walk
    from corpus.models import MelodyRecord, Norm
    from similarity.measures.warm_up import warm_up

    times, limit = SIZES[options.size]
    building.build_site(times)
    warm_up()
    counts = (rows.count() for rows in (MelodyRecord.objects, Norm.objects, Rating.objects.disclosed()))
    print("{:,} melodies, {:,} norms, {:,} simulated ratings in closed rounds".format(*counts))
    print("Requests by", "processor time, PostgreSQL's included" if options.processor_time else "the clock")

    logging.getLogger("axes").setLevel(logging.ERROR)  # the timed sign-in has a wrong password
    settings.ROOT_URLCONF = "benchmarks.site.urls"
    things = building.things()
    gc.collect()
    gc.freeze()  # as a web process does once it is ready
    clock = requests.processor_clock() if options.processor_time else time.perf_counter
    visitor = requests.Visitor(User.objects.get(pk=things["visitor"]), clock)
    walked = walk.Walk(visitor, things, limit, options.only)
    walked.run()
    commands.time_commands(options.only)

    if timings := [timing for _, timing in walked.timed]:
        print(f"\nA request that does nothing takes {1000 * median(t.nothing for t in timings):.2f} ms.")
        print(f"The {len(timings)} requests with a limit pass it {len(walked.over)} times.")
    if walked.over:
        raise SystemExit("\n".join(walked.over))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", choices=SIZES, default="usual")
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir(), "tunekin-timing"))
    parser.add_argument("--only", default="", help="a regular expression for the lines to time")
    parser.add_argument("--processor-time", action="store_true", help="for a Linux machine that is busy")
    options = parser.parse_args()
    os.environ.update(TUNEKIN_HOME=str(options.folder / options.size), DATABASE_URL="")
    with open_site():
        measure(options)


if __name__ == "__main__":
    main()
