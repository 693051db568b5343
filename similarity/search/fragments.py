"""Searching the collection for the places that hold a fragment."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from django.contrib.postgres.aggregates import ArrayAgg

from corpus.melodies.listing import filter_state
from corpus.melodies.search import is_narrowing, narrow
from corpus.models import MelodyRecord
from corpus.notation.typed import Typed
from groundwork.derived import derived
from similarity.alignment.fragments import Fragment, Hit, find_fragment
from similarity.search.held import held_written_notes
from similarity.search.index_rows import records_of, searchable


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
    searched = len(held_written_notes().current)
    hits: list[tuple[int, Hit]] = []
    for fragment in fragments:
        as_key = Fragment(tuple(fragment.midi), fragment.lengths and tuple(fragment.lengths))
        hits += _hits(as_key, limit, searched, **filters).items()
    best: dict[int, Hit] = {}
    for version, hit in sorted(hits, key=lambda found: -found[1].score):
        best.setdefault(version, hit)
    records = records_of(list(best)[:limit])
    return [
        FragmentHit(records[version], hit.score, hit.transposition, hit.notes, hit.same_pitch)
        for version, hit in best.items()
        if version in records
    ]


@derived(filter_state)
def _hits(fragment: Fragment, limit: int, searched: int, **filters: Any) -> dict[int, Hit]:
    """Kept for the further pages and the download. `searched` grows while an import's notes are read."""
    notes, versions, current = held_written_notes()
    if is_narrowing(filters):
        passing = narrow(searchable(), **filters).aggregate(ids=ArrayAgg("current_id", default=[]))["ids"]
        current = current[np.isin(versions[current], passing)]
    hits = find_fragment(fragment, notes, among=current, limit=limit)
    return {int(versions[hit.melody]): hit for hit in hits}
