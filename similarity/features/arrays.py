"""NumPy operations over the items of many melodies at once. NaN stands for a missing value throughout."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy import ndarray


def ratio(above: ndarray, below: ndarray) -> ndarray:
    """The quotient, which is missing where the divisor is 0."""
    return above / np.where(below == 0, np.nan, below)


def changes(*columns: ndarray) -> ndarray:
    """True at the first place, and wherever any of the columns differs from the place before."""
    changed = np.ones(len(columns[0]), dtype=bool)
    changed[1:] = np.any([column[1:] != column[:-1] for column in columns], axis=0)
    return changed


def pairs(size: int, near: Callable[[ndarray, ndarray], ndarray]) -> Iterator[tuple[ndarray, ndarray]]:
    """All pairs of indexes that are `near`: first the neighbours, then those two apart, and so on.

    An index is dropped at its first partner that is not near. Memory stays linear in `size`.
    """
    first = np.arange(size)
    for gap in range(1, size):
        first = first[first + gap < size]
        first = first[near(first, first + gap)]
        if not len(first):
            return
        yield first, first + gap


def peaks(rows: ndarray) -> ndarray:
    """True where a row stops rising and next falls. A flat top is one peak; a row's ends are none."""
    slopes = np.sign(np.diff(rows, axis=1))
    row, column = np.nonzero(slopes)
    slope = slopes[row, column]
    top = (slope[:-1] > 0) & (slope[1:] < 0) & (row[:-1] == row[1:])
    found = np.zeros(rows.shape, dtype=bool)
    found[row[:-1][top], column[:-1][top] + 1] = True
    return found


@dataclass(frozen=True)
class Items:
    """The notes, intervals or lines of several melodies, laid end to end.

    Each method takes one value for each item, and gives one result for each melody.
    """

    melody: ndarray  # which melody each item belongs to, in rising order
    melodies: int

    @cached_property
    def count(self) -> ndarray:
        return np.bincount(self.melody, minlength=self.melodies)

    def where(self, chosen: ndarray) -> "Items":
        return Items(self.melody[chosen], self.melodies)

    def sum(self, values: ndarray) -> ndarray:
        return np.bincount(self.melody, values, self.melodies)

    def mean(self, values: ndarray, weights: ndarray | None = None) -> ndarray:
        """Of true and false values, this is the fraction that is true."""
        if weights is None:
            return ratio(self.sum(values), self.count)
        return ratio(self.sum(values * weights), self.sum(weights))

    def deviation(self, values: ndarray, weights: ndarray | None = None) -> ndarray:
        """The population standard deviation."""
        # Measured from the lowest value, so that equal values give exactly 0 however the weights round.
        values = values - self.reduce(np.minimum, values)[self.melody]
        return np.sqrt(self.mean((values - self.mean(values, weights)[self.melody]) ** 2, weights))

    def reduce(self, operation: np.ufunc, values: ndarray) -> ndarray:
        result = np.full(self.melodies, np.nan)
        result[self.count > 0] = operation.reduceat(values, np.flatnonzero(changes(self.melody)))
        return result

    def range(self, values: ndarray) -> ndarray:
        return self.reduce(np.maximum, values) - self.reduce(np.minimum, values)

    def histogram(self, values: ndarray, bins: int) -> ndarray:
        """A row for each melody: how often each whole number below `bins` occurs."""
        return np.bincount(self.melody * bins + values, minlength=self.melodies * bins).reshape(-1, bins)


class Tally:
    """Histograms, a row for each melody, with their two highest bins.

    Of equally high bins, the one with the lowest `precedence` comes first; by default, the lowest bin.
    """

    def __init__(self, counts: ndarray, precedence: ndarray | None = None) -> None:
        self.counts = counts
        self.total = counts.sum(axis=1)
        rows = np.arange(len(counts))
        standing = counts.astype(float) if precedence is None else counts + 1 / (precedence + 2)
        first = standing.argmax(axis=1)
        standing[rows, first] = -1
        second = standing.argmax(axis=1)
        self.first_count, self.second_count = counts[rows, first], counts[rows, second]
        self.first = np.where(self.first_count > 0, first, np.nan)
        self.second = np.where(self.second_count > 0, second, np.nan)

    @property
    def distance(self) -> ndarray:
        """How far apart the two highest bins are."""
        return abs(self.first - self.second)

    @property
    def relative_strength(self) -> ndarray:
        """The second highest count over the highest, which is missing unless two bins are filled."""
        return np.where(self.second_count > 0, ratio(self.second_count, self.first_count), np.nan)

    @property
    def common(self) -> ndarray:
        """McKay's threshold: the bins that hold at least 9% of the whole."""
        return 100 * self.counts >= 9 * self.total[:, None]

    def how_many(self, bins: ndarray) -> ndarray:
        """The number of these bins in each row, which is missing for an empty histogram."""
        return np.where(self.total > 0, bins.sum(axis=1), np.nan)
