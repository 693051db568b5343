"""`tunekin import` of all of mtc-fs-inst, against music21 merely parsing those files on as many cores.

The import is the whole command, from its start to its exit, into an empty site with `fsync` on.
music21 is timed on an even sample, once it has been imported, unless `--sample 1` asks for every file.
`--times 10` imports ten copies of the collection under new ids.
The exit status is 1 if the import is less than ten times as fast.
"""

import argparse
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import psutil
import psycopg2

from corpus.melodies.preparing import MAX_WORKERS
from groundwork.processes import usable_cores
from groundwork.text import decode_file
from testbed.shared_data import shared_data
from tunekin.database.embedded import EmbeddedDatabase

CORES = min(usable_cores(), MAX_WORKERS)
LEAST_RATIO = 10


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float = 0


def time_import(archive: Path, labels: Path, expected: int) -> Cost:
    """Processor time and memory are those of the command, its workers and PostgreSQL together."""
    with tempfile.TemporaryDirectory() as home:
        environment = {k: v for k, v in os.environ.items() if k != "DATABASE_URL"} | {"TUNEKIN_HOME": home}
        tunekin = [sys.executable, "-m", "tunekin"]
        database = EmbeddedDatabase(Path(home).resolve())
        with database.running():
            subprocess.run([*tunekin, "manage", "migrate", "-v0"], env=environment, check=True)
            server = psutil.Process(int(next(Path(home).rglob("postmaster.pid")).read_text().split()[0]))
            command = [*tunekin, "import", str(archive), "--labels", str(labels)]
            cost = _watch(psutil.Popen(command, env=environment, stderr=subprocess.DEVNULL), server)
            with psycopg2.connect(**database.address) as connection, connection.cursor() as cursor:
                cursor.execute("SELECT count(*) FROM corpus_melodyrecord")
                if (stored := cursor.fetchone()[0]) != expected:
                    raise SystemExit(f"{stored:,} melodies were stored, not {expected:,}.")
    return cost


def _watch(command: psutil.Popen, server: psutil.Process) -> Cost:
    start, peak, cpu = time.perf_counter(), 0, {}
    while True:
        memory = 0
        with suppress(psutil.Error):
            for process in [server, *server.children(), command, *command.children(recursive=True)]:
                cpu[process.pid] = sum(process.cpu_times()[:2])
                memory += process.memory_info().rss
        peak = max(peak, memory)
        with suppress(psutil.TimeoutExpired):
            command.wait(0.2)
            return Cost(time.perf_counter() - start, sum(cpu.values()), peak / 1e6)


def _parse(texts: Sequence[str]) -> Cost:
    from music21 import converter

    warnings.simplefilter("ignore")
    start, cpu = time.perf_counter(), time.process_time()
    for text in texts:
        with suppress(Exception):
            converter.parseData(text, format="humdrum")
    return Cost(time.perf_counter() - start, time.process_time() - cpu)


def time_music21(files: Sequence[bytes], sample: int) -> Cost:
    texts = [decode_file(data).text for data in files[::sample]]
    with ProcessPoolExecutor(CORES, multiprocessing.get_context("spawn")) as pool:
        costs = list(pool.map(_parse, [texts[core::CORES] for core in range(CORES)]))
    scale = len(files) / len(texts)
    return Cost(scale * sum(c.seconds for c in costs) / CORES, scale * sum(c.cpu_seconds for c in costs))


def write_collection(files: dict[str, bytes], labels: Path, times: int, folder: Path) -> tuple[Path, Path]:
    header, *rows = labels.read_text("utf-8").splitlines()
    rows = [row for row in rows if f"{row.partition(',')[0]}.krn" in files]
    with ZipFile(folder / "krn.zip", "w", ZIP_DEFLATED) as archive:
        for copy in range(times):
            for name, data in files.items():
                archive.writestr(f"{copy}-{name}", b"!! Copy %d\n" % copy + data)
    copies = [f"{copy}-{row}" for copy in range(times) for row in rows]
    (folder / "labels.csv").write_text("\n".join([header, *copies]), "utf-8")
    return folder / "krn.zip", folder / "labels.csv"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, default=15, help="music21 parses one file in this many")
    parser.add_argument("--times", type=int, default=1)
    options = parser.parse_args()
    archive, labels = shared_data("mtc-fs-inst/krn.zip"), shared_data("mtc-fs-inst/labels.csv")
    with ZipFile(archive) as zipped:
        files = {Path(name).name: zipped.read(name) for name in zipped.namelist() if name.endswith(".krn")}

    ours, theirs = (
        time_import(archive, labels, len(files)),
        time_music21(list(files.values()), options.sample),
    )
    print(f"{len(files):,} melodies on {CORES} cores")
    print(f"music21 parses  {theirs.seconds:6.1f} s, {theirs.cpu_seconds:6.1f} s of processor time")
    print(f"Tunekin imports {ours.seconds:6.1f} s, {ours.cpu_seconds:6.1f} s of processor time")
    ratios = theirs.seconds / ours.seconds, theirs.cpu_seconds / ours.cpu_seconds
    print(f"ratio {ratios[0]:.1f} (at least {LEAST_RATIO}), by processor time {ratios[1]:.1f}")
    print(f"peak memory {ours.megabytes:.0f} MB (under 1,000)")

    chosen = files if options.times > 1 else dict(list(files.items())[::10])
    size = len(chosen) * options.times
    with tempfile.TemporaryDirectory() as folder:
        other = time_import(*write_collection(chosen, labels, options.times, Path(folder)), size)
    print(f"{size:,} melodies: {other.seconds:.1f} s, {other.cpu_seconds:.1f} s of processor time, ", end="")
    print(f"{other.megabytes:.0f} MB")
    (few, small), (many, large) = sorted([(len(files), ours), (size, other)])
    growth = large.seconds / small.seconds, large.cpu_seconds / small.cpu_seconds
    print(
        f"{many / few:.0f} times the melodies take {growth[0]:.1f} times as long (processor: {growth[1]:.1f})"
    )
    if ratios[0] < LEAST_RATIO:
        raise SystemExit(f"The import is less than {LEAST_RATIO} times as fast as music21.")


if __name__ == "__main__":
    main()
