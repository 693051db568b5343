"""The search index on a real site: its build, one query through the API beside parasail, and its memory.

`--melodies 15493` is all of mtc-fs-inst. Past that, melodies are real ones with about one note in seven
moved by a step. Peak memory is this process's, which imports, builds the index and serves the queries.
"""

import argparse
import random
import re
import statistics
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from pathlib import Path

import psutil

from benchmarks.harness import scratch_site
from corpus.notation.sources import Source, find_sources
from testbed.shared_data import shared_data

_NOTE = re.compile(rb"(?m)^([{(]*\d+\.*)([c-g]+|[C-G]+)(?=[^\]_\n]*$)")


def varied(data: bytes, seed: int) -> BytesIO:
    chance = random.Random(seed)

    def move(note: re.Match[bytes]) -> bytes:
        step = chance.choice((-1, 1)) if chance.random() < 0.2 else 0
        return note[1] + bytes(letter + step * (chr(letter + step) not in "hH") for letter in note[2])

    return BytesIO(_NOTE.sub(move, data))


def sources(count: int) -> Iterator[Source]:
    real = [(Path(s.name).name, s.data()) for s in find_sources([shared_data("mtc-fs-inst/krn.zip")])]
    random.Random(0).shuffle(real)
    for number in range(count):
        copy, (name, data) = number // len(real), real[number % len(real)]
        yield Source(f"{copy}-{name}", partial(varied, data, number) if copy else partial(BytesIO, data))


def timed(name: str, work: Callable[[], object]) -> None:
    peak, done, process = 0, threading.Event(), psutil.Process()

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.05):
            peak = max(peak, process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    start, cpu = time.perf_counter(), time.process_time()
    work()
    done.set()
    seconds, cpu, peak = (
        time.perf_counter() - start,
        time.process_time() - cpu,
        max(peak, process.memory_info().rss),
    )
    print(f"{name}: {seconds:.1f} s, {cpu:.1f} s of processor time, peak {peak / 1e6:,.0f} MB", flush=True)


def median_ms(work: Callable, items: list) -> float:
    work(items[0])
    times = []
    for item in items:
        start = time.perf_counter()
        work(item)
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def measure(count: int) -> None:
    from django.test import Client

    from benchmarks.alignment import as_letters, parasail_seconds
    from corpus.importing.melodies import import_melodies
    from corpus.melodies.records import unarchived
    from corpus.models import MelodyVersion
    from corpus.notation.storage import decode
    from groundwork.roles import RESEARCHER
    from similarity.measures.warm_up import warm_up
    from similarity.search.index import search_index
    from tunekin.accounts.people import add_person

    *files, last = sources(count + 1)
    warm_up()
    timed(f"import of {count:,}", lambda: import_melodies(files))
    timed("index", search_index.refresh)
    records = list(unarchived().select_related("current").order_by("current_id")[:9])
    client = Client(headers={"host": "localhost"})
    client.force_login(add_person("Researcher", [RESEARCHER], by=None))

    def ask(melody_id: str) -> None:
        response = client.get("/api/search/relatives/", {"melody": melody_id})
        if response.status_code != 200:
            raise SystemExit(f"The API answered {response.status_code}.")

    ours = median_ms(ask, [record.pk for record in records])
    music = MelodyVersion.objects.order_by("pk").values_list("music", flat=True)[:15_493]
    targets = [as_letters(decode(data).notes.midi) for data in music.iterator()]
    queries = [as_letters(record.current.melody.notes.midi) for record in records]
    theirs = 1000 * statistics.median(parasail_seconds([query], targets) for query in queries)
    theirs *= 15_493 / len(targets)
    print(f"family through the API {ours:.1f} ms, parasail with 15,493 {theirs:.1f} ms", end="")
    print(f": ratio {ours / theirs:.2f} (at most 1)")
    import_melodies([last])
    print(f"family while the index is behind {median_ms(ask, [record.pk for record in records]):.0f} ms")
    timed("adding one melody to the index", search_index.refresh)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--melodies", type=int, default=4000)
    count = parser.parse_args().melodies
    with scratch_site():
        measure(count)


if __name__ == "__main__":
    main()
