"""A norm's alignment and its tree, as they follow from its melodies and from curators' corrections."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from django.db.models import QuerySet

from corpus.history.entries import newest_step
from corpus.melodies.derived import music, sorting
from corpus.melodies.records import melodies_of
from corpus.models import BY_ID, MelodyRecord, Norm
from corpus.notation.melody import Melody
from groundwork.derived import derived, stored
from groundwork.derived.editions import digest
from groundwork.errors import Refused
from groundwork.jobs import report_progress
from similarity import matching
from similarity.models import AlignmentCorrection
from similarity.search.index_rows import ENCODED
from similarity.synopsis.corrections import Placed, kept_columns
from similarity.synopsis.synopsis import Synopsis, synopsis_of
from similarity.synopsis.tree import RESAMPLINGS, Tree, tree_of

# Up to both of these, nobody has to wait for a job.
FEW_MELODIES, FEW_NOTES = 30, 3000
_WEIGHTS = Path(matching.__file__).with_name("weights.json")  # the module that reads them imports Numba


class AlignmentInputs(NamedTuple):
    """A norm's melodies and their corrections, which is all that an alignment is made from."""

    ids: tuple[str, ...]  # the reference first
    versions: tuple[int, ...]
    notes: int
    corrections: tuple[int, ...]  # that stand for any of the melodies, the latest first


class Alignment(NamedTuple):
    synopsis: Synopsis | None  # None if the norm has no melodies
    versions: dict[str, int]
    state: str  # changes with the melodies and their columns
    is_corrected: bool


def standing_for(melodies: Collection[str]) -> QuerySet[AlignmentCorrection]:
    return AlignmentCorrection.objects.filter(stands=True, melodies__overlap=list(melodies)).order_by("-pk")


@derived(lambda _: (sorting(), music(), newest_step()), keep=32)
def inputs_of(norm: Norm) -> AlignmentInputs:
    records = MelodyRecord.objects.filter(norm=norm, archived=False).order_by("reference_of__id", *BY_ID)
    rows = list(records.values_list("pk", "current", "current__note_count"))
    ids, versions, notes = zip(*rows, strict=True) if rows else ((), (), ())
    return AlignmentInputs(ids, versions, sum(notes), tuple(standing_for(ids).values_list("pk", flat=True)))


def _is_small(norm: Norm) -> bool:
    inputs = inputs_of(norm)
    return len(inputs.ids) <= FEW_MELODIES and inputs.notes <= FEW_NOTES


def _only_corrected(norm: Norm, inputs: AlignmentInputs) -> Synopsis | None:
    """The alignment, if the last one and the latest correction both have just these melodies."""
    latest = AlignmentCorrection.objects.filter(pk__in=inputs.corrections[:1], versions=list(inputs.versions))
    if not (correction := latest.first()) or not (columns := correction.columns):
        return None
    last = stored_alignment.latest(norm)
    if not (last and last.synopsis and tuple(last.versions.values()) == inputs.versions):
        return None
    return last.synopsis.with_columns(columns)


def _corrected(inputs: AlignmentInputs, current: dict[int, Melody]) -> Iterator[dict[str, Placed]]:
    """The corrections that count, each with its melodies that are here. One melody alone is no alignment."""
    unplaced, present = set(inputs.ids), set(inputs.ids)
    corrections = AlignmentCorrection.objects.filter(pk__in=inputs.corrections).defer("packed", "versions")
    for correction in corrections.order_by("-pk").iterator(20):
        here = present.intersection(correction.melodies)
        if len(here) < 2 or here.isdisjoint(unplaced):
            continue
        if columns := correction.columns:
            rows = [
                row
                for row in zip(correction.melodies, correction.versions, columns, strict=True)
                if row[0] in here
            ]
            melodies = current | melodies_of([version for _, version, _ in rows if version not in current])
            yield {name: Placed(melodies[version], own) for name, version, own in rows}
        else:
            present -= here & unplaced
        if not (unplaced := unplaced - here):
            return


def _aligned(inputs: AlignmentInputs) -> tuple[Synopsis, bool]:
    """With whether any correction counts."""
    from similarity.multiple.columns import MAX_MELODIES  # Numba is slow to import

    if (count := len(inputs.ids)) > MAX_MELODIES:
        raise Refused(f"A norm of {count:,} melodies cannot be aligned. The limit is {MAX_MELODIES:,}.")
    current = melodies_of(inputs.versions)
    melodies = {name: current[version] for name, version in zip(inputs.ids, inputs.versions, strict=True)}
    kept = kept_columns(melodies, _corrected(inputs, current))
    synopsis = synopsis_of(inputs.ids, list(melodies.values()), [kept.get(name) for name in melodies])
    return synopsis, bool(kept)


_OF_A_NORM: dict[str, Any] = {
    "of": Norm.objects.all(),
    "depends_on": inputs_of,
    "frame": "similarity/aligned/frame.html",
}


@stored(
    "alignment",
    version=1,
    follows=[ENCODED, _WEIGHTS],
    title="Aligning the melodies of “{}”",
    is_quick=lambda norm: _is_small(norm) or _only_corrected(norm, inputs_of(norm)) is not None,
    **_OF_A_NORM,
)
def stored_alignment(norm: Norm) -> Alignment:
    if not (inputs := inputs_of(norm)).ids:
        return Alignment(None, {}, "", False)
    synopsis, is_corrected = (moved, True) if (moved := _only_corrected(norm, inputs)) else _aligned(inputs)
    state = digest(inputs.versions, synopsis.notes["column"].tobytes())
    return Alignment(synopsis, dict(zip(inputs.ids, inputs.versions, strict=True)), state, is_corrected)


@derived(inputs_of)
def alignment_of(norm: Norm) -> Alignment:
    """Raises `Waiting` while a job aligns a large norm."""
    return stored_alignment(norm)


@stored(
    "tree of variants",
    version=1,
    follows=[stored_alignment],
    title="Drawing the tree of “{}”",
    is_quick=_is_small,
    **_OF_A_NORM,
)
def stored_tree(norm: Norm) -> Tree:
    alignment = alignment_of(norm) if stored_alignment.is_current(norm) else stored_alignment.refresh(norm)
    if not (synopsis := alignment.synopsis):
        return Tree([], [])
    return tree_of(
        synopsis, progress=lambda done: report_progress(done, RESAMPLINGS, "Resampling the columns")
    )
