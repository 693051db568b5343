"""The discovered norms of some melodies, as the rows of a labels file."""

from collections.abc import Mapping, Sequence
from itertools import count

import numpy as np

from corpus.notation.melody import Melody
from corpus.tabular.labels import Label
from groundwork.tables.names import name_key
from groundwork.tables.table import Table
from similarity.alignment.linking import find_neighbours
from similarity.alignment.tracks import encode_folded
from similarity.clustering.proposals import NO_NORM, Discovery, discover


def discover_among(
    melodies: Sequence[Melody], given: np.ndarray | None = None, threads: int = 1
) -> Discovery:
    """`discover` for melodies that have no lists of neighbours yet."""
    encoded = encode_folded(melodies)
    return discover(
        find_neighbours(encoded, threads=threads), np.array([len(melody) for melody in melodies]), given
    )


def discover_labels(
    melodies: Mapping[str, Melody], labels: Mapping[str, Label] = {}, threads: int = 1
) -> Table:
    """A row for each melody, sorted by id. The norms and references in `labels` stay, with a confidence of 1.

    New norms are numbered, the surest first. The table's notes name given norms that look like one.
    """
    ids = sorted(melodies)
    names = sorted({label.norm for label in labels.values() if label.norm})
    number_of = {name: number for number, name in enumerate(names)}
    own = [labels.get(melody, Label("")) for melody in ids]
    given = np.array([number_of.get(label.norm, NO_NORM) for label in own])
    found = discover_among([melodies[melody] for melody in ids], given, threads)

    led = {label.norm for label in labels.values() if label.reference}
    taken = {name_key(name) for name in names}
    new_names = (name for n in count(1) if name_key(name := f"Proposed {n}") not in taken)
    rows: list[tuple[str, str, str, float | None]] = [(melody, "", "", None) for melody in ids]
    for group in found.groups:
        is_new = group.given == NO_NORM
        name = next(new_names) if is_new else names[group.given]
        fit = [m for m in group.members if is_new or (own[m].norm and not own[m].withdrawn)]
        for member, confidence in zip(group.members, group.confidences, strict=True):
            leads = own[member].reference if name in led else [member] == fit[:1]
            mark = "yes" if leads else "no" if own[member].withdrawn else ""
            rows[member] = (ids[member], name, mark, 1.0 if own[member].norm else round(confidence, 4))
    notes = [
        f"“{own[moving[0]].norm}” and “{own[staying[0]].norm}” look like one norm, and are left as two."
        for moving, staying, _ in found.merges
    ]
    return Table(("melody", "norm", "reference", "confidence"), rows, notes=notes)
