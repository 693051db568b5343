"""The variants of a norm that are asked for, in their order and with their labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from corpus.fields.queries import values_of
from corpus.melodies.listing import Sort, ordered_ids
from corpus.melodies.records import melodies_of
from corpus.melodies.search import is_narrowing, narrow
from corpus.models import Field, MelodyRecord, Norm
from corpus.notation.melody import Melody
from groundwork.derived import Waiting, derived
from groundwork.errors import Refused
from similarity.aligned.alignments import Alignment, alignment_of, stored_tree
from similarity.synopsis.consensus import consensus_of
from similarity.synopsis.synopsis import Synopsis
from similarity.synopsis.tree import Tree

LIKENESS, TREE, TITLE = "likeness", "tree", "title"

_only = derived()(Synopsis.only)
_consensus_of = derived()(consensus_of)


class NothingAligned(Refused):
    pass


@dataclass(frozen=True)
class Selection:
    norm: Norm
    alignment: Alignment
    synopsis: Synopsis  # of the variants that pass the filter
    order: list[str]
    labelled_by: Sequence[Field | str]

    @property
    def consensus(self) -> Melody:
        return _consensus_of(self.synopsis, f"Consensus of {self.norm}")

    @property
    def tree(self) -> Tree:
        """Raises `Waiting` while a job draws it."""
        return stored_tree(self.norm).only(self.order)

    def melodies(self, ids: Sequence[str]) -> dict[str, Melody]:
        versions = self.alignment.versions
        found = melodies_of([versions[name] for name in ids])
        return {name: found[versions[name]] for name in ids}

    def labels(self, ids: Sequence[str]) -> dict[str, str]:
        values = values_of(ids, [field for field in self.labelled_by if isinstance(field, Field)])
        titles = dict(MelodyRecord.objects.filter(pk__in=ids).values_list("pk", "title"))

        def value(name: str, field: Field | str) -> str | None:
            return values[name].get(field.pk) if isinstance(field, Field) else titles.get(name)

        return {name: ", ".join(filter(None, (value(name, f) for f in self.labelled_by))) for name in ids}


def select_variants(
    of: Norm, sort: Sort | str = LIKENESS, label: Sequence[Field | str] = (), **filters: Any
) -> Selection:
    """With no `label`, they are labelled by the field that orders them, or else by their titles."""
    alignment = alignment_of(of)
    if not (whole := alignment.synopsis):
        raise NothingAligned(f"“{of}” has no melodies yet.")
    synopsis = whole
    if is_narrowing(filters):
        passing = set(narrow(MelodyRecord.objects.filter(norm=of), **filters).values_list("pk", flat=True))
        if not (rows := tuple(row for row, name in enumerate(whole.ids) if name in passing)):
            raise NothingAligned("No variant passes this filter. Try fewer words or conditions.")
        synopsis = _only(whole, rows)
    places = {name: place for place, name in enumerate(_ordered(of, whole, sort))}
    order = sorted(synopsis.ids, key=lambda name: places.get(name, len(places)))
    sorted_by = sort.column if isinstance(sort, Sort) else None
    return Selection(
        of, alignment, synopsis, order, label or [sorted_by if isinstance(sorted_by, Field) else TITLE]
    )


def _ordered(norm: Norm, whole: Synopsis, sort: Sort | str) -> list[str]:
    if isinstance(sort, Sort):
        return list(ordered_ids(sort, duplicates=False, norm=norm.pk))
    if sort == LIKENESS:
        return [whole.ids[row] for row in (-whole.likeness_to(0)).argsort(kind="stable")]
    try:
        tree = stored_tree(norm)
    except Waiting:  # while it is drawn again, as after each correction, the last tree gives the order
        if not (last := stored_tree.latest(norm)) or not last.ids:
            raise
        tree = last
    return [tree.ids[leaf] for leaf in tree.leaves()[-1]]
