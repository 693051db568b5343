"""Finding the neighbours of melodies that join a collection, and entering them in the others' rows.

Up to `exhaustive` melodies, a newcomer is aligned with all that came before. Beyond that, it is aligned with
a shortlist of those whose sketches are closest, and then with the leads: half as many others, to which the
best of the shortlist lead most strongly. A few newcomers are aligned with all, however many these are.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from similarity.alignment.neighbours import ABSENT, NEAREST, Neighbours
from similarity.alignment.scores import align_scores, indexes, scores_within
from similarity.alignment.sketches import make_sketches
from similarity.alignment.tracks import EncodedMelodies

EXHAUSTIVE = 4000
SHORTLIST, _ONE_IN = 1500, 10  # a shortlist has at most so many, and otherwise one in so many of the linked
_FEW = 256  # newcomers; aligning these with a melody costs about as much as making its sketch
_BATCH, _TARGETS_IN_A_TASK = 128, 512

# The likeliest transposition is wrong for about one in twenty of the less obvious relatives.
link_scores = partial(align_scores, tries=2)


def link_melodies(
    encoded: EncodedMelodies, neighbours: Neighbours, new: np.ndarray, *,
    threads: int = 1, exhaustive: int = EXHAUSTIVE, shortlist: int = SHORTLIST,
) -> Iterator[np.ndarray]:  # fmt: skip
    """Fills the empty rows `new`, in their order. After each batch, yields the rows that changed.

    Rows of later batches stay empty until their turn, so the work can be saved and resumed after any batch.
    """
    linked = np.ones(len(encoded), bool)
    linked[new] = False
    by_length = np.argsort(-encoded.lengths, kind="stable")  # so that no thread ends on a long task
    sketches = make_sketches(encoded) if len(encoded) > exhaustive and len(new) > _FEW else None
    score = scores_within(encoded, **link_scores.keywords)

    def try_likely(count: int, melody: int, closeness: np.ndarray) -> tuple[np.ndarray, ...]:
        """The pairs that were aligned, their scores, and which of them can enter the melody's own row."""
        tried = np.argpartition(closeness, -count)[-count:]
        scores = score(indexes(melody), tried)[0]
        leads = _leads(neighbours, tried, scores)
        leads = leads[linked[leads]][: count // 2]
        tried, scores = np.append(tried, leads), np.append(scores, score(indexes(melody), leads))
        return np.full(len(tried), melody), tried, scores, scores >= np.sort(scores)[-NEAREST - 1 :][0]

    with ThreadPoolExecutor(threads) as pool:
        for first in range(0, len(new), _BATCH):
            batch = new[first : first + _BATCH]
            linked[batch] = True
            targets = by_length[linked[by_length]]
            if sketches is None or len(targets) <= exhaustive:
                parts = np.split(targets, range(_TARGETS_IN_A_TASK, len(targets), _TARGETS_IN_A_TASK))
                scores = np.hstack(list(pool.map(partial(score, batch), parts)))
                neighbours.offer_best(batch, targets, scores)
                changed = neighbours.offer_best(targets, batch, scores.T)
            else:
                closeness = sketches[batch] @ sketches[: targets.max() + 1].T
                closeness[:, ~linked[: closeness.shape[1]]] = -2
                count = min(len(targets) // _ONE_IN, shortlist)
                found = pool.map(partial(try_likely, count), batch, closeness)
                ours, theirs, scores, nearest = map(np.concatenate, zip(*found, strict=True))
                neighbours.offer(ours[nearest], theirs[nearest], scores[nearest])
                changed = neighbours.offer(theirs, ours, scores)
            yield np.union1d(batch, changed)


def _leads(neighbours: Neighbours, tried: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The untried neighbours of the best tried, by the summed products of the two scores on each path."""
    best = np.argsort(-scores)[:NEAREST]
    rows = neighbours.rows(tried[best])
    listed = rows.melodies != ABSENT
    totals = np.bincount(rows.melodies[listed], (scores[best, None] * rows.scores)[listed], tried.max() + 1)
    totals[tried] = 0
    reached = np.flatnonzero(totals > 0)
    return reached[np.argsort(-totals[reached])]


def find_neighbours(encoded: EncodedMelodies, **options: int) -> Neighbours:
    """Of a whole collection. The options are those of `link_melodies`."""
    neighbours = Neighbours.empty(len(encoded))
    for _ in link_melodies(encoded, neighbours, np.arange(len(encoded)), **options):
        pass
    return neighbours
