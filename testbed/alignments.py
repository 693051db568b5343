"""Scoring alignments against what researchers marked. These data are for reporting only."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import permutations

from corpus.notation.melody import Melody
from corpus.notation.sources import find_sources
from testbed.shared_data import shared_data

Pairs = set[tuple[int, int]]


def _rows(name: str) -> list[dict[str, str]]:
    with shared_data(name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def _melodies(name: str) -> dict[str, Melody]:
    readings = (reading for source in find_sources([shared_data(name)]) for reading in source.read())
    return {reading.id: reading.melody for reading in readings if reading.melody}


def pairs_in(ours: Sequence[int], theirs: Sequence[int]) -> Pairs:
    """The notes of two melodies that share a column."""
    notes = {column: note for note, column in enumerate(theirs)}
    return {(note, notes[column]) for note, column in enumerate(ours) if column in notes}


def researchers_pairs() -> list[tuple[Melody, Melody, Pairs]]:
    """The pairs of melodies of Savage and colleagues, with the notes that they aligned."""
    melodies, norms = _melodies("studies/alignments/notes.csv"), defaultdict(lambda: defaultdict(list))
    for row in _rows("studies/alignments/notes.csv"):
        norms[row["norm"]][row["melody"]].append(int(row["column"]))
    return [(*map(melodies.__getitem__, pair), pairs_in(*pair.values())) for pair in norms.values()]


def share_recovered(found: Iterable[Iterable[tuple[int, int]]], wanted: Sequence[Pairs]) -> float:
    hits = sum(len(pairs & set(own)) for own, pairs in zip(found, wanted, strict=True))
    return hits / sum(map(len, wanted))


def annotated_norms() -> list[dict[str, Melody]]:
    melodies, norms = _melodies("mtc-ann/krn"), defaultdict(dict)
    with shared_data("mtc-ann/MTC-ANN-tune-family-labels.csv").open(encoding="utf-8") as file:
        for melody, norm in csv.reader(file):
            norms[norm][melody] = melodies[melody]
    return list(norms.values())


def motif_accuracy(norms: Iterable[Mapping[str, Sequence[int]]]) -> float:
    """From each MTC-ANN melody's columns: the share of motif notes that stand with the same motif's.

    It is taken over each ordered pair of a norm's melodies, and each motif class that the second has at
    least as often as the first.
    """
    motifs = defaultdict(lambda: defaultdict(list))
    for row in _rows("mtc-ann/MTC-ANN-motifs.csv"):
        motifs[row["songid"]][row["motifclass"]].append(
            range(int(row["startindex"]), int(row["endindex"]) + 1)
        )
    hits = total = 0
    for columns in norms:
        for first, second in permutations(columns, 2):
            for name, spans in motifs[first].items():
                if len(others := motifs[second].get(name, [])) >= len(spans):
                    ours = {columns[first][note] for span in spans for note in span}
                    theirs = {columns[second][note] for span in others for note in span}
                    hits, total = hits + len(ours & theirs), total + len(ours)
    return hits / total
