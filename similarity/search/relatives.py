"""Searching the collection: a melody's relatives and its likeliest norms.

Every record that is returned comes with its `current` version and its `norm`, and is not archived.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from corpus.melodies.derived import music
from corpus.melodies.records import melodies_of, unarchived
from corpus.models import MelodyRecord, Norm
from corpus.notation.melody import Melody
from groundwork.derived import derived
from similarity.alignment.family import Candidates, Ranking, rank_relatives
from similarity.alignment.linking import find_neighbours, link_scores
from similarity.alignment.neighbours import NEAREST, Neighbours
from similarity.alignment.norms import likeliest_norms
from similarity.alignment.scores import indexes
from similarity.alignment.tracks import encode_folded, encode_swapped, join_encoded
from similarity.search.held import HeldMelodies, held_melodies, unpack_encoded
from similarity.search.index_rows import ENCODED, NEIGHBOURS, records_of, unpack_lists

_CONTEXT = 2 * NEAREST  # the melodies that stand in for the collection while it has no index


class Relative(NamedTuple):
    record: MelodyRecord
    score: float  # by `family`


class NormSuggestion(NamedTuple):
    norm: Norm
    confidence: float
    nearest: MelodyRecord  # the member that is the likeliest relative


class Suggestions(NamedTuple):
    norms: list[NormSuggestion]  # the likeliest first
    no_norm: float  # the chance that the melody belongs to none of the collection's norms


def find_relatives(record: MelodyRecord, limit: int = 20, *, indexed: bool = False) -> list[Relative]:
    """The likeliest first, and never more than `NEAREST + FURTHER`.

    `indexed` says that the index is up to date. The ranking is then kept until the collection changes.
    """
    rankings = _kept_ranking(record.current_id) if indexed else _rank([record.current_id])
    return _relatives(rankings, limit)[0]


def relatives_of(records: Sequence[MelodyRecord], limit: int = 20) -> list[list[Relative]]:
    """`find_relatives` for each of several melodies, in a fixed number of queries."""
    return _relatives(_rank([record.current_id for record in records]), limit)


@derived(music)
def _kept_ranking(version: int) -> list[Ranking]:
    return _rank([version])


def _relatives(rankings: Sequence[Ranking], limit: int) -> list[list[Relative]]:
    nearest = [
        dict(zip(ranking.melodies[:limit].tolist(), ranking.family_scores.tolist(), strict=False))
        for ranking in rankings
    ]
    found = records_of(version for scores in nearest for version in scores)
    return [[Relative(found[pk], score) for pk, score in scores.items() if pk in found] for scores in nearest]


def suggest_norms(records: Sequence[MelodyRecord], limit: int = 3) -> list[Suggestions]:
    """For each melody, judged by the norms of its relatives and not by any that it has itself."""
    rankings = _rank([record.current_id for record in records])
    relatives = {version for ranking in rankings for version in ranking.melodies.tolist()}
    norm_of = dict(unarchived().filter(current_id__in=relatives).values_list("current_id", "norm_id"))
    shown, no_norm = [], []
    for ranking in rankings:
        versions = ranking.melodies.tolist()
        candidates = likeliest_norms(ranking, [norm_of.get(version) for version in versions])
        shown.append({versions[one.nearest]: one.confidence for one in candidates[:limit]})
        no_norm.append(max(1 - sum(one.confidence for one in candidates), 0))
    nearest = records_of(version for confidences in shown for version in confidences)
    return [
        Suggestions(
            [
                NormSuggestion(record.norm, confidence, record)
                for version, confidence in confidences.items()
                if (record := nearest.get(version)) and record.norm
            ],
            chance,
        )
        for confidences, chance in zip(shown, no_norm, strict=True)
    ]


def _rank(queries: list[int]) -> list[Ranking]:
    melodies = melodies_of(queries)
    rankings = _from_lists(melodies)
    for version in melodies.keys() - rankings.keys():
        rankings[version] = _from_all_melodies(version, melodies[version], held_melodies())
    return [rankings[version] for version in queries]


def _from_lists(queries: dict[int, Melody]) -> dict[int, Ranking]:
    """For the versions that the index can answer for. It cannot while the newest melody is not yet in it."""
    newest = unarchived().order_by("-current_id").values_list("current__neighbours__edition", flat=True)
    if newest.first() != NEIGHBOURS.edition:
        return {}
    known: dict[int, bytes | memoryview] = {}

    def grow(nodes: dict[int, list[int]], more: Callable[[list[int]], list[int]]) -> dict[int, list[int]]:
        """Adds to each query's nodes, and loads their lists. A query that lacks one of them is given up."""
        nodes = {query: [*own, *more(own)] for query, own in nodes.items()}
        wanted = unarchived().filter(current_id__in={pk for own in nodes.values() for pk in own} - {*known})
        known.update(wanted.values_list("current_id", "current__neighbours__value"))
        nodes = {query: [pk for pk in own if pk in known] for query, own in nodes.items() if query in known}
        return {query: own for query, own in nodes.items() if all(known[pk] for pk in own)}

    def lists(own: list[int]) -> Neighbours:
        return unpack_lists([known[pk] for pk in own])

    nodes = grow({query: [query] for query in queries}, lambda own: [])
    nodes = grow(nodes, lambda own: lists(own).melodies[0].tolist())
    nodes = grow(nodes, lambda own: lists(own).further(np.array(own)).tolist())
    notes = ENCODED.read({pk for own in nodes.values() for pk in own})
    swapped = encode_swapped(queries[query] for query in nodes)
    return {
        query: rank_relatives(
            Candidates(np.array(own), lists(own), unpack_encoded(notes[pk] for pk in own), swapped[place])
        )
        for place, (query, own) in enumerate(nodes.items())
        if all(pk in notes for pk in own)
    }


def _from_all_melodies(version: int, melody: Melody, held: HeldMelodies) -> Ranking:
    """Aligns the melody with all, and ranks the closest as a small collection of their own."""
    query = encode_folded([melody])
    others = held.current[held.versions[held.current] != version]
    scores = link_scores(query, indexes(0), held.encoded, others)[0]
    closest = np.sort(np.argsort(-scores, kind="stable")[:_CONTEXT])
    encoded = join_encoded([query[0], *(held.encoded[place] for place in others[closest])])
    ranking = rank_relatives(Candidates.of(0, find_neighbours(encoded), encoded, encode_swapped([melody])[0]))
    return ranking._replace(melodies=held.versions[others[closest]][ranking.melodies - 1])
