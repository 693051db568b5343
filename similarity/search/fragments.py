"""Searching the collection for the places that hold a fragment."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from django.contrib.postgres.aggregates import ArrayAgg

from corpus.melodies.listing import filter_state
from corpus.melodies.records import unarchived
from corpus.melodies.search import is_narrowing, narrow
from corpus.models import MelodyRecord
from corpus.notation.typed import Typed
from groundwork.derived import derived
from similarity.alignment.fragments import Fragment, Hit, find_fragment
from similarity.search.held import held_written_notes
from similarity.search.index_rows import records_of


class FragmentHit(NamedTuple):
    record: MelodyRecord
    score: float  # 1 is an exact match
    transposition: int  # the semitones that bring the melody onto the fragment
    notes: tuple[int, ...]  # the sounding notes that were matched, from 0
    same_pitch: tuple[bool, ...]  # for each of these, after the transposition


def typed_fragments(typed: Typed, *, rhythm: bool = True) -> list[Fragment]:
    """Typed notes can be read in several ways if their octaves were left out. The likeliest is first."""
    return [
        Fragment.of(typed.melody, rhythm=rhythm and typed.has_rhythm),
        *map(Fragment, typed.other_octaves),
    ]


def search_fragments(fragments: Sequence[Fragment], limit: int = 50, **filters: Any) -> list[FragmentHit]:
    """Each melody's best hit for any of the fragments, best first. Ties go to the earlier fragment.

    `filters` are those of a `MelodyFilter`.
    """
    return with_records(hits_by_version(fragments, limit, **filters))


def hits_by_version(fragments: Sequence[Fragment], limit: int, **filters: Any) -> list[tuple[int, Hit]]:
    """The same before the melodies are fetched, for a page that shows only some."""
    as_keys = tuple(Fragment(tuple(one.midi), one.lengths and tuple(one.lengths)) for one in fragments)
    return _hits(as_keys, limit, len(held_written_notes().current), **filters)


def with_records(hits: Sequence[tuple[int, Hit]]) -> list[FragmentHit]:
    records = records_of(version for version, _ in hits)
    return [
        FragmentHit(records[version], hit.score, hit.transposition, hit.notes, hit.same_pitch)
        for version, hit in hits
        if version in records
    ]


@derived(filter_state)
def _hits(fragments: Sequence[Fragment], limit: int, searched: int, **filters: Any) -> list[tuple[int, Hit]]:
    """Kept for the further pages and the download. `searched` grows while an import's notes are read."""
    notes, versions, current = held_written_notes()
    if is_narrowing(filters):
        passing = narrow(unarchived(), **filters).aggregate(ids=ArrayAgg("current_id", default=[]))["ids"]
        current = current[np.isin(versions[current], passing)]
    hits = find_fragment(fragments[0], notes, other_readings=fragments[1:], among=current, limit=limit)
    return [(int(versions[hit.melody]), hit) for hit in hits]
