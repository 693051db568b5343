"""Where motifs occur: those that were imported, and those that raters marked in rounds now closed."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple

from django.db.models import Count, QuerySet, Value

from annotations.models import ImportedMotif, Motif, Round
from annotations.results.selection import closed_source
from corpus.melodies.derived import sorting
from corpus.melodies.engraving import EngravedLine, staves_or_blanks
from corpus.models import MelodyVersion, Norm
from groundwork.derived import derived

SIDES = ("reference", "variant")


class Occurrence(NamedTuple):
    """Those with the same name, person and round are one motif. An imported one has no round."""

    name: str
    by: str
    round: str
    melody: str
    first: int
    last: int
    version: int
    norm: str
    description: str = ""


class Excerpt(NamedTuple):
    """A run of notes, with the lines that hold it."""

    version: MelodyVersion
    first: int
    last: int
    staves: list[EngravedLine]


def occurrences_in(norm: Norm) -> list[Occurrence]:
    """In the norm's present melodies, so that renaming, merging and splitting norms lose none."""
    imported = ImportedMotif.objects.filter(version__record__norm=norm).values_list(
        "name",
        "annotator",
        Value(""),
        "version__record",
        "first",
        "last",
        "version",
        "norm_name",
        "description",
    )
    return [*map(Occurrence._make, imported), *rated_occurrences(norm=norm)]


def rated_occurrences(*, norm: Norm | None = None, rounds: Iterable[Round] | None = None) -> list[Occurrence]:
    """Notes of a reference that were linked to several variants under one name occur once."""
    found = set()
    for side in SIDES:
        version = f"assignment__comparison__{side}"
        motifs = Motif.objects.counted() if rounds is None else Motif.objects.disclosed()
        if norm:
            motifs = motifs.filter(**{f"{version}__record__norm": norm})
        if rounds is not None:
            motifs = motifs.filter(assignment__comparison__round__in=rounds)
        rows = motifs.values_list(
            "name",
            "assignment__rater__username",
            "assignment__comparison__round__name",
            f"{version}__record",
            f"{side}_first",
            f"{side}_last",
            version,
            "assignment__comparison__norm_name",
        )
        found |= {Occurrence(*row) for row in rows}
    return list(found)


def count_by_norm() -> tuple[Counter[int | None], Counter[int | None]]:
    """For each norm's key: its imported occurrences, and the links that raters made to its variants."""
    closed = closed_source().counted().rounds
    return _count(ImportedMotif.objects.all(), "version__record__norm"), _linked_by_norm(closed)


@derived(sorting)
def _linked_by_norm(closed_rounds: Hashable) -> Counter[int | None]:
    return _count(Motif.objects.counted(), "assignment__comparison__variant__record__norm")


def _count(motifs: QuerySet[Any], norm: str) -> Counter[int | None]:
    return Counter(dict(motifs.values_list(norm).annotate(Count("pk"))))


def excerpts_of(runs: Sequence[tuple[MelodyVersion, int, int, int]]) -> list[Excerpt]:
    """Each run is a version, the semitones to transpose it by, and its first and last note."""
    engraved = staves_or_blanks([run[:2] for run in runs])
    return [
        Excerpt(
            version,
            first,
            last,
            staves[version.melody.notes.line[first] : version.melody.notes.line[last] + 1],
        )
        for (version, _, first, last), staves in zip(runs, engraved, strict=True)
    ]
