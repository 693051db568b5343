"""Collections of many sizes and kinds, drawn from labelled melodies, on which `family` is fitted."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from corpus.notation.melody import Melody
from fitting.notes import Aligner
from fitting.sources import draw_rewrite
from similarity.alignment.family import Candidates
from similarity.alignment.folding import folded_columns, halves_swapped
from similarity.alignment.linking import link_scores
from similarity.alignment.neighbours import Neighbours
from similarity.alignment.tracks import EncodedMelodies, join_encoded

MOST_REWRITTEN, MOST_PAIRS = 250, 400_000  # in one collection: rewritten melodies, and pairs aligned anew


class Collection(NamedTuple):
    norms: np.ndarray
    encoded: EncodedMelodies
    swapped: EncodedMelodies
    neighbours: Neighbours
    rewritten: np.ndarray  # for each melody, whether it is

    @property
    def alone(self) -> np.ndarray:
        """For each melody, whether it has no relative here."""
        return np.bincount(self.norms)[self.norms] == 1

    def candidates(self, query: int) -> Candidates:
        return Candidates.of(query, self.neighbours, self.encoded, self.swapped[query])


class Pool(NamedTuple):
    """Labelled melodies, with the score of each pair as the index would find it."""

    melodies: Sequence[Melody]
    norms: np.ndarray
    aligner: Aligner
    encoded: EncodedMelodies
    swapped: EncodedMelodies
    scores: np.ndarray

    @classmethod
    def of(cls, melodies: Sequence[Melody], norms: np.ndarray, aligner: Aligner) -> "Pool":
        encoded, swapped = _both_forms(melodies, aligner)
        return cls(
            melodies, norms, aligner, encoded, swapped, aligner.score_all(encoded, **link_scores.keywords)
        )

    def collection(self, chosen: np.ndarray, rewritten: Sequence[Melody] = ()) -> Collection:
        """The first of the chosen melodies are replaced by the `rewritten`."""
        encoded, swapped = self.encoded.take(chosen), self.swapped.take(chosen)
        scores = self.scores[chosen][:, chosen]
        every, count = np.arange(len(chosen)), len(rewritten)
        if rewritten:
            encoded, swapped = (
                join_encoded([(new if place < count else old)[place] for place in every])
                for new, old in zip(_both_forms(rewritten, self.aligner), (encoded, swapped), strict=True)
            )
            scores[:count] = link_scores(encoded, every[:count], encoded, every, scoring=self.aligner.scoring)
            scores[:, :count] = scores[:count].T
        neighbours = Neighbours.empty(len(chosen))
        neighbours.offer_best(every, every, scores)
        return Collection(self.norms[chosen], encoded, swapped, neighbours, every < count)


def _both_forms(melodies: Sequence[Melody], aligner: Aligner) -> tuple[EncodedMelodies, EncodedMelodies]:
    columns = folded_columns(melodies)
    return aligner.encode(columns), aligner.encode(halves_swapped(columns))


def draw_collections(
    pool: Pool, count: int, random: np.random.Generator, mixed: float = 0
) -> Iterator[Collection]:
    """Whole norms, from a few melodies to all. Some collections have only large norms, as a study's has.

    The share `mixed` of the collections have melodies from another source, or from several.
    """
    sizes = np.bincount(pool.norms)
    for _ in range(count):
        fewest = min(random.choice([10, 30, 200, 1000]), len(pool.norms))
        wanted = np.exp(random.uniform(np.log(fewest), np.log(1.5 * len(pool.norms))))
        keys = random.exponential(size=len(sizes)) / np.maximum(sizes, 1e-9) ** random.choice([0, 0, 0, 1, 3])
        order = np.argsort(keys)
        chosen = np.flatnonzero(np.isin(pool.norms, order[np.cumsum(sizes[order]) - sizes[order] < wanted]))
        chosen, rewritten = random.permutation(chosen), []
        if random.random() < mixed:
            share, several = random.choice([0.05, 0.15, 0.15, 0.3, 1]), random.random() < 0.25
            rewrite = draw_rewrite(random, for_family=True)
            for melody in chosen[: min(int(share * len(chosen)), MOST_REWRITTEN, MOST_PAIRS // len(chosen))]:
                rewrite = draw_rewrite(random, for_family=True) if several else rewrite
                rewritten.append(rewrite(pool.melodies[melody], random))
        yield pool.collection(chosen, rewritten)


def draw_handfuls(pool: Pool, count: int, random: np.random.Generator) -> Iterator[Collection]:
    """A few melodies, as `tunekin compare` or a new site has: some of one norm, and some others."""
    for _ in range(count):
        size = random.choice([2, 2, 3, 5, 10])
        members = random.permutation(np.flatnonzero(pool.norms == random.choice(pool.norms)))
        others = random.choice(len(pool.norms), size)
        chosen = np.unique(np.concatenate([members[: random.integers(1, size + 1)], others])[:size])
        if len(chosen) > 1:
            yield pool.collection(chosen)


def draw_with_strangers(pool: Pool, count: int, random: np.random.Generator) -> Iterator[Collection]:
    """Small collections in which every melody has close relatives, but for one to three that have none."""
    large = np.flatnonzero(np.bincount(pool.norms)[pool.norms] > 1)
    for _ in range(count):
        wanted, most = np.exp(random.uniform(np.log(8), np.log(200))), random.choice([2, 3, 3, 5, 8, 30])
        least = random.choice([0, 0.5, 0.7])  # what a melody scores with the first of its norm
        chosen: list[int] = []
        for melody in random.permutation(large):
            if pool.norms[melody] in pool.norms[chosen]:
                continue
            relatives = np.flatnonzero((pool.norms == pool.norms[melody]) & (pool.scores[melody] > least))
            if len(relatives) >= min(most, 3):
                chosen += relatives[np.argsort(-pool.scores[melody, relatives])[:most]].tolist()
            if len(chosen) >= wanted:
                break
        others = random.permutation(np.setdiff1d(pool.norms, pool.norms[chosen]))[: random.integers(1, 4)]
        strangers = [random.choice(np.flatnonzero(pool.norms == norm)) for norm in others]
        yield pool.collection(np.array([*strangers, *chosen]))
