"""Importing a motifs file."""

from collections import defaultdict
from typing import NamedTuple

from django.contrib.auth.models import User

from annotations.domain.motif_exchange import FIELDS, all_rows
from annotations.models import ImportedMotif
from annotations.motif_file import COLUMNS, Row, place_row, read_cells
from corpus.domain.storing import changing_collection
from corpus.errors import Refused
from corpus.models import MelodyVersion
from corpus.notation import storage
from corpus.tabular.errors import TableError
from corpus.tabular.reading import Place

BATCH = 2000


class Report(NamedTuple):
    added: int
    replaced: int
    unchanged: int
    problems: list[str]  # one for each row that was left out

    def __str__(self) -> str:
        counts = f"{self.added:,} added, {self.replaced:,} replaced, {self.unchanged:,} unchanged"
        return f"Motifs: {counts}, {len(self.problems):,} refused."


def import_motifs(data: bytes, *, replace: bool = False, by: User | None) -> Report:
    """Store the rows that are right and name the others. `by` is None for the operator."""
    with changing_collection(by):
        placed, problems = _placed_rows(data)
        known = {row.motifid: row for row in all_rows()}
        rated = known.keys() - set(ImportedMotif.objects.values_list("pk", flat=True))
        fresh, unchanged = [], 0
        for number, place, row, version in placed:
            if known.get(row.motifid) == row:
                unchanged += 1
            elif row.motifid in rated:
                problems[number] = f"Row {place}: {row.motifid} is a rater's motif, which cannot change."
            elif row.motifid in known and not replace:
                differing = [c for c, a, b in zip(COLUMNS, row, known[row.motifid], strict=True) if a != b]
                problems[number] = (
                    f"Row {place}: {row.motifid} was imported before with another {differing[0]}. "
                    "Import with “replace” to change it."
                )
            else:
                fields = {field: getattr(row, column) for column, field in FIELDS.items()}
                fresh.append(ImportedMotif(version_id=version, **fields))
        ImportedMotif.objects.bulk_create(
            fresh,
            BATCH,
            update_conflicts=True,
            unique_fields=["id"],
            update_fields=["version", *(field for field in FIELDS.values() if field != "id")],
        )
    replaced = sum(motif.id in known for motif in fresh)
    return Report(len(fresh) - replaced, replaced, unchanged, [problems[n] for n in sorted(problems)])


def _placed_rows(data: bytes) -> tuple[list[tuple[int, Place, Row, int]], dict[int, str]]:
    """The sound rows with their versions, and what is wrong with the others, by their order in the file."""
    by_melody = defaultdict(list)
    problems: dict[int, str] = {}
    first_with_id: dict[str, tuple[Place, dict[str, str]]] = {}
    try:
        for number, (place, cells) in enumerate(read_cells(data)):
            earlier, same = first_with_id.setdefault(cells["motifid"], (place, cells))
            if not cells["motifid"] or earlier == place:
                by_melody[cells["songid"]].append((number, place, cells))
            elif same != cells:
                problems[number] = f"Row {place}: row {earlier} already has the motifid {cells['motifid']}."
    except TableError as error:
        raise Refused(f"No motif was imported. {error}") from error
    if not by_melody:
        raise Refused("No motif was imported. The file has no rows.")
    placed = []
    current = MelodyVersion.objects.filter(current_of__in=list(by_melody)).values_list(
        "pk", "record", "music"
    )
    for version, melody_id, music in current.iterator():
        melody = storage.decode(music)
        for number, place, cells in by_melody.pop(melody_id):
            try:
                placed.append((number, place, place_row(cells, melody), version))
            except TableError as error:
                problems[number] = f"Row {place}: {error}"
    for melody_id, rows in by_melody.items():
        cause = f"There is no melody {melody_id}. Import it first." if melody_id else "songid is empty."
        problems |= {number: f"Row {place}: {cause}" for number, place, _ in rows}
    return placed, problems
