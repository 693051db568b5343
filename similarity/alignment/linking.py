"""Finding the neighbours of melodies that join a collection, and entering them in the others' rows.

Up to `exhaustive` melodies, a newcomer is aligned with all that came before. Beyond that, it is aligned with
a shortlist of those whose sketches are closest, and then with the neighbours of the best of these.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from similarity.alignment.neighbours import ABSENT, Neighbours
from similarity.alignment.scores import align_scores
from similarity.alignment.sketches import make_sketches
from similarity.alignment.tracks import EncodedMelodies

EXHAUSTIVE, SHORTLIST = 20_000, 1500
_BATCH, _TARGETS_IN_A_TASK, _LEADS = 128, 512, 12

# The likeliest transposition is wrong for about one in twenty of the less obvious relatives.
link_scores = partial(align_scores, tries=2)


def link_melodies(
    encoded: EncodedMelodies, neighbours: Neighbours, new: np.ndarray, *,
    threads: int = 1, exhaustive: int = EXHAUSTIVE, shortlist: int = SHORTLIST,
) -> Iterator[np.ndarray]:  # fmt: skip
    """Fills the empty rows `new`, in their order. After each batch, yields the rows that changed."""
    linked = np.ones(len(encoded), bool)
    linked[new] = False
    by_length = np.argsort(-encoded.lengths, kind="stable")  # so that no thread ends on a long task
    # Sketching a melody takes as long as some two hundred alignments, so a few newcomers do without.
    sketches = make_sketches(encoded) if len(encoded) > exhaustive and len(new) > _BATCH else None
    with ThreadPoolExecutor(threads) as pool:
        for first in range(0, len(new), _BATCH):
            batch = new[first : first + _BATCH]
            linked[batch] = True
            targets = by_length[linked[by_length]]
            if sketches is None or len(targets) <= exhaustive:
                parts = np.split(targets, range(_TARGETS_IN_A_TASK, len(targets), _TARGETS_IN_A_TASK))
                scores = np.hstack(list(pool.map(partial(link_scores, encoded, batch, encoded), parts)))
                neighbours.offer_best(batch, targets, scores)
                changed = neighbours.offer_best(targets, batch, scores.T)
            else:
                closeness = sketches[batch] @ sketches[: targets.max() + 1].T
                closeness[:, ~linked[: closeness.shape[1]]] = -2
                found = pool.map(partial(_try_shortlist, encoded, neighbours, shortlist), batch, closeness)
                ours, theirs, scores = map(np.concatenate, zip(*found, strict=True))
                neighbours.offer(ours, theirs, scores)
                changed = neighbours.offer(theirs, ours, scores)
            yield np.union1d(batch, changed)


def _try_shortlist(
    encoded: EncodedMelodies, neighbours: Neighbours, count: int, melody: int, closeness: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The pairs that were aligned, and their scores."""
    score = partial(link_scores, encoded, np.array([melody]), encoded)
    shortlist = np.argpartition(closeness, -count)[-count:]
    scores = score(shortlist)[0]
    leads = np.setdiff1d(neighbours.melodies[shortlist[np.argsort(-scores)[:_LEADS]]], [ABSENT, *shortlist])
    tried = np.concatenate([shortlist, leads])
    return np.full(len(tried), melody), tried, np.concatenate([scores, score(leads)[0]])


def find_neighbours(encoded: EncodedMelodies, **options: int) -> Neighbours:
    """Of a whole collection. The options are those of `link_melodies`."""
    neighbours = Neighbours.empty(len(encoded))
    for _ in link_melodies(encoded, neighbours, np.arange(len(encoded)), **options):
        pass
    return neighbours
