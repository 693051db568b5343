"""Matched notes and the multiple alignment: accuracy, and speed beside MAFFT, which must be installed.

Times are processor seconds on one thread. Tunekin's run from melodies that are read to their columns, and
MAFFT's from its FASTA file to its own. `--only` runs one part.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from corpus.notation.melody import Melody
from similarity.alignment.pairing import align
from similarity.multiple.columns import align_all, compare_all
from testbed import alignments
from testbed.meertens import read_labelled

MAFFT = ["mafft", "--text", "--globalpair", "--maxiterate", "1000", "--quiet"]
Norms = Sequence[Sequence[Melody]]
Timed = tuple[Sequence[Sequence[Sequence[int]]], float]  # each norm's columns, and the seconds for all


def ours(norms: Norms) -> Timed:
    align_all(norms[0][:2])  # loads the compiled code
    start = time.process_time()
    found = [align_all(melodies).columns for melodies in norms]
    return found, time.process_time() - start


def mafft(norms: Norms) -> Timed:
    """On the pitches, in Tunekin's transpositions."""
    found, before = [], resource.getrusage(resource.RUSAGE_CHILDREN)
    with tempfile.TemporaryDirectory() as folder:
        for melodies in norms:
            keys, file = compare_all(melodies)[1], Path(folder, "norm.fasta")
            pitches = [np.add(melody.notes.midi, key) for melody, key in zip(melodies, keys, strict=True)]
            rows = ["".join(chr(64 + pitch % 60) for pitch in own) for own in pitches]
            file.write_text("".join(f">{n}\n{row}\n" for n, row in enumerate(rows)))
            output = subprocess.run([*MAFFT, file], capture_output=True, check=True, text=True).stdout
            rows = ["".join(record.splitlines()[1:]) for record in output.split(">")[1:]]
            found.append([[column for column, sign in enumerate(row) if sign != "-"] for row in rows])
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return found, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def pairs() -> None:
    studied = alignments.researchers_pairs()
    wanted = [own for _, _, own in studied]
    for name, found in (
        ("Matched notes", [align(one, other).pairs for one, other, _ in studied]),
        ("Multiple alignment", [alignments.pairs_in(*align_all(pair[:2]).columns) for pair in studied]),
    ):
        print(f"{name}: {alignments.share_recovered(found, wanted):.3f} of the researchers' pairs of notes")


def annotated() -> None:
    norms = alignments.annotated_norms()
    seconds = {}
    for name, aligner in (("Tunekin", ours), ("MAFFT", mafft)):
        found, seconds[name] = aligner([list(norm.values()) for norm in norms])
        named = [dict(zip(*pair, strict=True)) for pair in zip(norms, found, strict=True)]
        print(f"MTC-ANN, {name}: accuracy {alignments.motif_accuracy(named):.3f} in {seconds[name]:.2f} s")
    print(f"MTC-ANN: {seconds['MAFFT'] / seconds['Tunekin']:.1f} times as fast")


def largest(melodies: list[Melody]) -> None:
    own, other = ours([melodies])[1], mafft([melodies])[1]
    print(
        f"Largest norm, {len(melodies)} melodies: {own:.2f} s, MAFFT {other:.2f} s, {other / own:.1f} times"
    )


def thousand(melodies: list[Melody]) -> None:
    """Simulated variants: copies of real ones, with one note in ten moved."""
    random, variants = np.random.default_rng(0), []
    for melody in (melodies * 1000)[:1000]:
        moves = random.choice([0, -2, 2], len(melody.events), p=[0.9, 0.05, 0.05]).tolist()
        events = [
            replace(event, pitch=event.pitch.transposed(melody.bars[0].key.interval(move)))
            if event.pitch and move
            else event
            for event, move in zip(melody.events, moves, strict=True)
        ]
        variants.append(replace(melody, events=tuple(events)))
    seconds = ours([variants])[1]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"1,000 simulated variants: {seconds:.1f} s; the whole process took at most {peak:.0f} MB")


def largest_norm() -> list[Melody]:
    melodies, norms = read_labelled("all")
    [(name, _)] = Counter(filter(None, norms)).most_common(1)
    return [melody for melody, norm in zip(melodies, norms, strict=True) if norm == name]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.multiple", description=__doc__)
    parser.add_argument("--only", choices=["pairs", "mtc-ann", "largest", "thousand"])
    only = parser.parse_args().only
    if only in (None, "pairs"):
        pairs()
    if only in (None, "mtc-ann"):
        annotated()
    if only in (None, "largest", "thousand"):
        melodies = largest_norm()
        if only != "thousand":
            largest(melodies)
        if only != "largest":
            thousand(melodies)


if __name__ == "__main__":
    main()
