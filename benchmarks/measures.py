"""optiP for all pairs beside parasail's fastest routine on one core, and the speed of every measure."""

import argparse
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median_low
from tempfile import TemporaryDirectory

import parasail
import psutil

from benchmarks.harness import seconds
from corpus.notation.melody import Melody
from corpus.notation.sources import find_sources
from similarity.measures import MEASURES, Measure
from similarity.measures.blocks import score_matrix
from similarity.measures.warm_up import warm_up
from tests.shared_data import shared_data

ALPHABET = "".join(map(chr, range(33, 127)))
PARASAIL_SCORES = parasail.matrix_create(ALPHABET, 2, -1, case_sensitive=True)
ROUTINES = ("nw_striped_profile_16", "nw_scan_profile_16", "nw_diag_16", "nw_striped_profile_sat")


def ours(measure: Measure, melodies: Sequence[Melody]) -> None:
    """From melodies to the matrix: making the abstractions is part of the time."""
    score_matrix(measure.prepare(melodies), symmetric=measure.symmetric)


def theirs(routine: str, texts: Sequence[str]) -> list[int]:
    """Each pair once, on pitch alone. Making the texts is not part of the time."""
    align, scores = getattr(parasail, routine), []
    for place, query in enumerate(texts):
        if "profile" in routine:
            profile = getattr(parasail, f"profile_create_{routine.rpartition('_')[2]}")(
                query, PARASAIL_SCORES
            )
            scores += [align(profile, text, 3, 1).score for text in texts[place + 1 :]]
        else:
            scores += [align(query, text, 3, 1, PARASAIL_SCORES).score for text in texts[place + 1 :]]
    return scores


def as_text(melody: Melody) -> str:
    lowest = median_low(melody.notes.midi) - len(ALPHABET) // 2
    return "".join(ALPHABET[pitch - lowest] for pitch in melody.notes.midi)


def beside_parasail(label: str, melodies: Sequence[Melody]) -> None:
    pairs, texts = len(melodies) * (len(melodies) - 1) / 2, list(map(as_text, melodies))
    other, routine = min((seconds(partial(theirs, routine, texts)), routine) for routine in ROUTINES)
    own = seconds(partial(ours, MEASURES["optiP"], melodies))
    print(
        f"{label}: optiP {pairs / own:,.0f} pairs a second, {routine} {pairs / other:,.0f}: "
        f"{other / own:.1f} times as fast"
    )


def whole_corpus(path: Path, measure: str) -> None:
    with TemporaryDirectory() as scratch:
        command = [
            "-m",
            "tunekin",
            "matrix",
            str(path),
            "--measure",
            measure,
            "--out",
            f"{scratch}/matrix.npy",
        ]
        start, peak = time.perf_counter(), 0
        process = psutil.Popen([sys.executable, *command])
        while process.returncode is None:
            with suppress(psutil.NoSuchProcess, psutil.TimeoutExpired):
                peak = max(peak, process.memory_info().rss)
                process.wait(0.05)
    print(
        f"matrix by {measure}: status {process.returncode}, "
        f"{time.perf_counter() - start:.0f} s, peak {peak / 1e6:.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--all", metavar="MEASURE", help="instead, time and memory of `matrix` on all of mtc-fs-inst"
    )
    measure = parser.parse_args().all
    warm_up()
    if measure:
        whole_corpus(shared_data("mtc-fs-inst/krn.zip"), measure)
        return
    large = sorted(find_sources([shared_data("mtc-fs-inst/krn.zip")]), key=lambda source: len(source.data()))
    small, long = (
        [reading.melody for source in sources for reading in source.read() if reading.melody]
        for sources in (find_sources([shared_data("mtc-ann/krn")]), large[-150:])
    )
    beside_parasail("mtc-ann", small)
    beside_parasail(
        f"the 150 largest files of mtc-fs-inst, {sum(map(len, long)) // len(long)} notes on average", long
    )
    print(f"{'measure':10} {'pairs a second, mtc-ann':>24} {'one pair, ms':>14}")
    for one in MEASURES.values():
        rate = len(small) * (len(small) - 1) / 2 / seconds(partial(ours, one, small), 2)
        print(f"{one.name:10} {rate:24,.0f} {1000 * seconds(partial(one, *small[:2])):14.2f}")


if __name__ == "__main__":
    main()
