"""Motifs into and out of the site. Those of raters come from closed rounds only."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import QuerySet

from annotations.domain.exchange import Names
from annotations.domain.occurrences import Occurrence, rated_occurrences
from annotations.models import ImportedMotif, Motif, Round
from annotations.motif_file import COLUMNS, Row, place_row, read_cells, times_of
from corpus.domain.storing import changing_collection
from corpus.errors import Refused
from corpus.models import MelodyVersion, Norm
from corpus.notation import storage
from corpus.tabular.errors import TableError
from corpus.tabular.reading import Place
from corpus.tabular.table import Table

BATCH = 2000
# The field of `ImportedMotif` for each column that it stores as it is.
_FIELDS = {
    "motifid": "id",
    "tunefamily": "norm_name",
    "begintime": "begin",
    "endtime": "end",
    "duration": "duration",
    "startindex": "first",
    "endindex": "last",
    "motifclass": "name",
    "description": "description",
    "annotator": "annotator",
    "changes": "changes",
}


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
        known = {row.motifid: row for row in _all_rows()}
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
                fields = {field: getattr(row, column) for column, field in _FIELDS.items()}
                fresh.append(ImportedMotif(version_id=version, **fields))
        ImportedMotif.objects.bulk_create(
            fresh,
            BATCH,
            update_conflicts=True,
            unique_fields=["id"],
            update_fields=["version", *(field for field in _FIELDS.values() if field != "id")],
        )
    replaced = sum(motif.id in known for motif in fresh)
    return Report(len(fresh) - replaced, replaced, unchanged, [problems[n] for n in sorted(problems)])


def motifs_table(norm: Norm | None = None) -> Table:
    """The imported motifs and those of closed rounds, of one norm's melodies or of all."""
    return Table(COLUMNS, _all_rows(norm), "Motifs")


def _all_rows(norm: Norm | None = None) -> list[Row]:
    imported = (
        ImportedMotif.objects.filter(version__record__norm=norm) if norm else ImportedMotif.objects.all()
    )
    rows = [*_imported_rows(imported), *_rated_rows(rated_occurrences(norm=norm))]
    # A file of raters' motifs may have been imported before its round came to this site.
    return sorted({row.motifid: row for row in rows}.values(), key=attrgetter("songid", "motifid"))


def rated_motifs_table(rounds: Iterable[Round], rater_names: Names = None) -> Table:
    occurrences = rated_occurrences(rounds=rounds)
    if rater_names:
        occurrences = [one._replace(by=rater_names[one.by]) for one in occurrences]
    return Table(COLUMNS, sorted(_rated_rows(occurrences), key=attrgetter("songid", "motifid")), "Motifs")


def links_table(rounds: Iterable[Round], rater_names: Names = None) -> Table:
    """What the motifs file cannot say: which notes of the reference were linked to which of the variant."""
    about = {
        "round": "round__name",
        "norm": "norm_name",
        "reference": "reference__record",
        "variant": "variant__record",
    }
    notes = ("reference_first", "reference_last", "variant_first", "variant_last")
    stored = (
        Motif.objects.disclosed()
        .filter(assignment__comparison__round__in=rounds)
        .values_list(
            "assignment__rater__username",
            *(f"assignment__comparison__{field}" for field in about.values()),
            "name",
            *notes,
        )
    )
    rows = [(*row[:4], rater_names[rater] if rater_names else rater, *row[4:]) for rater, *row in stored]
    return Table([*about, "rater", "motif", *notes], sorted(rows), "Linked motifs")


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


def _imported_rows(motifs: QuerySet[ImportedMotif]) -> Iterator[Row]:
    for melody_id, *values in motifs.values_list("version__record", *_FIELDS.values()):
        cells = dict(zip(_FIELDS, values, strict=True))
        yield Row(songid=melody_id, numberofnotes=cells["endindex"] - cells["startindex"] + 1, **cells)


def _rated_rows(occurrences: list[Occurrence]) -> Iterator[Row]:
    """An id is made of its own row alone, so it is the same in every export and tells nothing more."""
    by_version = attrgetter("version")
    music = dict(
        MelodyVersion.objects.filter(pk__in={*map(by_version, occurrences)}).values_list("pk", "music")
    )
    for version, of_version in groupby(sorted(occurrences, key=by_version), by_version):
        melody = storage.decode(music[version])
        for one in of_version:
            begin, end, duration = map(str, times_of(melody, one.first, one.last))
            size = one.last - one.first + 1
            row = Row(
                one.norm,
                one.melody,
                "",
                begin,
                end,
                duration,
                one.first,
                one.last,
                size,
                one.name,
                one.round,
                one.by,
                "",
            )
            yield row._replace(motifid=f"{one.melody}_{sha256(json.dumps(row).encode()).hexdigest()[:10]}")
