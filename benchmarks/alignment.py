"""`align` and optiP over all pairs, beside parasail, on short and long melodies and as the `matrix` command.

A measure is timed with its preparation and its search for the transposition. The peers align pitches that
were centred on the median beforehand, and parasail gets its fastest routine. They get the notes that the
measure aligns: as played for optiP, and without repeats for `align`. All times are processor time.
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress
from math import comb
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import parasail
from Bio.Align import PairwiseAligner
from numpy.typing import ArrayLike

from benchmarks.harness import seconds
from benchmarks.measures import all_pairs, run_matrix
from corpus.notation.melody import Melody
from corpus.notation.repeats import as_played
from corpus.notation.sources import Source, find_sources
from similarity.alignment.folding import folded_columns
from similarity.measures import MEASURES
from similarity.measures.warm_up import warm_up
from testbed.shared_data import shared_data

_MEASURES = "align", "optiP"
_ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXY"
_MATRIX = parasail.matrix_create(_ALPHABET, 5, -5)
_ROUTINES = parasail.nw_striped_profile_16, parasail.nw_scan_profile_16


def as_letters(pitches: ArrayLike) -> str:
    midi = np.array(pitches, int)
    return "".join(_ALPHABET[step] for step in np.clip(midi - int(np.median(midi)) + 12, 0, 24))


def _aligned_by(measure: str, melodies: Sequence[Melody]) -> list[str]:
    if measure == "optiP":
        return [as_letters(as_played(melody).notes.midi) for melody in melodies]
    folded = folded_columns(melodies)
    return list(map(as_letters, np.split(folded.midi, np.flatnonzero(np.diff(folded.melody)) + 1)))


def parasail_seconds(queries: Sequence[str], targets: Sequence[str]) -> float:
    def run(routine: Callable) -> list[int]:
        profiles = (parasail.profile_create_16(query, _MATRIX) for query in queries)
        return [routine(profile, target, 3, 1).score for profile in profiles for target in targets]

    return min(seconds(partial(run, routine), 2) for routine in _ROUTINES)


def _queries(letters: Sequence[str]) -> list[str]:
    """Forty, from the middles of as many equal parts by length."""
    by_length = sorted(letters, key=len)
    return [by_length[(2 * part + 1) * len(letters) // 80] for part in range(40)]


def _parasail_rate(letters: Sequence[str]) -> float:
    queries = _queries(letters)
    return len(queries) * len(letters) / parasail_seconds(queries, letters)


def _biopython_rate(letters: Sequence[str]) -> float:
    aligner = PairwiseAligner(match_score=5, mismatch_score=-5, open_gap_score=-3, extend_gap_score=-1)
    pairs = [(query, target) for query in _queries(letters) for target in letters[::20]]
    return len(pairs) / seconds(lambda: [aligner.score(*pair) for pair in pairs], 2)


def compare(name: str, melodies: Sequence[Melody]) -> None:
    print(f"{name}: {len(melodies):,} melodies")
    for measure in _MEASURES:
        letters = _aligned_by(measure, melodies)
        ours = comb(len(melodies), 2) / seconds(partial(all_pairs, MEASURES[measure], melodies), 2)
        print(
            f"  {measure}, {np.mean(list(map(len, letters))):.0f} notes: {ours:,.0f} pairs a second, "
            f"{ours / _parasail_rate(letters):.1f} times parasail (at least 2), "
            f"{ours / _biopython_rate(letters):.0f} times Biopython"
        )


def compare_command(name: str, files: Sequence[tuple[Source, Melody]]) -> None:
    """The command also starts, reads the files and writes the matrix. parasail only aligns."""
    with TemporaryDirectory() as folder:
        for source, _ in files:
            Path(folder, Path(source.name).name).write_bytes(source.data())
        for measure in _MEASURES:
            letters = _aligned_by(measure, [melody for _, melody in files])
            theirs = comb(len(files), 2) / _parasail_rate(letters)
            ours = run_matrix(f"{name}, {len(files):,} melodies", Path(folder), measure, 1).processor
            print(f"  {theirs / ours:.1f} times parasail, which takes {theirs:.1f} s")


def _starting_seconds() -> float:
    """The least that any command with a kernel takes: Python with NumPy and Numba, and nothing else."""
    start = partial(subprocess.run, [sys.executable, "-c", "import numba"], check=True)
    return seconds(start, clock=lambda: os.times().children_user + os.times().children_system)


def _read(name: str) -> list[tuple[Source, Melody]]:
    sources = find_sources([shared_data(name)])
    return [(source, melody) for source in sources if (melody := source.read()[0].melody)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--command", action="store_true", help="time the whole `matrix` command instead")
    whole = parser.parse_args().command
    warm_up()
    if whole:
        print(f"Python starts and imports Numba in {_starting_seconds():.2f} s")
    files = _read("mtc-fs-inst/krn.zip")
    lengths = np.bincount(folded_columns([melody for _, melody in files]).melody)
    for name, chosen in {
        "mtc-ann": _read("mtc-ann/krn"),
        "short": [file for file in files if len(as_played(file[1])) <= 25],
        "mixed": files[:: 6 if whole else 16],
        "long": list(compress(files, lengths > 150)),
    }.items():
        if whole:
            compare_command(name, chosen)
        else:
            compare(name, [melody for _, melody in chosen])


if __name__ == "__main__":
    main()
