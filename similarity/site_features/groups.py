"""What the features say about a group of melodies, set against the rest of the collection.

A group is what passes a `MelodyFilter`: a norm, a region or a decade.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from corpus.melodies.filter_wording import filter_in_words
from corpus.melodies.listing import filter_state
from corpus.melodies.records import unarchived
from corpus.melodies.search import is_narrowing, narrow
from groundwork.derived import derived
from groundwork.tables.table import Table
from similarity.features.discrimination import NOTE, Contrast, contrasts, power_table
from similarity.site_features.values import collection_histograms, load_features


class FeatureTable(NamedTuple):
    """The arguments of `show_table`: each feature links to its histograms."""

    table: Table
    links: dict[tuple[int, str], str]


@derived(filter_state, keep=32)
def contrast_group(**filters: Any) -> list[Contrast]:
    """A contrast for each feature, with one row."""
    histograms = collection_histograms()
    members = load_features(narrow(unarchived(), **filters))
    return list(contrasts(histograms, members, np.zeros(len(members.melodies), int), 1))


def group_power(**filters: Any) -> Table:
    """A norm goes by its name, and any other group by its filter."""
    others = {name: value for name, value in filters.items() if name != "norm"}
    name = filter_in_words(filters) if is_narrowing(others) else filters["norm"].name
    return power_table(contrast_group(**filters), [name])


def most_telling(address_of: Callable[[str], str], count: int | None, **filters: Any) -> FeatureTable:
    """The features with the lowest intersection. `address_of` gives a feature's link."""
    scored = [(float(c.intersection[0]), c) for c in contrast_group(**filters)]
    best = sorted((pair for pair in scored if not np.isnan(pair[0])), key=lambda pair: pair[0])[:count]
    rows, links = [], {}
    for row, (overlap, contrast) in enumerate(best):
        feature = contrast.histogram.feature
        members, others = int(contrast.norm.sum()), int(contrast.others_in_bins[0])
        rows.append((feature.name, round(overlap, 6), members, others, feature.description))
        links[row, "feature"] = address_of(feature.name)
    columns = ["feature", "intersection", "members", "others_in_bins", "definition"]
    note = NOTE if filters.keys() == {"norm"} else NOTE.replace("norm", "group")
    return FeatureTable(Table(columns, rows, "Most telling features", [note]), links)
