"""Searching for typed notes, which can be read in several ways where their octaves were left out."""

from collections.abc import Sequence
from typing import Any

from corpus.notation.typed import Typed
from similarity.alignment.fragments import Fragment
from similarity.search.relatives import FragmentHit, search_fragment


def typed_fragments(typed: Typed, *, rhythm: bool = True) -> list[Fragment]:
    """The likeliest reading first."""
    return [
        Fragment.of(typed.melody, rhythm=rhythm and typed.has_rhythm),
        *map(Fragment, typed.other_octaves),
    ]


def search_fragments(fragments: Sequence[Fragment], limit: int, **filters: Any) -> list[FragmentHit]:
    """Each melody's best hit for any of the fragments, best first. Ties go to the earlier fragment."""
    hits = [hit for fragment in fragments for hit in search_fragment(fragment, limit, **filters)]
    best: dict[str, FragmentHit] = {}
    for hit in sorted(hits, key=lambda hit: -hit.score):
        best.setdefault(hit.record.pk, hit)
    return list(best.values())[:limit]
