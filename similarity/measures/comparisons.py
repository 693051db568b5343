"""Comparisons: each makes a `Scorer` from one abstraction of every melody in a collection.

They are those of section 3.2 of the SIMILE abstract. Edit distances and n-grams take symbols; geometric
distance and correlation take curves. All are symmetric, and give 1 for identical sequences. Each imports
its kernel when it is first used, so that measures can be listed without loading Numba.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from similarity.measures.abstractions import Curve
from similarity.measures.scorer import Indexes, Scorer, Scores
from similarity.measures.tonality import OCTAVE

Symbols = Iterable[Sequence[int]]

LENGTH_COST = 1.39  # for each beat: Mongeau and Sankoff's 0.348 for each sixteenth
FLAT = 1e-9  # a curve with less variation than this is rounding error on a flat line


@dataclass(frozen=True)
class PairScorer(Scorer):
    """A scorer from a function of two arrays of indexes."""

    size: int
    score: Callable[[Indexes, Indexes], Scores]
    lengths: Indexes | None = None

    def pairs(self, queries: Indexes, targets: Indexes) -> Scores:
        queries, targets = np.array([queries, targets], np.int64)
        # Kernels do not check their indexes.
        if (
            len(queries)
            and not 0 <= min(queries.min(), targets.min()) <= max(queries.max(), targets.max()) < self.size
        ):
            raise IndexError(f"The collection has {self.size} melodies.")
        return self.score(queries, targets)


def edit_similarity(sequences: Symbols, *, transpose: bool = False) -> Scorer:
    """1 − edit distance / the longer length. With `transpose`, in the transposition that fits best."""
    from similarity.measures.edit import edit_similarities

    symbols, starts = _pack(list(sequences), np.int64)
    return PairScorer(
        len(starts) - 1, edit_similarities(symbols, starts, transpose=transpose), np.diff(starts)
    )


def key_similarity(sequences: Symbols) -> Scorer:
    """Edit similarity of keys (0 to 11 major, 12 to 23 minor), in the best of the twelve transpositions."""
    rows = list(sequences)
    turned = [
        [key - key % OCTAVE + (key + up) % OCTAVE for key in row] for up in range(OCTAVE) for row in rows
    ]
    scorer = edit_similarity(turned)

    def score(queries: Indexes, targets: Indexes) -> Scores:
        return np.max([scorer.pairs(queries, targets + up * len(rows)) for up in range(OCTAVE)], axis=0)

    return PairScorer(len(rows), score)


def mongeau_sankoff(pitches: Symbols, lengths: Iterable[Sequence[float]]) -> Scorer:
    """1 − Mongeau and Sankoff's distance / the cost of dropping every note of both melodies."""
    from similarity.measures.kernels import mongeau

    classes, starts = _pack(list(pitches), np.int64)
    classes %= OCTAVE
    costs = LENGTH_COST * _pack(list(lengths), np.float64)[0]
    size, notes = len(starts) - 1, np.diff(starts)
    times = np.zeros((size, OCTAVE))
    np.add.at(times, (np.repeat(np.arange(size), notes), classes), costs)
    totals = times.sum(axis=1)
    shares = times / totals[:, None]

    def score(queries: Indexes, targets: Indexes) -> Scores:
        # Of transpositions that overlap equally, the one with the least distance counts.
        overlaps = mongeau.overlaps(shares, queries, targets)
        shifts, pairs = np.nonzero(overlaps > overlaps.max(axis=0) - 1e-9)
        order = np.lexsort((-notes[targets[pairs]], queries[pairs]))
        shifts, pairs = shifts[order], pairs[order]
        distances = np.full(len(queries), np.inf)
        found = mongeau.distances(classes, costs, starts, queries[pairs], targets[pairs], shifts)
        np.minimum.at(distances, pairs, found)
        return 1 - distances / (totals[queries] + totals[targets])

    return PairScorer(size, score, notes)


def coordinate_matching(sequences: Symbols, *, n: int) -> Scorer:
    """The number of distinct n-grams in common / the larger number of distinct n-grams."""
    bags = _Bags(sequences, n)
    return PairScorer(
        bags.size, lambda a, b: bags.shared(a, b).kinds / np.maximum(bags.kinds[a], bags.kinds[b])
    )


def sum_common(sequences: Symbols, *, n: int) -> Scorer:
    """The share of both melodies' n-grams that also occur in the other melody."""
    bags = _Bags(sequences, n)
    return PairScorer(bags.size, lambda a, b: bags.shared(a, b).in_both / (bags.totals[a] + bags.totals[b]))


def ukkonen(sequences: Symbols, *, n: int) -> Scorer:
    """1 − the summed differences in each n-gram's count / the number of n-grams in both melodies."""
    bags = _Bags(sequences, n)
    return PairScorer(
        bags.size, lambda a, b: 2 * bags.shared(a, b).paired / (bags.totals[a] + bags.totals[b])
    )


def geometric_similarity(curves: Iterable[Curve]) -> Scorer:
    """1 / (1 + the root mean square of the difference). A shorter curve goes on at 0."""
    packed = _Curves(curves)

    def score(queries: Indexes, targets: Indexes) -> Scores:
        squares = packed.squares[queries] + packed.squares[targets] - 2 * packed.products(queries, targets)
        return 1 / (1 + np.sqrt(squares.clip(min=0) / packed.points(queries, targets)))

    return PairScorer(packed.size, score)


def correlation(curves: Iterable[Curve]) -> Scorer:
    """Pearson's r, which is undefined for a flat curve. A shorter curve goes on at 0."""
    packed = _Curves(curves)

    def score(queries: Indexes, targets: Indexes) -> Scores:
        points = packed.points(queries, targets)
        spreads = [packed.squares[side] - packed.sums[side] ** 2 / points for side in (queries, targets)]
        first, second = (np.where(spread > FLAT, spread, np.nan) for spread in spreads)
        covariation = packed.products(queries, targets) - packed.sums[queries] * packed.sums[targets] / points
        return (covariation / np.sqrt(first * second)).clip(-1, 1)

    return PairScorer(packed.size, score)


class _Shared(NamedTuple):
    """Of the n-grams that occur in both of two sequences."""

    kinds: Indexes
    in_both: Indexes  # their occurrences in the two together
    paired: Indexes  # their occurrences, each kind counted in the sequence that has fewer


class _Bags:
    """Each sequence's n-grams, counted. A sequence shorter than n is one n-gram."""

    def __init__(self, sequences: Symbols, n: int) -> None:
        numbers: dict[tuple[int, ...], int] = defaultdict(count().__next__)
        grams, counts = [], []
        for row in sequences:
            bag = Counter(zip(*(row[skip:] for skip in range(n)), strict=False)) or Counter([tuple(row)])
            grams.append([numbers[gram] for gram in bag])
            counts.append(list(bag.values()))
        self.size, self.vocabulary = len(grams), len(numbers)
        self.grams, self.starts = _pack(grams, np.int64)
        self.counts = _pack(counts, np.int64)[0]
        self.kinds, self.totals = np.diff(self.starts), np.array(list(map(sum, counts)))

    def shared(self, queries: Indexes, targets: Indexes) -> _Shared:
        from similarity.measures.kernels.counts import shared_grams

        return _Shared(*shared_grams(self.grams, self.counts, self.starts, self.vocabulary, queries, targets))


class _Curves:
    def __init__(self, curves: Iterable[Curve]) -> None:
        rows = list(curves)
        self.size = len(rows)
        self.values = np.concatenate([np.empty(0), *rows])
        self.lengths = np.array(list(map(len, rows)), np.int64)
        self.starts = np.append(0, self.lengths.cumsum())
        self.sums = np.array([np.sum(row) for row in rows])
        everyone = np.arange(self.size, dtype=np.int64)
        self.squares = self.products(everyone, everyone)

    def points(self, queries: Indexes, targets: Indexes) -> Indexes:
        return np.maximum(self.lengths[queries], self.lengths[targets])

    def products(self, queries: Indexes, targets: Indexes) -> Scores:
        from similarity.measures.kernels.counts import inner_products

        return inner_products(self.values, self.starts, queries, targets)


def _pack(rows: Sequence[Sequence[float]], dtype: type) -> tuple[NDArray, Indexes]:
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int64)
    return np.fromiter(chain.from_iterable(rows), dtype, starts[-1]), starts
