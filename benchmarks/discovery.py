"""How well norms are discovered, how true the confidence is, and what the clustering costs.

Nothing here was fitted on `mtc-ann` or on the `test` split. `--scale` times the clustering against the
lists of neighbours of all 15,493 melodies, which takes some minutes. `--memory` runs on simulated lists.
"""

import argparse
import resource
import time

import numpy as np
from sklearn.metrics import adjusted_rand_score

from benchmarks.harness import seconds
from similarity.alignment.linking import find_neighbours
from similarity.alignment.neighbours import Neighbours
from similarity.alignment.tracks import encode_folded
from similarity.clustering.proposals import NO_NORM, discover, propose_splits
from similarity.evaluation.grouping import b_cubed
from testbed.graphs import simulated_neighbours
from testbed.meertens import numbered, read_labelled


def accuracy(name: str, neighbours: Neighbours, lengths: np.ndarray, norms: np.ndarray) -> None:
    discovery = discover(neighbours, lengths)
    found = discovery.numbers(len(norms))
    print(
        "{}: B-cubed precision {:.4f}, recall {:.4f}, F {:.4f};".format(name, *b_cubed(norms, found)),
        f"adjusted Rand index {adjusted_rand_score(norms, found):.4f}; {len(discovery.groups)} norms",
    )
    said = np.array([group.confidence for group in discovery.groups])
    right = np.array([_related_pairs(norms[group.members]) for group in discovery.groups])
    bands = np.digitize(said, [0.7, 0.9, 0.97])
    for band in (bands == one for one in np.unique(bands)):
        print(f"  {band.sum()} norms: confidence {said[band].mean():.1%}, related {right[band].mean():.1%}")
    merges, splits = discover(neighbours, lengths, norms).merges, propose_splits(neighbours, lengths, norms)
    print(f"  of the specialists' norms: {len(merges)} merges and {len(splits)} splits proposed")
    _spoilt(neighbours, lengths, norms)


def _related_pairs(norms: np.ndarray) -> float:
    return ((norms[:, None] == norms).sum() - len(norms)) / (len(norms) * (len(norms) - 1))


def _spoilt(neighbours: Neighbours, lengths: np.ndarray, norms: np.ndarray) -> None:
    """Of the norms of four or more, half are cut in two, and the others are put together in pairs."""
    random, given = np.random.default_rng(0), norms.copy()
    cut, joined = np.array_split(random.permutation(np.flatnonzero(np.bincount(norms) >= 4)), 2)
    for norm in cut:
        given[random.permutation(np.flatnonzero(norms == norm))[::2]] += len(norms)
    for first, second in zip(joined[::2], joined[1::2], strict=False):
        given[norms == first] = second
    merges, splits = discover(neighbours, lengths, given).merges, propose_splits(neighbours, lengths, given)
    merged = {norms[a[0]] for a, b, _ in merges if norms[a[0]] == norms[b[0]]}
    split = {given[a[0]] for a, b, _ in splits if norms[a[0]] != norms[b[0]]}
    print(
        f"  found {len(merged)} of {len(cut)} norms cut in two, and {len(split)} of {len(joined) // 2} mixed"
    )


def scale() -> None:
    melodies, names = read_labelled("all")
    start, encoded = time.process_time(), encode_folded(melodies)
    neighbours, lengths = find_neighbours(encoded), np.array([len(one) for one in melodies])
    index = time.process_time() - start
    given = np.where(np.array(names) == "", NO_NORM, numbered(names))
    unsorted = seconds(lambda: discover(neighbours, lengths), 1)
    checked = seconds(
        lambda: (discover(neighbours, lengths, given), propose_splits(neighbours, lengths, given)), 1
    )
    print(f"{len(melodies):,}: index {index:.1f} s, unsorted {unsorted:.1f} s, with norms {checked:.1f} s")


def memory() -> None:
    sizes = np.random.default_rng(0).zipf(2, 150_000).clip(max=1000)
    neighbours, lengths, norms = simulated_neighbours(sizes[: np.searchsorted(np.cumsum(sizes), 150_000) + 1])
    given = np.where(norms % 2, norms, NO_NORM)
    taken = seconds(
        lambda: (discover(neighbours, lengths, given), propose_splits(neighbours, lengths, given)), 1
    )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{len(norms):,} simulated melodies, half in norms: {taken:.0f} s, {peak:,.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", action="store_true")
    parser.add_argument("--memory", action="store_true")
    options = parser.parse_args()
    if options.memory:
        memory()
    if options.scale:
        scale()
    for name in () if options.memory or options.scale else ("mtc-ann", "test"):
        melodies, norms = read_labelled(name)
        encoded = encode_folded(melodies)
        accuracy(name, find_neighbours(encoded), np.array([len(one) for one in melodies]), numbered(norms))


if __name__ == "__main__":
    main()
