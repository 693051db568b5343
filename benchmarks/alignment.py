"""`align` and optiP over all pairs, beside parasail, on short and long melodies and as the `matrix` command.

A measure is timed with its preparation and its search for the transposition. The peers align pitches that
were centred on the median beforehand, and parasail gets its fastest routine. All times are processor time.
"""

import argparse
from collections.abc import Callable, Sequence
from functools import partial
from math import comb
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import parasail
from Bio.Align import PairwiseAligner

from benchmarks.harness import seconds
from benchmarks.measures import all_pairs, run_matrix
from corpus.notation.melody import Melody
from corpus.notation.repeats import as_played
from corpus.notation.sources import Source, find_sources
from similarity.measures import MEASURES
from similarity.measures.warm_up import warm_up
from testbed.shared_data import shared_data

_MEASURES = "align", "optiP"
_ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXY"
_MATRIX = parasail.matrix_create(_ALPHABET, 5, -5)
_ROUTINES = parasail.nw_striped_profile_16, parasail.nw_scan_profile_16


def as_letters(melody: Melody) -> str:
    midi = np.array(melody.notes.midi)
    return "".join(_ALPHABET[step] for step in np.clip(midi - int(np.median(midi)) + 12, 0, 24))


def parasail_seconds(queries: Sequence[str], targets: Sequence[str]) -> float:
    def run(routine: Callable) -> list[int]:
        profiles = (parasail.profile_create_16(query, _MATRIX) for query in queries)
        return [routine(profile, target, 3, 1).score for profile in profiles for target in targets]

    return min(seconds(partial(run, routine), 2) for routine in _ROUTINES)


def _sample(melodies: Sequence[Melody]) -> tuple[list[str], list[str]]:
    """Twenty queries of all lengths, and the targets."""
    letters = [as_letters(melody) for melody in melodies]
    return sorted(letters, key=len)[len(letters) // 40 :: len(letters) // 20], letters


def _parasail_rate(melodies: Sequence[Melody]) -> float:
    queries, letters = _sample(melodies)
    return len(queries) * len(letters) / parasail_seconds(queries, letters)


def compare(name: str, melodies: Sequence[Melody]) -> None:
    aligner = PairwiseAligner(match_score=5, mismatch_score=-5, open_gap_score=-3, extend_gap_score=-1)
    queries, letters = _sample(melodies)
    pairs = [(query, target) for query in queries for target in letters[::10]]
    biopython = len(pairs) / seconds(lambda: [aligner.score(*pair) for pair in pairs], 2)
    theirs = _parasail_rate(melodies)
    print(f"{name}: {len(melodies):,} melodies of {np.mean([len(m) for m in melodies]):.0f} notes")
    print(f"  pairs a second: parasail {theirs:,.0f}, Biopython {biopython:,.0f}")
    for measure in _MEASURES:
        ours = comb(len(melodies), 2) / seconds(partial(all_pairs, MEASURES[measure], melodies), 2)
        print(f"  {measure} {ours:,.0f}: {ours / theirs:.1f} times parasail (at least 2)", end="")
        print(f", {ours / biopython:.0f} times Biopython")


def compare_command(name: str, files: Sequence[tuple[Source, Melody]]) -> None:
    """The command also starts, reads the files and writes the matrix. parasail only aligns."""
    theirs = comb(len(files), 2) / _parasail_rate([melody for _, melody in files])
    with TemporaryDirectory() as folder:
        for source, _ in files:
            Path(folder, Path(source.name).name).write_bytes(source.data())
        for measure in _MEASURES:
            ours = run_matrix(f"{name}, {len(files):,} melodies", Path(folder), measure, 1).processor
            print(f"  {theirs / ours:.1f} times parasail, which takes {theirs:.1f} s")


def _read(name: str) -> list[tuple[Source, Melody]]:
    """As played, which is how the measures take them."""
    sources = find_sources([shared_data(name)])
    return [(source, as_played(melody)) for source in sources if (melody := source.read()[0].melody)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--command", action="store_true", help="time the whole `matrix` command instead")
    whole = parser.parse_args().command
    warm_up()
    files = _read("mtc-fs-inst/krn.zip")
    for name, chosen in {
        "mtc-ann": _read("mtc-ann/krn"),
        "short": [file for file in files if len(file[1]) <= 25],
        "mixed": files[:: 6 if whole else 16],
        "long": [file for file in files if len(file[1]) > 150],
    }.items():
        if whole:
            compare_command(name, chosen)
        else:
            compare(name, [melody for _, melody in chosen])


if __name__ == "__main__":
    main()
