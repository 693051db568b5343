"""A norm's characteristic motifs, and the melodies that hold one, as tables."""

from collections.abc import Sequence

from corpus.melodies.search import search_melodies
from corpus.models import MelodyRecord
from groundwork.tables.table import Cell, Table
from similarity.characteristic.motif import NOTE_NUMBERS, Occurrence, name_of
from similarity.motifs.found import Holders, NormMotifs


def summary_table(found: NormMotifs) -> Table:
    rows: list[list[Cell]] = [
        [
            *(name_of(place), motif.kind, motif.figure.rule, motif.score, motif.stability),
            *(motif.inside, len(found.members), motif.outside, found.others, *motif.example[:3]),
        ]
        for place, motif in enumerate(found.motifs)
    ]
    counts = ["inside", "members", "outside", "others"]
    columns = ["motif", "kind", "rule", "score", "stability", *counts, "melody", "first", "last"]
    notes = ["The last three columns say where the figure was taken from.", NOTE_NUMBERS]
    return Table(columns, rows, "Characteristic motifs", notes)


def closest_occurrences(holders: Holders, q: str = "") -> list[Occurrence]:
    """One for each melody that has the words of `q`: the first with the fewest changes. Exact ones lead."""
    closest: dict[str, Occurrence] = {}
    for one in sorted(holders.occurrences, key=lambda one: one.changes):
        closest.setdefault(one.melody, one)
    if not q.strip():
        return list(closest.values())
    wanted = set(search_melodies(MelodyRecord.objects.all(), q).values_list("pk", flat=True))
    return [one for melody, one in closest.items() if melody in wanted]


def holders_table(occurrences: Sequence[Occurrence]) -> Table:
    records = MelodyRecord.objects.filter(pk__in=[one.melody for one in occurrences])
    about = {melody: rest for melody, *rest in records.values_list("pk", "title", "norm__name")}
    rows: list[list[Cell]] = [[melody, *about[melody], *place] for melody, *place in occurrences]
    columns = ["melody", "title", "norm", "first", "last", "changes"]
    return Table(columns, rows, "Melodies that hold the motif", [NOTE_NUMBERS])
