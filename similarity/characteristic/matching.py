"""Which melodies hold a figure, and where."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from groundwork.tables.table import batches
from similarity.characteristic import notes
from similarity.characteristic.kernel import MARGIN, MOST_CHANGES, fill_planes, find_holders, follow
from similarity.characteristic.motif import Figure, Occurrence
from similarity.characteristic.notes import ANY, CLOSES_LINE, HEIGHTS, NEVER, OPENS_LINE, OPENS_MELODY
from similarity.sampling import evenly

SAME_HEIGHT = 2  # in semitones, up or down
MELODIES_AT_ONCE = 2048
FIGURES_AT_ONCE = 512
_ENDINGS = np.array([ANY, CLOSES_LINE])
_DRIFTS = 2 * MOST_CHANGES + 1  # the different lengths that a figure's occurrences can have


class BitPlanes:
    """Some melodies, as `notes.describe` gives them, laid out for the kernel."""

    def __init__(self, described: Mapping[str, bytes]) -> None:
        self.ids = _shortest_first(described)
        sizes = np.array([len(described[melody]) // notes.COLUMNS for melody in self.ids], np.int64)
        self.groups = np.cumsum([MARGIN, *(sizes[n : n + 64].max() for n in range(0, len(sizes), 64))])
        self.planes = planes = np.zeros((2, notes.PROPERTIES, self.groups[-1]), np.uint64)
        fill_planes(notes.unpack(b"".join(map(described.__getitem__, self.ids))), sizes, self.groups, planes)
        heights = planes[0, HEIGHTS:].copy()
        planes[:, NEVER] = 0
        planes[:, ANY] = np.bitwise_or.reduce(heights)
        planes[0, OPENS_LINE] |= planes[0, OPENS_MELODY]
        for apart in range(1, SAME_HEIGHT + 1):
            planes[0, HEIGHTS + apart :] |= heights[:-apart]
            planes[0, HEIGHTS:-apart] |= heights[apart:]

    def count(self, steps: np.ndarray, lengths: np.ndarray, without: Iterable[str] = ()) -> np.ndarray:
        """`[f, n, c, e]`: how many melodies hold figure f up to its note n, with at most c changes, and
        ending anywhere (e = 0) or with a line (e = 1).
        """
        counted, left_out = np.zeros(64 * (len(self.groups) - 1), bool), set(without)
        counted[: len(self.ids)] = [melody not in left_out for melody in self.ids]
        mask = np.packbits(counted, bitorder="little").view(np.uint64)
        counts = np.zeros((*steps.shape[:2], MOST_CHANGES + 1, len(_ENDINGS)), np.int64)
        for first in range(0, len(steps), FIGURES_AT_ONCE):
            part = slice(first, first + FIGURES_AT_ONCE)
            holders = find_holders(self.planes, self.groups, steps[part], lengths[part], _ENDINGS)
            counts[part] = np.bitwise_count(holders & mask).sum(axis=-1)
        return counts

    def locate(self, figure: Figure) -> list[Occurrence]:
        """Where occurrences overlap, the one with the fewest changes is kept, and of those the earliest."""
        steps, words = _steps_of(figure), self.planes.shape[2]
        starts = np.bitwise_and.reduce(self.planes[0, steps[0, 0]])
        reached = np.zeros((figure.notes, MOST_CHANGES + 1, words), np.uint64)
        found: list[tuple[int, int, int, int]] = []
        # The kernel gives only the ends. If one start in five is tried at a time, each end has one start.
        for turn in range(_DRIFTS):
            reached[0, 0] = 0
            reached[0, 0, turn::_DRIFTS] = starts[turn::_DRIFTS]
            follow(self.planes, steps, reached)
            ends = reached[-1, : figure.changes + 1] & self.planes[0, _ENDINGS[int(figure.closes_line)]]
            changes, end = np.nonzero(ends)
            hit, bit = np.nonzero(np.unpackbits(ends[changes, end, None].view(np.uint8), 1, None, "little"))
            changes, end = changes[hit], end[hit]
            earliest = end - (figure.notes - 1) - MOST_CHANGES
            start = earliest + (turn - earliest) % _DRIFTS
            group = np.searchsorted(self.groups, end, "right") - 1
            columns = (64 * group + bit, changes, start - self.groups[group], end - self.groups[group])
            found += zip(*(column.tolist() for column in columns), strict=True)
        kept, taken = [], set[tuple[int, int]]()
        for melody, changed, first, last in sorted(found):
            if taken.isdisjoint(own := [(melody, note) for note in range(first, last + 1)]):
                taken.update(own)
                kept.append(Occurrence(self.ids[melody], first, last, changed))
        return sorted(kept)


def count_holders(figures: Sequence[Figure], described: Mapping[str, bytes]) -> list[int]:
    """For each figure, how many of the melodies hold it."""
    lengths = np.array([figure.notes for figure in figures], np.int64)
    steps = np.full((len(figures), lengths.max(initial=1), 2, 3), NEVER, np.uint8)
    for row, figure in zip(steps, figures, strict=True):
        row[: figure.notes] = _steps_of(figure)
    changes, closes = np.array([(one.changes, one.closes_line) for one in figures], int).reshape(-1, 2).T
    counts = np.zeros(len(figures), int)
    for laid_out in _in_batches(described):
        counts += laid_out.count(steps, lengths)[np.arange(len(figures)), lengths - 1, changes, closes]
    return counts.tolist()


def occurrences_of(figures: Sequence[Figure], described: Mapping[str, bytes]) -> list[list[Occurrence]]:
    """Each figure's occurrences in the melodies, by id and note."""
    found: list[list[Occurrence]] = [[] for _ in figures]
    for laid_out in _in_batches(described):
        for own, figure in zip(found, figures, strict=True):
            own += laid_out.locate(figure)
    return [sorted(own) for own in found]


def sample_of(described: Mapping[str, bytes], size: int) -> BitPlanes:
    """Melodies of every length, the same on every run."""
    ids = _shortest_first(described)
    return BitPlanes({ids[place]: described[ids[place]] for place in evenly(len(ids), size)})


def _in_batches(described: Mapping[str, bytes]) -> Iterator[BitPlanes]:
    for some in batches(_shortest_first(described), MELODIES_AT_ONCE):
        yield BitPlanes({melody: described[melody] for melody in some})


def _shortest_first(described: Mapping[str, bytes]) -> list[str]:
    """A group is as long as its longest melody, so those of one length belong together."""
    return sorted(sorted(described), key=lambda melody: len(described[melody]))


def _steps_of(figure: Figure) -> np.ndarray:
    return np.frombuffer(bytearray(figure.steps), np.uint8).reshape(-1, 2, 3)
