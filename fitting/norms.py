"""Fits and checks the confidence in a suggested norm, by acting out a curator's half-sorted collection."""

from collections.abc import Iterator

import autograd.numpy as anp
import numpy as np

from fitting.descent import descend, new_network
from fitting.samples import Pool, draw_collections
from similarity.alignment.family import Ranking, rank_relatives
from similarity.alignment.network import Network, predict
from similarity.alignment.norms import describe_norms

Case = tuple[Ranking, list[int | None], int | None]
CANDIDATES = 8
BATCH, RATE, DECAY = 128, 0.02, 0.01


def draw_cases(pool: Pool, family: Network, collections: int, seed: int = 1) -> Iterator[Case]:
    """An unclassified melody's ranking, the norms known in it, and its own norm if that has been made yet.

    From 10% to 60% of the melodies are unclassified, as are up to 40% of the norms as a whole.
    """
    random = np.random.default_rng(seed)
    for collection in draw_collections(pool, collections, random):
        norms = collection.norms
        made = random.random(norms.max() + 1) > random.uniform(0, 0.4)
        known = made[norms] & (random.random(len(norms)) > random.uniform(0.1, 0.6))
        for query in random.permutation(np.flatnonzero(~known))[:60]:
            ranking = rank_relatives(collection.candidates(query), family, pool.aligner.scoring)
            labels = [int(norms[melody]) if known[melody] else None for melody in ranking.melodies]
            yield ranking, labels, int(norms[query]) if norms[query] in norms[known] else None


def fit_norms(cases: list[Case], steps: int) -> Network:
    """By the cross-entropy of a choice among the candidates and "no norm fits", whose odds are 1."""
    random = np.random.default_rng(0)
    inputs = np.zeros((len(cases), CANDIDATES, 5), np.float32)
    present, right = np.zeros((2, len(cases), CANDIDATES), bool)
    for case, (ranking, labels, norm) in enumerate(cases):
        places, evidence = (part[:CANDIDATES] for part in describe_norms(ranking, labels))
        inputs[case, : len(places)], present[case, : len(places)] = evidence, True
        right[case, : len(places)] = [labels[place] == norm for place in places]

    def loss(network: Network, step: int) -> float:
        batch = random.integers(len(cases), size=BATCH)
        log_odds = predict(network, inputs[batch].reshape(-1, inputs.shape[2])).reshape(BATCH, -1)
        total = anp.sum(anp.exp(anp.clip(log_odds, -30, 30)) * present[batch], 1)
        return anp.mean(anp.log1p(total) - anp.sum(log_odds * right[batch], 1))

    return descend(loss, new_network([inputs.shape[2], 8, 1], random), steps, RATE, DECAY)
