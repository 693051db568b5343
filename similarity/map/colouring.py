"""The map's groups and their colours, which stay apart for people who are colour-blind."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from django.contrib.postgres.aggregates import ArrayAgg

from corpus.fields.dates import FIRST_DAY
from corpus.fields.values import Type
from corpus.models import Field, FieldValue
from similarity.map.shown import NONE, MappedMelodies

# Okabe and Ito's palette without its yellow, which is too faint on paper; and steps of viridis.
DISTINCT = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#56b4e9", "#cc79a7", "#1c1a17")
RISING = ("#440154", "#3b528b", "#21918c", "#5ec962", "#dcc400")
OTHER = "#b5ad9c"
UNKNOWN = "#7d776b"  # drawn as a ring


class Colouring(NamedTuple):
    groups: np.ndarray  # for each melody a place in `names`, or NONE
    names: list[str]
    colours: list[str]
    unknown: str  # the name for those in no group
    labelled: np.ndarray  # if colours repeat: for each group, the melody at which its name is written


def colouring(shown: MappedMelodies, field: Field | None) -> Colouring:
    if not field:
        return _by_norm(shown)
    groups, names, colours = (_by_text if field.type == Type.TEXT else _by_size)(shown, field)
    return Colouring(groups, names, colours, "Unknown", np.empty(0, int))


def _by_norm(shown: MappedMelodies) -> Colouring:
    central = _central_members(shown.points, shown.norms)
    colours = [DISTINCT[number] for number in _unlike_those_near(shown.points[central], shown.norm_ids)]
    return Colouring(shown.norms, shown.norm_names, colours, "Unclassified", central)


def _central_members(points: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Of each group, the row that is closest to its median, which a stray member does not move."""
    rows = np.flatnonzero(groups != NONE)
    points, groups, sizes = points[rows], groups[rows], np.bincount(groups[rows])
    firsts = sizes.cumsum() - sizes

    def within_groups(values: np.ndarray) -> np.ndarray:
        return np.argsort(groups * (2 * abs(values).max(initial=0) + 1) + values)

    medians = np.transpose([axis[within_groups(axis)[firsts + sizes // 2]] for axis in points.T])
    return rows[within_groups(abs(points - medians[groups]).sum(1))[firsts]]


def _unlike_those_near(points: np.ndarray, ids: np.ndarray) -> list[int]:
    """Each takes the colour of its id, or the next that no older one nearby has. So few colours change."""
    from scipy.spatial import KDTree  # slow to import

    count = len(DISTINCT)
    near = KDTree(points).query(points, count)[1]
    older = np.where(near < np.arange(len(points))[:, None], near, -1).tolist()
    colours = [*(ids % count).tolist(), NONE]
    for own, others in enumerate(older):
        taken = [colours[other] for other in others]
        while colours[own] in taken:
            colours[own] = (colours[own] + 1) % count
    return colours[:-1]


def _values(shown: MappedMelodies, field: Field, *columns: str) -> list[list]:
    """The rows of the melodies that have a value, and these columns of it."""
    arrays = {name: ArrayAgg(name, default=[]) for name in ("record_id", *columns)}
    ids, *found = (
        FieldValue.objects.filter(field=field)
        .aggregate(**{f"all_{name}": array for name, array in arrays.items()})
        .values()
    )
    here = [place for place, melody in enumerate(ids) if melody in shown.row_of]
    return [[shown.row_of[ids[place]] for place in here], *([one[place] for place in here] for one in found)]


def _by_text(shown: MappedMelodies, field: Field) -> tuple[np.ndarray, list[str], list[str]]:
    """The commonest values have a colour each, and the others share one."""
    rows, keys, texts = _values(shown, field, "key", "text")
    counts = Counter(keys)
    commonest = sorted(sorted(counts), key=counts.__getitem__, reverse=True)[: len(DISTINCT)]
    number_of = {key: number for number, key in enumerate(commonest)}
    groups = np.full(len(shown.row_of), NONE)
    groups[rows] = [number_of.get(key, len(commonest)) for key in keys]
    written = {key: text for (key, text), _ in reversed(Counter(zip(keys, texts, strict=True)).most_common())}
    names, colours = [written[key] for key in commonest], list(DISTINCT[: len(commonest)])
    if others := len(counts) - len(commonest):
        names.append(f"{others:,} other values" if others > 1 else "1 other value")
        colours.append(OTHER)
    return groups, names, colours


def _by_size(shown: MappedMelodies, field: Field) -> tuple[np.ndarray, list[str], list[str]]:
    """Ranges with about equally many melodies. A date counts by its first year, "before 1900" by its last."""
    rows, low, high = (np.array(column, float) for column in _values(shown, field, "low", "high"))
    values = np.where(low == FIRST_DAY, high, low) // 10_000 if field.type == Type.DATE else low
    rows, values = rows[~np.isnan(values)].astype(int), values[~np.isnan(values)]
    different, steps = np.unique(values), len(RISING)
    starts = different if len(different) <= steps else _even_starts(np.sort(values), steps)
    groups = np.full(len(shown.row_of), NONE)
    groups[rows] = np.searchsorted(starts, values, "right") - 1
    ranges = pairwise([*np.searchsorted(different, starts), len(different)])
    names = [" to ".join(dict.fromkeys(f"{different[end]:.15g}" for end in (a, b - 1))) for a, b in ranges]
    return groups, names, [RISING[round(step)] for step in np.linspace(0, steps - 1, len(names))]


def _even_starts(ordered: np.ndarray, steps: int) -> np.ndarray:
    """The lowest value of each range. Each takes its share of what the earlier ones have left."""
    starts: list[float] = []
    while len(ordered):
        last = ordered[max(len(ordered) // (steps - len(starts)), 1) - 1]
        starts.append(ordered[0])
        ordered = ordered[ordered > last]
    return np.array(starts)
