"""Fits the clustering that proposes norms, on collections of many kinds drawn from labelled melodies.

The network that judges merges learns from the groups that its own earlier merges made. The
confidence is then fitted on further collections.
"""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import autograd.numpy as anp
import numpy as np
from scipy.sparse import csr_array

from corpus.notation.melody import Melody
from fitting.descent import descend, new_network
from similarity.alignment.linking import link_scores
from similarity.alignment.neighbours import Neighbours
from similarity.alignment.network import Network, predict
from similarity.alignment.tracks import encode_folded
from similarity.clustering.evidence import describe_members
from similarity.clustering.graph import SIZE, Graph, link_graph
from similarity.clustering.merging import THRESHOLD, Judge, Merged, Model, merge_groups


class Drawn(NamedTuple):
    graph: Graph
    norms: np.ndarray

    def merge(self, judge: Judge, threshold: float) -> Merged:
        return merge_groups(self.graph, np.zeros(len(self.norms), bool), judge, threshold)

    def shares(self, graph: Graph) -> csr_array:
        """For each group, the share of its melodies that is in each norm."""
        return csr_array((1 / graph.members[graph.group_of, SIZE], (graph.group_of, self.norms)))


def all_link_scores(melodies: Sequence[Melody]) -> tuple[np.ndarray, np.ndarray]:
    """Of every pair, as the index scores them, and the melodies' lengths."""
    encoded = encode_folded(melodies)
    order, scores = np.argsort(-encoded.lengths), np.zeros((len(melodies),) * 2, np.float32)
    for first in range(0, len(order), 128):
        rows, columns = order[first : first + 128], order[first:]
        scores[np.ix_(rows, columns)] = link_scores(encoded, rows, encoded, columns)
    return np.maximum(scores, scores.T), np.array([len(melody) for melody in melodies])


def fit_discovery(scores: np.ndarray, lengths: np.ndarray, norms: np.ndarray, collections: int) -> Model:
    random = np.random.default_rng(0)
    evidence: list[np.ndarray] = []
    related: list[np.ndarray] = []
    model = None
    for count in collections // 3 + 1, collections, collections:
        for drawn in draw_collections(scores, norms, lengths, count, random):
            drawn.merge(_recording(drawn, model, evidence, related, random), THRESHOLD - 0.7)
        model = Model(_fit(np.vstack(evidence), np.concatenate(related), (48, 24), 50 * count, random), [])
    assert model

    evidence, related = [], []
    for drawn in draw_collections(scores, norms, lengths, collections, random):
        merged = drawn.merge(model.judge, THRESHOLD)
        group = merged.graph.group_of
        sizes = merged.graph.members[group, SIZE]
        placed = np.flatnonzero((sizes > 1) & (random.random(len(sizes)) < 20 / sizes))
        evidence.append(describe_members(drawn.graph, *merged)[placed])
        own = drawn.shares(merged.graph)[group, drawn.norms] * sizes
        related.append((own[placed] - 1) / (sizes[placed] - 1))
    member = _fit(np.vstack(evidence), np.concatenate(related), (8,), 20 * collections, random)
    return Model(model.merge, member)


def draw_collections(
    scores: np.ndarray, norms: np.ndarray, lengths: np.ndarray, count: int, random: np.random.Generator
) -> Iterator[Drawn]:
    """`count` collections, and twice as many tiny ones.

    The scores of each are bent a little, as another tradition's might be. No labelled norm has more than
    50 melodies, so in some collections a few norms are enlarged with simulated variants.
    """
    for tiny in (False, True, True) * count:
        sizes = (2, 60) if tiny else (60, max(0.5 * len(norms), 61))
        chosen = _draw_melodies(norms, np.exp(random.uniform(*np.log(sizes))), tiny, random)
        if random.random() < (0.1 if tiny else 0.25):
            for norm in random.choice(np.unique(norms[chosen]), 2):
                more = round(np.exp(random.uniform(1, 3 if tiny else 6.5)))
                chosen = np.append(chosen, random.choice(chosen[norms[chosen] == norm], more))
            noise = np.triu(random.normal(0, 0.08, (len(chosen),) * 2))
            among = np.where(
                chosen[:, None] == chosen, random.uniform(0.45, 1), scores[np.ix_(chosen, chosen)]
            )
            among = among ** np.exp(noise + noise.T)
        else:
            among = scores[np.ix_(chosen, chosen)]
        neighbours, every = Neighbours.empty(len(chosen)), np.arange(len(chosen))
        neighbours.offer_best(every, every, among)
        neighbours.scores[:] **= np.exp(
            random.normal(0, 0.05) - (random.random() < 0.25) * random.uniform(0, 0.4)
        )
        yield Drawn(link_graph(neighbours, lengths[chosen]), norms[chosen])


def _draw_melodies(
    norms: np.ndarray, wanted: float, thinned: bool, random: np.random.Generator
) -> np.ndarray:
    """Some collections have only large norms, as a study's has. In others most melodies are alone."""
    sizes = np.bincount(norms)
    keys = random.exponential(size=len(sizes)) / np.maximum(sizes, 1e-9) ** random.choice([0, 0, 1, 2])
    alone, share = random.choice([0, 0, 0, 0.5]), random.uniform(0.1, 1) if thinned else 1
    chosen: list[int] = []
    for norm in np.argsort(keys):
        members = random.permutation(np.flatnonzero(norms == norm))
        chosen += members[: 1 if random.random() < alone else max(round(share * len(members)), 1)].tolist()
        if len(chosen) >= wanted:
            break
    return np.array(chosen)


def _recording(
    drawn: Drawn,
    model: Model | None,
    evidence: list[np.ndarray],
    related: list[np.ndarray],
    random: np.random.Generator,
) -> Judge:
    """Judges by the model or, at first, by the truth with noise, and notes down some of what it was asked."""

    def judge(graph: Graph, pairs: np.ndarray, rows: np.ndarray) -> np.ndarray:
        shares = drawn.shares(graph)
        truth = (shares[graph.first[pairs]] * shares[graph.second[pairs]]).sum(1)
        odds = model.judge(graph, pairs, rows) if model else 6 * truth - 5 + random.normal(0, 1.5, len(pairs))
        # Which are kept depends on the evidence alone, so the odds stay true.
        weight = np.minimum(*graph.members[[graph.first[pairs], graph.second[pairs]], SIZE]) ** 0.5
        interest = np.where(abs(odds) < 4, 1, 0.15) if model else 0.1
        kept = random.random(len(pairs)) < interest * weight * min(10 / len(drawn.norms) ** 0.55, 0.7)
        evidence.append(rows[kept])
        related.append(truth[kept])
        return odds

    return judge


def _fit(
    evidence: np.ndarray,
    related: np.ndarray,
    hidden: tuple[int, ...],
    steps: int,
    random: np.random.Generator,
) -> Network:
    """The log odds, from the share of pairs that were related."""

    def loss(network: Network, step: int) -> float:
        batch = random.integers(len(related), size=256)
        odds = predict(network, evidence[batch])[:, 0]
        return anp.mean(anp.logaddexp(0, odds) - related[batch] * odds)

    return descend(loss, new_network([evidence.shape[1], *hidden, 1], random), steps, 0.006, 0.1)


def as_json(model: Model) -> str:
    text = json.dumps(
        model._asdict(), separators=(",", ":"), default=lambda a: a.astype(float).round(4).tolist()
    )
    return text + "\n"
