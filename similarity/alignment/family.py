"""The family score: how likely each of a melody's nearest melodies is to be its relative.

A score of `align` means more between two melodies that resemble little else, and variants that differ
much are often linked by others between them. So a small network weighs each score against the two melodies'
other scores, against the paths that join them among the query's neighbours, and against a second look at
the pair. It reads no labels.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from similarity.alignment.neighbours import ABSENT, FURTHER, NEAREST, Neighbours
from similarity.alignment.network import Network, fitted, predict
from similarity.alignment.scores import Scoring, fitted_scoring
from similarity.alignment.second_look import look_again
from similarity.alignment.tracks import EncodedMelodies

ENOUGH = 20  # in a collection of fewer melodies, `align` alone has a growing say
_EVEN = 0.3  # about the `align` score at which near neighbours are as often relatives as not
_STEEPNESS = 8  # by `align` alone, the odds on a relative are (score / _EVEN) to this power
_RANKS = [0, 1, 3, 7, 15, 31, -1]  # the places in a row of neighbours that describe it
_UNLISTED = 0.85  # a pair that neither melody lists is taken to score this share of their last neighbours
_STRIKING = 0.12  # a score that lies this far above the two melodies' usual scores counts as half a link
_WALK_STEPS, _WALK_FADE = 8, 0.9  # of the long walk from the query, and what is left of it after each step


class Candidates(NamedTuple):
    """A query and its candidates, from `Neighbours.around`. The query comes first."""

    nodes: np.ndarray
    neighbours: Neighbours  # the row of each node
    encoded: EncodedMelodies  # the notes of each node
    swapped: np.ndarray  # the query's notes from `encode_swapped`

    @classmethod
    def of(
        cls, query: int, neighbours: Neighbours, encoded: EncodedMelodies, swapped: np.ndarray
    ) -> "Candidates":
        """From the neighbours and notes of a whole collection."""
        nodes, rows = neighbours.around(query)
        return cls(nodes, rows, encoded.take(nodes), swapped)


def describe_candidates(candidates: Candidates, scoring: Scoring) -> np.ndarray:
    """A row of evidence for each node after the query.

    The unnamed factors and offsets only bring a column near a mean of 0 and a spread of 1, which suits
    the network. It was fitted on exactly these columns, so after any change it must be fitted again.
    """
    nodes, neighbours, encoded, swapped = candidates
    size, listed, lengths = len(nodes), neighbours.scores, encoded.lengths
    scores, rank = _between_nodes(nodes, neighbours)
    known = scores > 0
    scores = np.where(known, scores, _UNLISTED * np.minimum.outer(listed[:, -1], listed[:, -1]))
    # The query's own links are those of the second look, which has a score for every candidate.
    first_look, again = scores[0].copy(), look_again(encoded, swapped, scoring)
    scores[0, 1:] = scores[1:, 0] = again.scores
    last = np.maximum((neighbours.melodies != ABSENT).sum(1, keepdims=True) - 1, 0)
    profile = np.take_along_axis(listed, np.minimum(np.arange(listed.shape[1])[_RANKS], last), axis=1)
    usual = profile[:, -2:].mean(1)  # what each melody scores with its remoter neighbours
    above_usual = scores - (usual[:, None] + usual) / 2

    of_melody = np.vstack([_log_score(profile.T), np.log2(lengths / 64), encoded.even])
    of_query = [np.full(size, value) for value in of_melody[:, 0]]
    of_pair = [_log_score(first_look), known[0].copy(), 10 * above_usual[0]]
    of_pair += [np.log(rank[0]) - 2, np.log(rank[:, 0]) - 2]
    known[0, 1:] = known[1:, 0] = True
    sizes = [np.full(size, np.log(size / 16)), abs(np.log2(lengths / lengths[0]))]
    # Melodies that are written alike draw together, so it matters how the other candidates are written.
    of_all = [np.full(size, value) for value in of_melody[-2:].mean(1)]
    columns = [*of_melody, *of_query, *of_pair, *sizes, *of_all]
    # Three ways to say how strongly two melodies are linked: by score, by score above usual, and by rank.
    for links, totals in (
        (_link_by_score(scores), _link_by_score(listed).sum(1)),
        (_link_by_excess(above_usual), _link_by_excess(listed - usual[:, None]).sum(1)),
        (1 / (rank * rank.T) ** 0.75, np.ones(size)),
    ):
        columns += _walks(links * known, totals)
    # The best path from the query through one other melody, and through two, judged by its weakest link.
    for strength in (scores - 0.25, above_usual):
        through = np.minimum(strength[0, :, None], strength).max(0)
        columns += [8 * through, 8 * np.minimum(through[:, None], strength).max(0)]
    evidence = np.vstack([np.array(columns)[:, 1:], *again.evidence], dtype=np.float32)
    return evidence.T.clip(-6, 6)


def _between_nodes(nodes: np.ndarray, neighbours: Neighbours) -> tuple[np.ndarray, np.ndarray]:
    """For each two nodes: their score if either lists the other, and the second's rank in the first's row."""
    size, lists, order = len(nodes), neighbours.melodies, np.argsort(nodes)
    place = order[np.searchsorted(nodes[order], lists).clip(max=size - 1)]
    rows, ranks = np.nonzero(nodes[place] == lists)
    scores = np.zeros((size, size), np.float32)
    rank = np.full((size, size), 2.0 * lists.shape[1], np.float32)  # far beyond the row, unless listed
    scores[rows, place[rows, ranks]] = neighbours.scores[rows, ranks]
    rank[rows, place[rows, ranks]] = ranks + 1
    return np.maximum(scores, scores.T), rank


def _log_score(scores: np.ndarray) -> np.ndarray:
    return 2 * np.log(scores + 0.05) + 2.3


def _link_by_score(scores: np.ndarray) -> np.ndarray:
    return expit(35 * (scores - _EVEN))  # rises from 0.1 to 0.9 over about 0.13 of score


def _link_by_excess(above_usual: np.ndarray) -> np.ndarray:
    return expit(40 * (above_usual - _STRIKING))


def _walks(links: np.ndarray, totals: np.ndarray) -> list[np.ndarray]:
    """How well a walk from the query, node 0, reaches each node. `totals` includes links leading out."""
    degree = np.maximum(links.sum(1), totals) + 0.05
    steps = (links / np.sqrt(degree[:, None] * degree)).astype(np.float32)
    long_walk, shared = steps[0], links[0] @ links
    for _ in range(_WALK_STEPS):
        long_walk = steps[0] + _WALK_FADE * long_walk @ steps
    reach = [steps[0], steps[0] @ steps, long_walk, shared / degree[0], shared / degree]
    sizes = [degree, np.full(len(degree), degree[0])]
    return [np.log(values + 1e-3) / 2 + 1.5 for values in reach] + [np.log(size) / 2 for size in sizes]


class Ranking(NamedTuple):
    """A melody's candidates, the likeliest relative first."""

    melodies: np.ndarray
    odds: np.ndarray  # the logarithm of the odds on its being a relative
    align_scores: np.ndarray  # 0 for a melody that was reached through others

    @property
    def family_scores(self) -> np.ndarray:
        return np.where(self.align_scores == 1, 1, expit(self.odds))


def rank_relatives(
    candidates: Candidates, network: Network | None = None, scoring: Scoring | None = None
) -> Ranking:
    """A copy of the same tune comes first, and scores 1."""
    nodes, neighbours = candidates.nodes, candidates.neighbours
    evidence = describe_candidates(candidates, scoring or fitted_scoring())
    odds = predict(network or fitted("family"), evidence)[:, 0]
    scores = (nodes[1:, None] == neighbours.melodies[0]) @ neighbours.scores[0]
    # A handful of melodies has no structure to go by, and one of them is always the nearest.
    trust, by_align = min((len(nodes) - 2) / (ENOUGH - 2), 1), _STEEPNESS * np.log(scores / _EVEN + 1e-3)
    odds = trust * odds + (1 - trust) * by_align
    # Where a few dozen others all have relatives, the network expects the query to have one too. So all
    # its odds sink together towards what its best score says, the more so the fewer candidates there are.
    if len(odds):
        odds -= (1 - (len(odds) / (NEAREST + FURTHER)) ** 2) * max(odds.max() - by_align.max(), 0)
    odds[scores == 1] = odds.max(initial=0)
    order = np.lexsort((-odds, scores != 1))
    return Ranking(nodes[1:][order], odds[order], scores[order])


def family_row(candidates: Candidates, aligned: np.ndarray) -> np.ndarray:
    """The family score with every melody. Those beyond the candidates follow in the order of `aligned`."""
    ranking, query = rank_relatives(candidates), candidates.nodes[0]
    scores = np.where(aligned == 1, 1, aligned * ranking.family_scores.min(initial=1) / 2)
    scores[ranking.melodies], scores[query] = ranking.family_scores, 1
    return scores
