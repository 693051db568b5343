"""From the chances of pairs of notes to columns.

The melodies join one at a time, each in the columns that give it the most chances with those already there.
Then each is taken out and placed again. The notes of all melodies are numbered through, in one array.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from similarity.matching import kernels
from similarity.matching.chances import Models, likely_matches
from similarity.matching.traits import Traits

NEAREST, SPREAD = 10, 10  # a melody is compared with its nearest, and with so many spread over the rest
ROUNDS = 2  # of placing each melody again


def join(
    traits: Sequence[Traits], likeness: np.ndarray, known: Sequence[Sequence[int] | None], models: Models
) -> list[np.ndarray]:
    """Each melody's columns. Those that are `known` keep their relation to each other."""
    edges = np.cumsum([0, *(own.ours.shape[1] for own in traits)])
    spans = [slice(*span) for span in pairwise(edges.tolist())]
    columns = np.full(edges[-1], -1)
    given = np.array([own is not None for own in known])
    if given.any():
        numbers = np.concatenate([own for own in known if own is not None])
        columns[np.repeat(given, np.diff(edges))] = np.unique(numbers, return_inverse=True)[1]
    order, pairs = _order_and_pairs(likeness, given)
    starts, others, chances = _links(traits, edges, pairs, models)
    for melody in order * (1 + ROUNDS):
        span = spans[melody]
        columns[span] = -1
        width = int(columns.max()) + 1
        chain = kernels.best_chain(starts[span.start : span.stop + 1], others, chances, columns, width)
        columns = _with_chain(columns, width, span, chain)
    return [columns[span] for span in spans]


def _order_and_pairs(likeness: np.ndarray, given: np.ndarray) -> tuple[list[int], list[tuple[int, int]]]:
    """The melodies to place, each the most like those before it, and the pairs to compare."""
    placed, order, pairs = given.copy(), [], set()
    pull = likeness[given].sum(0) if given.any() else 1e-6 * likeness.sum(0)
    while not placed.all():
        melody = int(np.where(placed, -np.inf, pull).argmax())
        ranked = np.argsort(-likeness[melody], kind="stable")
        ranked = ranked[ranked != melody]
        rest = ranked[NEAREST:]
        spread = rest[np.linspace(0, len(rest), min(SPREAD, len(rest)), endpoint=False).astype(int)]
        partners = np.concatenate([ranked[:NEAREST], spread, ranked[placed[ranked]][:3]])
        pairs |= {(min(melody, other), max(melody, other)) for other in partners.tolist()}
        placed[melody], pull = True, pull + likeness[melody]
        order.append(melody)
    return order, sorted(pairs)


def _links(
    traits: Sequence[Traits], edges: np.ndarray, pairs: Sequence[tuple[int, int]], models: Models
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The notes that each note may match and their chances, as `best_chain` reads them."""
    if not pairs:
        return np.zeros(edges[-1] + 1, np.int64), np.empty(0, np.int32), np.empty(0, np.float32)
    found = [likely_matches(traits[one], traits[other], models) for one, other in pairs]
    ours, theirs, chances = map(np.concatenate, zip(*found, strict=True))
    firsts = np.repeat(edges.astype(np.int32)[np.array(pairs)], [len(own.ours) for own in found], axis=0)
    ours, theirs = ours + firsts[:, 0], theirs + firsts[:, 1]
    notes = np.concatenate([ours, theirs])
    order = np.argsort(notes, kind="stable")
    starts = np.append(0, np.cumsum(np.bincount(notes, minlength=edges[-1])))
    return starts, np.concatenate([theirs, ours])[order], np.tile(chances, 2)[order]


def _with_chain(columns: np.ndarray, width: int, span: slice, chain: np.ndarray) -> np.ndarray:
    """Puts a melody in the columns of its chain. An unmatched note gets a new one, and empty ones go.

    A new column follows the melody's last match or, at its start, comes just before its first.
    """
    matched = chain >= 0
    follows = np.maximum.accumulate(chain)
    follows[follows < 0] = chain[matched.argmax()] - 1 if matched.any() else width - 1
    used = np.bincount(columns + 1, minlength=width + 1) > 0  # by column + 1, as are the next two
    used[0] = False
    new = np.bincount(follows[~matched] + 1, minlength=width + 1)
    numbers = np.cumsum(used + new) - new - 1
    result = numbers[columns + 1]
    result[span] = numbers[follows + 1]
    new_after = follows[~matched]
    result[span][~matched] += 1 + np.arange(len(new_after)) - np.searchsorted(new_after, new_after)
    return result
