"""A closer look at one query and its few candidates than the index can afford for every pair.

The query is aligned again in more transpositions, in other orders and in parts. That finds relatives whose
sections have changed places, that jump an octave, or that share only a section or their opening.
"""

from typing import NamedTuple

import numpy as np

from similarity.alignment.kernel import UNIT
from similarity.alignment.scores import Scoring, as_share, indexes, raw_scores
from similarity.alignment.tracks import EncodedMelodies, join_encoded

_TRIES = 4  # transpositions, since the likeliest is often wrong for a part of a melody
_EDGE = 15  # the notes of an opening or a close
_MOST = 400  # the notes of a melody that are aligned again, which keeps a search among long ones quick


class SecondLook(NamedTuple):
    scores: np.ndarray  # as those of `align`, with the query in the order that suits each candidate best
    evidence: list[np.ndarray]  # columns, scaled to about a mean of 0 and a spread of 1


def look_again(encoded: EncodedMelodies, swapped: np.ndarray, scoring: Scoring) -> SecondLook:
    """For each melody after the first, which is the query. `swapped` is that with its halves swapped."""
    melodies = encoded.passages(encoded.starts[:-1], np.minimum(encoded.lengths, _MOST))
    query, candidates, middle = melodies[0], np.arange(1, len(encoded)), melodies.lengths[0] // 2
    forms = join_encoded([query, swapped[:_MOST], query[: middle + 1], query[middle:]])
    whole, turned, first, second = raw_scores(forms, np.arange(4), melodies, candidates, scoring, _TRIES)[0]
    own, own_turned, own_first, own_second = scoring.own_scores(forms, np.arange(4))
    theirs, even = scoring.own_scores(melodies, candidates), encoded.even[0] & encoded.even[1:]
    as_it_is, as_swapped = (
        as_share(raw, ours, theirs, even, scoring) for raw, ours in ((whole, own), (turned, own_turned))
    )
    scores, full, edges = (
        np.maximum(as_it_is, as_swapped),
        np.sqrt(own * theirs),
        np.minimum(encoded.lengths, _EDGE),
    )
    evidence = [
        *(5 * share - 1.2 for share in (as_it_is, scores)),
        *(2 * np.log(share + 0.03) + 2.6 for share in (as_it_is, as_swapped, scores)),
        np.full(len(scores), 10 * (as_swapped.max(initial=0) - as_it_is.max(initial=0))),
        4 * whole / own - 1.5,
        4 * whole / theirs - 1.5,
        np.log(whole / UNIT**2 + 1) - 2,
        2 * np.log(theirs / UNIT**2 / melodies.lengths[1:]),
        np.full(len(scores), 2 * np.log(own / UNIT**2 / len(query))),
        4 * first / own_first - 1.5,
        4 * second / own_second - 1.5,
        5 * (first + second) / full - 2,
        10 * (first + second - whole) / full,
        *_compare_passages(encoded.passages(encoded.starts[:-1], edges), scoring),
        *_compare_passages(encoded.passages(encoded.starts[1:] - edges, edges), scoring),
    ]
    return SecondLook(scores, evidence)


def _compare_passages(passages: EncodedMelodies, scoring: Scoring) -> list[np.ndarray]:
    every = np.arange(len(passages))
    scores = raw_scores(passages, indexes(0), passages, every[1:], scoring, _TRIES + 1)[0][0]
    own = scoring.own_scores(passages, every)
    return [4 * scores / np.sqrt(own[0] * own[1:]) - 1.5, np.log(scores / UNIT**2 + 1) - 1.5]
