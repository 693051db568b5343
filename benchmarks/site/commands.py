"""Timing each command as a process of its own, on the site's collection and ratings."""

import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import click
import psutil

from annotations.exchange.exporting import ratings_table
from groundwork.tables.table import Table
from groundwork.tables.writing import to_csv
from testbed.shared_data import shared_data
from tunekin.cli import main

# These run until they are stopped, or are only a way to another program.
UNTIMED = {"serve", "worker", "demo", "test"}


def time_commands(only: str) -> None:
    """Those that read melody files get the 360 of mtc-ann. `benchmarks.importing` times a large import."""
    melodies, labels = shared_data("mtc-ann/krn"), shared_data("mtc-ann/MTC-ANN-tune-family-labels.csv")
    first, second = sorted(melodies.iterdir())[:2]
    print(f"\nCommands (not {', '.join(sorted(UNTIMED))})\n{'seconds':>9}{'peak MB':>9}  command")
    with TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o711)
        ratings, backup, other_site = folder / "ratings.csv", folder / "backup", folder / "site"
        ratings.write_bytes(to_csv(ratings_table()))
        table, renamed = ratings_table(), folder / "other-rounds.csv"
        renamed.write_bytes(to_csv(Table(table.columns, ((f"Copy of {r[0]}", *r[1:]) for r in table.rows))))
        pairs, names = folder / "pairs.csv", sorted(path.stem for path in melodies.iterdir())
        simulated = [(a, b, "Simulated rater", n % 3) for n, (a, b) in enumerate(pairwise(names))]
        pairs.write_bytes(to_csv(Table(("reference", "variant", "rater", "value"), simulated)))
        here: list[list[str | Path]] = [
            ["--help"],
            ["notes", first],
            ["notes", melodies],
            ["agreement", ratings, "--pool"],
            ["agreement", ratings, "--pool", "--table", "coefficients"],
            ["features", melodies],
            ["discriminate", melodies, "--labels", labels],
            ["compare", first, second],
            ["correlate", pairs, melodies, "--scale", "0..2"],
            ["matrix", melodies, "--measure", "optiP", "--out", folder / "matrix.npy"],
            ["evaluate", melodies, "--labels", labels, "--measure", "family"],
            ["discover", melodies],
            ["align", melodies, "--labels", labels],
            ["motifs", melodies, "--labels", labels],
            ["manage", "check"],
            ["backup", backup],
        ]
        on_a_copy: list[list[str | Path]] = [
            ["restore", backup],
            ["import", melodies],
            ["import-ratings", renamed],
            ["import-motifs", shared_data("mtc-ann/MTC-ANN-motifs.csv")],
        ]
        timed = {arguments[0] for arguments in here + on_a_copy}
        if missing := set(main.list_commands(click.Context(main))) - timed - UNTIMED:
            raise SystemExit(f"Not timed: {', '.join(missing)}. Add them to benchmarks/site/commands.py.")
        for arguments in here + on_a_copy:
            label = " ".join(["tunekin", *(Path(argument).name for argument in arguments)])
            if re.search(only, label):
                seconds, peak = _run(arguments, other_site if arguments in on_a_copy else None)
                print(f"{seconds:9.2f}{peak / 1e6:9.0f}  {label}", flush=True)


def _run(arguments: list[str | Path], home: Path | None) -> tuple[float, int]:
    environment = os.environ | ({"TUNEKIN_HOME": str(home)} if home else {})
    start, peak = time.perf_counter(), 0
    with TemporaryFile("w+") as messages:
        command = psutil.Popen(
            [sys.executable, "-m", "tunekin", *arguments],
            env=environment,
            stdout=subprocess.DEVNULL,
            stderr=messages,
        )
        while command.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, command.memory_info().rss)
            time.sleep(0.005)
        if command.returncode:
            messages.seek(0)
            raise SystemExit(f"tunekin {arguments[0]} failed:\n{messages.read()[-1000:]}")
    return time.perf_counter() - start, peak
