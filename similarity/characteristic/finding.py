"""Choosing each norm's motifs. docs/reference/motifs.md has the method and how well it does.

A figure weighs p · log2(p / q) · stability² / √notes. p is the share of the norm's melodies that hold it,
leaving out the one that it was taken from. q is the share of all other melodies, with half a melody added.
A motif's score is its share of what all the norm's motifs weigh.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from corpus.notation.melody import Melody
from groundwork.tables.table import batches
from similarity.characteristic.candidates import FEWEST_NOTES, Candidates, candidates_in
from similarity.characteristic.matching import BitPlanes, count_holders, sample_of
from similarity.characteristic.motif import Aspects, Figure, Motif, Occurrence
from similarity.characteristic.notes import describe
from similarity.multiple.columns import align_all
from similarity.sampling import evenly

RARE = 0.1  # the greatest share of the other melodies that may hold a motif
MOST_MOTIFS = 20
MOST_ALIGNED = 24  # of a norm's melodies, to measure stability
SAMPLE = 2048  # melodies of a larger collection, by which the motifs are chosen. All are then counted.


class Settings(NamedTuple):
    """Chosen on the `fit` split of mtc-fs-inst. `python -m fitting.motifs` tries others beside them."""

    aspects: tuple[Aspects, ...] = (
        Aspects(intervals=True, height=True),
        Aspects(intervals=True, accents=True),
        Aspects(intervals=True, accents=True, height=True),
        Aspects(intervals=True, lengths=True, accents=True, height=True),
        Aspects(lengths=True, accents=True),
    )
    sources: int = 6  # the melodies from which figures are taken
    longest: int = 8
    fewest_notes: tuple[int, ...] = (FEWEST_NOTES, 4, 6)  # for a figure with no change, with 1 and with 2
    overlap: float = 0.25  # the share of a motif's notes that better motifs may cover
    length_power: float = 0.5
    stability_power: float = 2.0

    def weight(self, inside: Any, members: int, outside: Any, others: int, notes: Any, stability: Any) -> Any:
        """Of one figure, or of arrays of them. It is 0 for a figure that is not rare."""
        p, q = (inside - 1) / (members - 1), (outside + 0.5) / (others + 1)
        bits = p * np.log2(p / q) * (outside <= RARE * others)
        return bits * stability**self.stability_power / notes**self.length_power


SETTINGS = Settings()


def characteristic_motifs(melodies: Mapping[str, Melody], norms: Mapping[str, str]) -> dict[str, list[Motif]]:
    """Each norm's motifs, the best first. `norms` gives the norm of a melody's id, if it has one."""
    return find_motifs(describe_all(melodies), norms, melodies.__getitem__)


def describe_all(melodies: Mapping[str, Melody]) -> dict[str, bytes]:
    described = (notes for some in batches(melodies.values()) for notes in describe(some))
    return dict(zip(melodies, described, strict=True))


def find_motifs(
    described: Mapping[str, bytes],
    norms: Mapping[str, str],
    melody_of: Callable[[str], Melody],
    settings: Settings = SETTINGS,
) -> dict[str, list[Motif]]:
    """The same, for a collection that is described already. Only norms' melodies are asked of `melody_of`."""
    members: defaultdict[str, dict[str, bytes]] = defaultdict(dict)
    for melody in sorted(norms):
        if norms[melody] and melody in described:
            members[norms[melody]][melody] = described[melody]
    sample, chosen = sample_of(described, SAMPLE), {}
    for norm, own in sorted(members.items()):
        stability = _stability(list(own), melody_of) if len(own) > 1 else None
        chosen[norm] = choose_motifs(own, stability, sample, settings) if stability else []
    holders = iter(count_holders([one.figure for motifs in chosen.values() for one in motifs], described))
    found = {}
    for norm, motifs in chosen.items():
        size, weighed = len(members[norm]), []
        for one in motifs:
            outside, others = next(holders) - one.inside, len(described) - size
            weight = float(
                settings.weight(one.inside, size, outside, others, one.figure.notes, one.stability)
            )
            if weight > 0:
                weighed.append(one._replace(score=weight, outside=outside))
        total = sum(one.score for one in weighed)
        found[norm] = [
            one._replace(score=round(one.score / total, 6), stability=round(one.stability, 4))
            for one in sorted(weighed, key=lambda one: -one.score)
        ]
    return found


def _stability(members: Sequence[str], melody_of: Callable[[str], Melody]) -> dict[str, np.ndarray]:
    ids = [members[place] for place in evenly(len(members), MOST_ALIGNED)]
    melodies = [melody_of(melody) for melody in ids]
    return {ids[n]: (same.sum(axis=0) - 1) / (len(ids) - 1) for n, same in enumerate(same_pitch(melodies))}


def same_pitch(melodies: Sequence[Melody]) -> list[np.ndarray]:
    """`[m][other, note]`: whether, once aligned, the other has the pitch of m's note in its column."""
    aligned = align_all(melodies)
    pitch = np.full((len(melodies), aligned.width), np.nan)
    for row, melody, columns, shift in zip(
        pitch, melodies, aligned.columns, aligned.transpositions, strict=True
    ):
        row[list(columns)] = np.add(melody.notes.midi, shift)
    return [pitch[:, list(own)] == pitch[m, list(own)] for m, own in enumerate(aligned.columns)]


def choose_motifs(
    members: Mapping[str, bytes], stability: Mapping[str, np.ndarray], sample: BitPlanes, settings: Settings
) -> list[Motif]:
    """The weightiest figure, then the weightiest that lies mostly on other notes, and so on.

    `stability` has a value for each note of some members. Scores are weights, and counts are of the sample.
    """
    sources = [list(stability)[place] for place in evenly(len(stability), settings.sources)]
    laid_out = BitPlanes(members)
    runs = candidates_in([members[melody] for melody in sources], settings.aspects, settings.longest)
    runs, shared, inside = _shared_by_most(runs, laid_out, settings)
    run, last, changes, closes = np.nonzero(shared)
    needed = (shared.any(axis=(2, 3)) * np.arange(1, settings.longest + 1)).max(axis=1)
    outside, notes = sample.count(runs.steps, needed, without=members)[shared], last + 1

    # From here on, the sources' notes are numbered through.
    offsets = np.cumsum([0, *(len(stability[melody]) for melody in sources)])
    start = (offsets[runs.melody] + runs.first)[run]
    summed = np.concatenate([[0], *(stability[melody] for melody in sources)]).cumsum()
    stable = (summed[start + notes] - summed[start]) / notes
    others = len(set(sample.ids).difference(members))
    weights = settings.weight(inside, len(members), outside, others, notes, stable)
    waiting = np.lexsort((changes, -weights.round(9)))[: (weights > 0).sum()]
    # A rhythm may lie on the same notes as a melodic figure, so each has its own row of covered notes.
    row = np.array([one.intervals for one in settings.aspects], int)[runs.aspects][run]
    covered = np.zeros((2, len(summed)), bool)
    motifs: list[Motif] = []
    while len(waiting) and len(motifs) < MOST_MOTIFS:
        best = waiting[0]
        steps, first = runs.steps[run[best], : notes[best]], int(runs.first[run[best]])
        rule = (len(steps), int(changes[best]), int(steps[0, 0, 0]), bool(closes[best]))
        figure = Figure(settings.aspects[runs.aspects[run[best]]], *rule, steps.tobytes())
        example = Occurrence(sources[runs.melody[run[best]]], first, first + len(steps) - 1)
        found, counts = laid_out.locate(figure), (int(inside[best]), int(outside[best]))
        motifs.append(Motif(figure, float(weights[best]), float(stable[best]), example, found, *counts))
        for one in (example, *found):
            if one.melody in sources:
                offset = offsets[sources.index(one.melody)] + 1
                covered[row[best], offset + one.first : offset + one.last + 1] = True
        before = covered.cumsum(axis=1)
        taken = before[row[waiting], start[waiting] + notes[waiting]] - before[row[waiting], start[waiting]]
        waiting = waiting[taken <= settings.overlap * notes[waiting]]
    return motifs


def _shared_by_most(
    runs: Candidates, laid_out: BitPlanes, settings: Settings
) -> tuple[Candidates, np.ndarray, np.ndarray]:
    """The runs that begin with a figure that most melodies hold, those figures, and their counts.

    The figures are indexed as in `BitPlanes.count`.
    """
    held, sizes = laid_out.count(runs.steps, runs.length), np.arange(1, settings.longest + 1)
    shared = (2 * held > len(laid_out.ids)) & (sizes[:, None] >= settings.fewest_notes)[..., None]
    shared[..., 1] &= ((sizes == runs.length[:, None]) & runs.closes_line[:, None])[..., None]
    rows = shared.any(axis=(1, 2, 3))
    return runs.only(rows), shared[rows], held[shared]
