"""Every measure on one core, then the commands. `benchmarks.alignment` sets two of them beside parasail."""

import argparse
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

from benchmarks.harness import seconds
from corpus.notation.melody import Melody
from corpus.notation.sources import Source, find_sources
from groundwork.processes import usable_cores
from similarity.measures import MEASURES, Measure
from similarity.measures.blocks import score_matrix
from similarity.measures.warm_up import warm_up
from testbed.shared_data import shared_data


class Times(NamedTuple):
    clock: float
    processor: float


def all_pairs(measure: Measure, melodies: Sequence[Melody]) -> None:
    """From melodies to the matrix: making the abstractions is part of the time."""
    score_matrix(measure.prepare(melodies), symmetric=measure.symmetric)


def run_command(label: str, *arguments: object) -> Times:
    """Prints and returns what the command takes from start to exit."""
    start, peak, busy = time.perf_counter(), 0, 0.0
    process = psutil.Popen([sys.executable, "-m", "tunekin", *map(str, arguments)], stdout=DEVNULL)
    while process.returncode is None:
        with suppress(psutil.NoSuchProcess, psutil.TimeoutExpired):
            peak, busy = max(peak, process.memory_info().rss), sum(process.cpu_times()[:2])
            process.wait(0.02)
    if process.returncode:
        sys.exit(f"{label} failed.")
    elapsed = time.perf_counter() - start
    print(f"{label}: {elapsed:.2f} s, {busy:.2f} s of processor time, peak {peak / 1e6:.0f} MB")
    return Times(elapsed, busy)


def run_matrix(label: str, path: Path, measure: str, threads: int) -> Times:
    with TemporaryDirectory() as scratch:
        options = "--measure", measure, "--threads", threads, "--out", Path(scratch, "matrix.npy")
        return run_command(f"matrix by {measure}, {label}, --threads {threads}", "matrix", path, *options)


def commands(small: Path, by_size: Sequence[Source]) -> None:
    with TemporaryDirectory() as scratch:
        sample, cores = by_size[::-8], usable_cores()
        # Named so that they are not in the order of their lengths.
        paths = [Path(scratch, f"{str(place)[::-1]}.krn") for place in range(len(sample))]
        for path, source in zip(paths, sample, strict=True):
            path.write_bytes(source.data())
        run_command("compare, two songs", "compare", *sorted(small.iterdir())[:2])
        run_command("compare, two of the longest melodies", "compare", *paths[:2])
        run_matrix("mtc-ann", small, "optiP", 1)
        one, several = (
            run_matrix(f"{len(paths):,} melodies", Path(scratch), "optiP", threads) for threads in (1, cores)
        )
        print(f"{cores} threads are {one.clock / several.clock:.1f} times as fast as one")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--all", metavar="MEASURE", help="instead, time and memory of `matrix` on all of mtc-fs-inst"
    )
    measure = parser.parse_args().all
    warm_up()
    if measure:
        run_matrix("mtc-fs-inst", shared_data("mtc-fs-inst/krn.zip"), measure, usable_cores())
        return
    large = sorted(find_sources([shared_data("mtc-fs-inst/krn.zip")]), key=lambda source: len(source.data()))
    small = [
        melody for source in find_sources([shared_data("mtc-ann/krn")]) if (melody := source.read()[0].melody)
    ]
    print(f"{'measure':10} {'pairs a second, mtc-ann':>24} {'one pair, ms':>14}")
    for one in MEASURES.values():
        rate = len(small) * (len(small) - 1) / 2 / seconds(partial(all_pairs, one, small), 2)
        print(f"{one.name:10} {rate:24,.0f} {1000 * seconds(partial(one, *small[:2])):14.2f}")
    commands(shared_data("mtc-ann/krn"), large)


if __name__ == "__main__":
    main()
