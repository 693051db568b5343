"""Retrieval metrics, each between 0 and 1, with 1 for a perfect ranking.

The ground truth for a query is partially ordered: its relevant melodies come in groups, closest first, and
the order within a group is free. Norm labels are the case of a single group. Average dynamic recall follows
Typke, Veltkamp and Wiering (2006), "A measure for evaluating retrieval techniques based on partially
ordered ground truth lists". MIREX's average precision, `ap`, takes no account of groups: its mean is `map`.

Where scores tie, a metric is its expected value over all orders of the tied melodies, so neither the order
of files nor that of labels can move it. An undefined score (NaN) ranks last.
"""

import numpy as np
from numpy.typing import NDArray

from similarity.measures.scorer import Indexes, Scores

METRICS = {
    "map": "Mean average precision",
    "p@1": "Top hit",
    "adr": "Average dynamic recall",
    "nrgb": "Normalised recall at group boundaries",
    "ap": "Average precision",
    "p@n": "Precision at N",
}


def query_metrics(scores: Scores, relevant: Indexes, groups: Indexes) -> dict[str, float]:
    """Each of `METRICS` for one query.

    `scores` has a value for every candidate, and none for the query itself. `relevant` gives the places of
    the N relevant candidates, and `groups` the group of each, where lower is closer.
    """
    costs = np.where(np.isnan(scores), np.inf, -scores)
    ordered = np.sort(costs)
    ahead = np.searchsorted(ordered, costs[relevant], "left")
    tied = np.searchsorted(ordered, costs[relevant], "right") - ahead

    count = len(relevant)
    cutoffs = np.arange(1, count + 1)
    in_order = np.sort(groups)
    # Dynamic recall at cutoff i admits each group that has begun by place i of the ground truth.
    recall = np.empty(count)
    for group in np.unique(groups):
        here, admitted = in_order == group, groups <= group
        recall[here] = _found(ahead[admitted], tied[admitted], count)[here] / cutoffs[here]
    boundaries = np.append(in_order[1:] != in_order[:-1], True)
    average_precision = _summed_precision(ahead, tied) / count
    return {
        "map": average_precision,
        "p@1": float(_found(ahead[groups == in_order[0]], tied[groups == in_order[0]], 1)[0]),
        "adr": float(recall.mean()),
        "nrgb": float(recall[boundaries].mean()),
        "ap": average_precision,
        "p@n": float(recall[-1]),
    }


def _found(ahead: Indexes, tied: Indexes, depth: int) -> NDArray[np.float64]:
    """How many of these melodies are expected among the first 1, 2, … `depth` results."""
    steps = np.bincount(np.minimum(ahead, depth), 1 / tied, depth + 1)
    steps -= np.bincount(np.minimum(ahead + tied, depth), 1 / tied, depth + 1)
    return steps[:depth].cumsum().cumsum()


def _summed_precision(ahead: Indexes, tied: Indexes) -> float:
    """The expected sum of the precision at each relevant melody's rank.

    After McSherry and Najork (2008), "Computing information retrieval performance measures efficiently in
    the presence of tied scores".
    """
    starts, first, hits = np.unique(ahead, return_index=True, return_counts=True)
    sizes = tied[first]
    tie = np.repeat(np.arange(len(sizes)), sizes)
    place = np.arange(len(tie)) - (sizes.cumsum() - sizes)[tie]
    ranks = starts[tie] + place + 1
    hits_so_far = (hits.cumsum() - hits + 1)[tie] + place * ((hits - 1) / np.maximum(sizes - 1, 1))[tie]
    return float(np.sum((hits / sizes)[tie] * hits_so_far / ranks))
