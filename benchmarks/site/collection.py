"""The melodies of the timed site: mtc-fs-inst in its own norms, and varied copies to make up the number."""

import csv
from pathlib import Path

import numpy as np

from benchmarks.search_scale import sources
from corpus.importing.melodies import import_melodies
from corpus.tabular.labels import Label
from similarity.alignment.linking import find_neighbours
from similarity.alignment.neighbours import Neighbours
from similarity.search.held import unpack_encoded
from similarity.search.index_rows import ENCODED, NEIGHBOURS, WRITTEN, searchable, store_lists
from testbed.shared_data import shared_data

GROUP = 150


def import_collection(count: int) -> None:
    """Every two copies of the collection share their norms."""
    with shared_data("mtc-fs-inst/labels.csv").open(encoding="utf-8") as file:
        norms = {row["melody"]: row["norm"] for row in csv.DictReader(file)}
    files, labels, seen = list(sources(count)), {}, set()
    for melody_id in (Path(file.name).stem for file in files):
        copy, _, original = melody_id.partition("-")
        if norms.get(original):
            norm = f"{norms[original]} ({int(copy) // 2})"
            labels[melody_id] = Label(norm, norm not in seen, "")
            seen.add(norm)
    import_melodies(files, labels)


def unlisted() -> np.ndarray:
    records = searchable().exclude(current__neighbours__edition=NEIGHBOURS.edition)
    return np.array(records.order_by("norm", "current").values_list("current", flat=True))


def index_in_groups() -> None:
    """A stand-in for the search index, of the same size: neighbours are sought in groups of a few norms.

    The real one takes most of an hour at the large size. `benchmarks.search_scale` times its build.
    """
    versions = unlisted()
    for group in np.array_split(versions, max(len(versions) // GROUP, 1)):
        WRITTEN.write(WRITTEN.computed(group.tolist()))
        ENCODED.write(notes := ENCODED.computed(group.tolist()))
        found, members = find_neighbours(unpack_encoded(notes.values())), list(notes)
        store_lists(members, Neighbours(np.array(members)[found.melodies], found.scores))
