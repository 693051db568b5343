"""Proposing new norms, and merges and splits of those that are given. A melody is named by its place."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from similarity.alignment.neighbours import Neighbours
from similarity.alignment.network import predict
from similarity.clustering.evidence import describe_members, describe_pairs, links_within
from similarity.clustering.graph import SCORE, SIZE, Graph, link_graph
from similarity.clustering.merging import fitted_model, merge_groups

NO_NORM = -1
LEAST_FOR_A_MERGE = 0.5
LEAST_FOR_A_SPLIT = 0.9  # higher, since a curator has seen a likeness that the measure may have missed
_NEAR = 3


class Group(NamedTuple):
    members: list[int]  # the reference first, then the others, the surest first
    confidences: list[float]  # for each, the expected share of the others that are its relatives
    given: int  # the given norm that it holds, or NO_NORM for a new one
    near: list[int]  # the references of up to three other groups that it might join, the likeliest first

    @property
    def reference(self) -> int:
        """The member with the highest sum of scores with the others."""
        return self.members[0]

    @property
    def confidence(self) -> float:
        """The chance that two of its melodies, drawn at random, are relatives."""
        return sum(self.confidences) / len(self.confidences)


class Regrouping(NamedTuple):
    """Two given norms that look like one, or two parts of one that look like two."""

    moving: list[int]  # each begins with its most typical melody
    staying: list[int]
    confidence: float


class Discovery(NamedTuple):
    groups: list[Group]  # the new norms, and each given one with the melodies that join it; the surest first
    merges: list[Regrouping]

    def numbers(self, size: int) -> np.ndarray:
        """For each melody the place of its group. A melody that is in none gets a number of its own."""
        numbers = np.arange(size) + len(self.groups)
        for number, group in enumerate(self.groups):
            numbers[group.members] = number
        return np.unique(numbers, return_inverse=True)[1]


def discover(
    neighbours: Neighbours,
    lengths: np.ndarray,
    given: np.ndarray | None = None,
    ruled_out: Iterable[tuple[int, int]] = (),
) -> Discovery:
    """`lengths` are the melodies' numbers of notes, and `given` has each one's norm as a number, or NO_NORM.

    Given norms stay whole and apart. For each melody and norm in `ruled_out`, their links are not counted.
    """
    model, alone = fitted_model(), link_graph(neighbours, lengths)
    given = np.full(len(alone), NO_NORM) if given is None else given
    alone = _without(alone, given, ruled_out)
    start = alone.merged(_numbered(np.where(given == NO_NORM, -1 - np.arange(len(alone)), given)))
    merged = merge_groups(start, _norm_of_groups(start, given) != NO_NORM, model.judge_warily)
    graph, norms = merged.graph, _norm_of_groups(merged.graph, given)
    confidences = expit(predict(model.member, describe_members(alone, *merged))[:, 0])
    members = _members(alone, graph, confidences)
    wanted = (graph.members[:, SIZE] > 1) | (norms != NO_NORM)

    pairs, evidence = describe_pairs(graph)
    chances = expit(model.judge_warily(graph, pairs, evidence))
    ends = np.column_stack([graph.first[pairs], graph.second[pairs]])
    near: list[list[int]] = [[] for _ in members]
    merges = []
    order = np.argsort(-chances, kind="stable")
    for pair in order[wanted[ends[order]].all(1)]:
        first, second = ends[pair]
        near[first].append(members[second][0])
        near[second].append(members[first][0])
        if NO_NORM not in norms[ends[pair]] and chances[pair] >= LEAST_FOR_A_MERGE:
            sides = ([m for m in members[group] if given[m] != NO_NORM] for group in (first, second))
            moving, staying = sorted(sides, key=len)
            merges.append(Regrouping(moving, staying, float(chances[pair])))
    groups = [
        Group(members[g], confidences[members[g]].tolist(), int(norms[g]), near[g][:_NEAR])
        for g in np.flatnonzero(wanted)
    ]
    return Discovery(sorted(groups, key=lambda group: -group.confidence), merges)


def propose_splits(
    neighbours: Neighbours, lengths: np.ndarray, given: np.ndarray, references: Collection[int] = ()
) -> list[Regrouping]:
    """Parts of two or more melodies that a clustering without any norms keeps apart from the main part.

    That is the part with the norm's reference, or else the largest.
    """
    if (given == NO_NORM).all():
        return []
    model, alone = fitted_model(), link_graph(neighbours, lengths)
    free = merge_groups(alone, np.zeros(len(alone), bool), model.judge_warily).graph
    parts = alone.merged(_numbered(free.group_of * np.int64(given.max() + 2) + given + 1))
    norms, sizes = _norm_of_groups(parts, given), parts.members[:, SIZE]
    led = [part for part in parts.group_of[list(references)] if sizes[part] > 1]
    main_of = {norms[part]: part for part in [*np.argsort(sizes, kind="stable"), *led]}
    pairs, evidence = describe_pairs(
        parts, also=(norms[parts.first] == norms[parts.second]) & (norms[parts.first] != NO_NORM)
    )
    ends = zip(parts.first[pairs].tolist(), parts.second[pairs].tolist(), strict=True)
    together = dict(zip(ends, expit(model.judge_warily(parts, pairs, evidence)).tolist(), strict=True))
    members, splits = _members(alone, parts, np.zeros(len(alone))), []
    for part in np.flatnonzero((norms != NO_NORM) & (sizes > 1)).tolist():
        main = int(main_of[norms[part]])
        confidence = 1 - together.get((min(part, main), max(part, main)), 0)
        if part != main and confidence >= LEAST_FOR_A_SPLIT:
            splits.append(Regrouping(members[part], members[main], confidence))
    return sorted(splits, key=lambda split: -split.confidence)


def _without(alone: Graph, given: np.ndarray, ruled_out: Iterable[tuple[int, int]]) -> Graph:
    step = given.max(initial=0) + 2
    keys = [melody * step + norm + 1 for melody, norm in ruled_out if norm <= step - 2]
    cut = np.isin(alone.first * step + given[alone.second] + 1, keys)
    return alone.only(~(cut | np.isin(alone.second * step + given[alone.first] + 1, keys)))


def _numbered(values: np.ndarray) -> np.ndarray:
    return np.unique(values, return_inverse=True)[1]


def _norm_of_groups(graph: Graph, given: np.ndarray) -> np.ndarray:
    norms = np.full(len(graph), NO_NORM)
    np.maximum.at(norms, graph.group_of, given)
    return norms


def _members(alone: Graph, graph: Graph, confidences: np.ndarray) -> list[list[int]]:
    """Of each group: the most typical, then the others by falling confidence."""
    typicality = links_within(alone, graph.group_of)[:, SCORE]
    order = np.lexsort((-typicality, graph.group_of))
    starts = np.searchsorted(graph.group_of[order], np.arange(len(graph)))
    ranked = confidences.copy()
    ranked[order[starts]] = np.inf
    return [part.tolist() for part in np.split(np.lexsort((-ranked, graph.group_of)), starts)[1:]]
