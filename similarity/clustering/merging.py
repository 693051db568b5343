"""Merging groups in rounds, the surest merges first.

In each round every group joins the one that it most likely shares a norm with, if the odds reach the round's
threshold. A network gives the odds. `python -m fitting discovery` makes its weights from the Meertens Tune
Collections (Meertens Institute, www.liederenbank.nl/mtc, CC BY-NC-SA 3.0).
"""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array

from similarity.alignment.network import Network, predict
from similarity.clustering.evidence import describe_pairs
from similarity.clustering.graph import Graph

WEIGHTS = Path(__file__).with_name("weights.json")
THRESHOLD = 0.0  # the log odds that a merge needs in the last rounds; chosen on the `fit` split
_ABOVE = (5, 4, 3.3, 2.6, 2, 1.5, 1, 0.6, 0.3)  # what the earlier rounds ask for beyond that
_ROUNDS_AT_THE_LAST = 6
_FAINT = 0.24  # on `fit`, the best of ten strangers scores more once in a hundred times
_ODDS_IF_FAINT = -2.5

# Is given a graph, some of its pairs and the evidence on them, and returns the log odds on each.
Judge = Callable[[Graph, np.ndarray, np.ndarray], np.ndarray]


class Model(NamedTuple):
    merge: Network  # the log odds that a melody of one group and a melody of the other are in one norm
    member: Network  # the log odds that a melody and another of its group are in one norm

    def judge(self, graph: Graph, pairs: np.ndarray, evidence: np.ndarray) -> np.ndarray:
        return predict(self.merge, evidence)[:, 0]

    def judge_warily(self, graph: Graph, pairs: np.ndarray, evidence: np.ndarray) -> np.ndarray:
        """Among a handful of melodies, the network would trust the nearest however faint the likeness."""
        odds = self.judge(graph, pairs, evidence)
        return np.where(graph.peak[pairs] < _FAINT, odds.clip(max=_ODDS_IF_FAINT), odds)


@cache
def fitted_model() -> Model:
    stored = json.loads(WEIGHTS.read_text("utf-8"))
    merge, member = ([np.array(layer, np.float32) for layer in stored[name]] for name in ("merge", "member"))
    return Model(merge, member)


class Merged(NamedTuple):
    graph: Graph
    joining: np.ndarray  # for each melody, the log odds of its first merge, its last and its weakest
    further: np.ndarray  # for each group, its best log odds on a merge that was not made


def merge_groups(graph: Graph, fixed: np.ndarray, judge: Judge, threshold: float = THRESHOLD) -> Merged:
    """Groups that are `fixed` take others in, but never join another, so no two of them end as one."""
    joining = np.full((len(graph.group_of), 3), np.nan, np.float32)
    partner, odds = _best_partners(graph, judge)
    for above in (*_ABOVE, *[0] * _ROUNDS_AT_THE_LAST):
        moving = np.flatnonzero((odds >= threshold + above) & ~fixed)
        if not len(moving):
            continue
        merging = np.full(len(graph), np.nan, np.float32)
        np.fmax.at(merging, partner[moving], odds[moving])
        merging[moving] = odds[moving]
        now = merging[graph.group_of]
        first, last, weakest = joining.T
        first, last = np.where(np.isnan(first), now, first), np.where(np.isnan(now), last, now)
        joining = np.column_stack([first, last, np.fmin(weakest, now)])

        into = _joined(len(graph), moving, partner[moving])
        graph, fixed = graph.merged(into), np.bincount(into, fixed) > 0
        partner, odds = _best_partners(graph, judge)
    return Merged(graph, np.nan_to_num(joining), odds)


def _joined(count: int, moving: np.ndarray, partners: np.ndarray) -> np.ndarray:
    """The new number of each group."""
    from scipy.sparse.csgraph import connected_components  # large, and only a job needs it

    arrows = coo_array((np.ones(len(moving), bool), (moving, partners)), (count, count))
    return connected_components(arrows, directed=False)[1]


def _best_partners(graph: Graph, judge: Judge) -> tuple[np.ndarray, np.ndarray]:
    pairs, evidence = describe_pairs(graph)
    odds = np.tile(judge(graph, pairs, evidence), 2)
    ours = np.concatenate([graph.first[pairs], graph.second[pairs]])
    theirs = np.concatenate([graph.second[pairs], graph.first[pairs]])
    best, partner = np.full(len(graph), -np.inf, odds.dtype), np.zeros(len(graph), np.int64)
    np.maximum.at(best, ours, odds)
    np.maximum.at(partner, ours, np.where(odds == best[ours], theirs, 0))
    return partner, best
