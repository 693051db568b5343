"""Fits the network of `family`, on queries in many collections."""

from itertools import chain

import autograd.numpy as anp
import numpy as np

from fitting.descent import descend, new_network
from fitting.samples import Collection, Pool, draw_collections, draw_handfuls
from similarity.alignment.family import describe_candidates
from similarity.alignment.neighbours import FURTHER, NEAREST
from similarity.alignment.network import Network, predict
from similarity.alignment.scores import Scoring

HIDDEN = [48, 24]
QUERIES = 80  # from each collection
MIXED = 0.55  # the share of the collections in which some melodies are rewritten
BATCH, RATE, DECAY = 32, 0.005, 0.3


def describe_query(collection: Collection, query: int, scoring: Scoring) -> tuple[np.ndarray, np.ndarray]:
    """The evidence on a query's candidates, and for each: 1 a relative, -1 not, or 0 absent."""
    candidates = collection.candidates(query)
    rows, norms = describe_candidates(candidates, scoring), collection.norms[candidates.nodes]
    related, missing = norms[1:] == norms[0], NEAREST + FURTHER - len(rows)
    return np.pad(rows, ((0, missing), (0, 0))).astype(np.float16), np.pad(2 * related - 1, (0, missing))


def draw_queries(pool: Pool, collections: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """`describe_query` for many queries. Rewritten melodies are drawn more often than the others."""
    random, described = np.random.default_rng(seed), []
    for collection in chain(
        draw_collections(pool, collections, random, MIXED), draw_handfuls(pool, 3 * collections, random)
    ):
        size, rewritten = len(collection.norms), collection.rewritten
        chance = 1 + rewritten * size / max(rewritten.sum(), 1)
        chance *= np.where(np.bincount(collection.norms)[collection.norms] > 1, 1, 0.5)
        for query in random.choice(size, min(QUERIES, size // 2), replace=False, p=chance / chance.sum()):
            described.append(describe_query(collection, query, pool.aligner.scoring))
    evidence, truth = zip(*described, strict=True)
    return np.array(evidence), np.array(truth, np.int8)


def fit_family(evidence: np.ndarray, truth: np.ndarray, steps: int) -> Network:
    """The loss asks for each query's relatives to come first, and for the odds to be true across queries."""
    random = np.random.default_rng(0)

    def loss(network: Network, step: int) -> float:
        batch = random.integers(len(evidence), size=BATCH)
        rows = evidence[batch].reshape(-1, evidence.shape[2]).astype(np.float32)
        log_odds = predict(network, rows).reshape(BATCH, -1)
        relatives, strangers = np.float32(truth[batch] > 0), np.float32(truth[batch] < 0)
        odds = anp.exp(anp.clip(log_odds, -30, 30))
        outranked = anp.log1p(anp.sum(odds * strangers, 1, keepdims=True) / odds)
        untrue = (relatives + strangers) * anp.log1p(odds) - relatives * log_odds
        return anp.sum(outranked * relatives / relatives.sum(1, keepdims=True).clip(1) + 0.1 * untrue) / BATCH

    return descend(loss, new_network([evidence.shape[2], *HIDDEN, 1], random), steps, RATE, DECAY)
