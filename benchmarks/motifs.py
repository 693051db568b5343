"""Characteristic motifs: beside the experts' in MTC-ANN, beside the features in volk2008, and their speed."""

import argparse
import csv
import resource
import time
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from corpus.notation.melody import Melody
from corpus.notation.sources import find_sources
from corpus.tabular.labels import read_labels
from similarity.characteristic.finding import characteristic_motifs, describe_all, find_motifs, same_pitch
from similarity.characteristic.matching import occurrences_of
from similarity.features import compute_features
from similarity.features.discrimination import BINS, histograms, normalised
from similarity.features.subsets import average_precision
from testbed.motifs import best_cover
from testbed.shared_data import shared_data


def read(*names: str) -> dict[str, Melody]:
    sources = find_sources([shared_data(name) for name in names])
    return {one.id: one.melody for source in sources for one in source.read() if one.melody}


def norms_in(labels: Path) -> dict[str, str]:
    return {melody: label.norm for melody, label in read_labels(labels.read_bytes()).items() if label.norm}


def beside_the_experts() -> None:
    melodies, norms = read("mtc-ann/krn"), norms_in(shared_data("mtc-ann/MTC-ANN-tune-family-labels.csv"))
    marked = {name: np.zeros(len(melody), bool) for name, melody in melodies.items()}
    with shared_data("mtc-ann/MTC-ANN-motifs.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            marked[row["songid"]][int(row["startindex"]) : int(row["endindex"]) + 1] = True
    found, stability = characteristic_motifs(melodies, norms), {}
    for norm in found:
        own = [name for name in melodies if norms[name] == norm]
        stability |= dict(zip(own, same_pitch([melodies[name] for name in own]), strict=True))
    motifs, sizes = [one for own in found.values() for one in own], {m: len(melodies[m]) for m in melodies}
    truth, norm_of = (
        np.concatenate(list(marked.values())),
        np.repeat([norms[m] for m in sizes], [*sizes.values()]),
    )
    rankings = {
        "Chance": np.zeros(len(truth)),
        "Stability alone": np.concatenate([stability[name].mean(axis=0) for name in melodies]),
        "Motifs": best_cover(motifs, sizes),
    }
    print(f"MTC-ANN: {len(motifs)} motifs in {len(found)} norms. Average precision of {len(truth):,} notes")
    print("| Ranked by | All notes together | Mean of the norms |")
    for name, scores in rankings.items():
        parts = [np.ones(len(truth), bool), *(norm_of == norm for norm in found)]
        whole, *each = [average_precision(scores[part & truth], scores[part & ~truth]) for part in parts]
        print(f"| {name} | {whole:.3f} | {np.mean(each):.3f} |")


def beside_the_features() -> None:
    """Each turn leaves out one melody of the norm and an equal part of all the others, and scores those."""
    melodies = dict(sorted(read("volk2008/krn", "volk2008/background.zip").items()))
    norms, described = norms_in(shared_data("volk2008/labels.csv")), describe_all(melodies)
    ids, matrix = np.array(list(melodies)), compute_features(melodies.items())
    binned = {one.feature.name: one.bins(matrix[one.feature.name]) for one in histograms(matrix)}
    print(f"\nvolk2008: {len(ids):,} melodies, each left out of the finding")
    print("| Norm | Melodies | Motifs: precision | Best feature | Motifs: intersection | Best feature |")
    for norm in dict.fromkeys(norms.values()):
        member = np.array([norms.get(melody) == norm for melody in ids])
        turn = np.where(member, member.cumsum(), (~member).cumsum()) % member.sum()
        by_motifs, by_feature = np.zeros(len(ids)), {name: np.zeros(len(ids)) for name in binned}
        for number in range(member.sum()):
            out = turn == number
            known = {melody: described[melody] for melody in ids[~out].tolist()}
            motifs = find_motifs(known, dict.fromkeys(ids[member].tolist(), norm), melodies.__getitem__)[norm]
            held = occurrences_of(
                [one.figure for one in motifs], {m: described[m] for m in ids[out].tolist()}
            )
            for motif, found in zip(motifs, held, strict=True):
                by_motifs += motif.score * np.isin(ids, [one.melody for one in found])
            for name, bins in binned.items():
                inside, outside = (_shares(bins[~out & side], bins.max() + 1) for side in (member, ~member))
                by_feature[name][out] = (inside / (outside + 0.5 / len(ids)))[bins[out]]
        precision = {name: average_precision(own[member], own[~member]) for name, own in by_feature.items()}
        overlap = {name: _intersection(bins, member) for name, bins in binned.items()}
        best, lowest = max(precision, key=precision.__getitem__), min(overlap, key=overlap.__getitem__)
        print(
            f"| {norm} | {member.sum()} | {average_precision(by_motifs[member], by_motifs[~member]):.2f} "
            f"| {precision[best]:.2f} `{best}` "
            f"| {_intersection(np.minimum(by_motifs * BINS, BINS - 1).astype(int), member):.3f} "
            f"| {overlap[lowest]:.3f} `{lowest}` |"
        )


def _shares(bins: np.ndarray, size: int) -> np.ndarray:
    return normalised(np.bincount(bins, minlength=size))


def _intersection(bins: np.ndarray, member: np.ndarray) -> float:
    return float(np.minimum(*(_shares(bins[side], bins.max() + 1) for side in (member, ~member))).sum())


def speed(melodies: Mapping[str, Melody], norms: Mapping[str, str]) -> None:
    """What the site's job computes, without reading the database. Larger collections repeat the others."""
    described, names = describe_all(melodies), list(norms.values())
    norm = max(sorted(set(names)), key=names.count)
    own = {melody: norm for melody in norms if norms[melody] == norm and melody in melodies}
    others = [notes for melody, notes in described.items() if melody not in own]
    print(f"\nThe largest norm of mtc-fs-inst, of {len(own)} melodies, in processor time")
    for number, size in enumerate((1000, 18_000, 180_000)):
        outside = {str(place): others[place % len(others)] for place in range(size - len(own))}
        start = time.process_time()
        motifs = find_motifs(outside | {m: described[m] for m in own}, own, melodies.__getitem__)[norm]
        occurrences_of([motif.figure for motif in motifs], outside)
        if number:  # the first run loads the kernels
            print(f"among {size:,}: {time.process_time() - start:.2f} s for {len(motifs)} motifs")
    print(f"peak memory of this process: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


def main() -> None:
    parts = {
        "experts": beside_the_experts,
        "features": beside_the_features,
        "speed": lambda: speed(read("mtc-fs-inst/krn.zip"), norms_in(shared_data("mtc-fs-inst/labels.csv"))),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    for name in [only] if only else parts:
        parts[name]()


if __name__ == "__main__":
    main()
