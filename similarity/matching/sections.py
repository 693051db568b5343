"""The matched notes of one pair of melodies, also where sections have changed places.

An alignment runs one way. So neighbouring sections of the variant are exchanged for as long as that makes it
fit the reference clearly better, and it is aligned in the new order. Every exchange of runs of lines gets a
rough score, and only the most promising are aligned in full.
"""

from functools import cache
from itertools import combinations

import numpy as np

from similarity.compiling import compiled
from similarity.matching import kernels
from similarity.matching.chances import (
    LikelyMatches,
    Model,
    fitted_models,
    is_long,
    likely_matches,
    model_for,
)
from similarity.matching.traits import TRAITS, Notes, Traits, traits_of

CLEARLY = 4  # the logarithm of the odds that an exchange must gain
DOUBTFUL = 0.2  # a match with a smaller chance is left out
_EXCHANGES, _PROMISING = 4, 3
_PIECES = 16  # a variant is cut at its lines, into at most so many
_SHIFT = 5  # how many notes a cut is then moved, since proposed lines can be off
_GAP = 1.5  # what the rough score takes off for each note that is passed over
_UNPLACED = np.array([n for n, name in enumerate(TRAITS) if name not in ("place in time", "place in notes")])


def matched_notes(reference: Notes, variant: Notes) -> list[tuple[int, int]]:
    """A note of each, in the reference's order. No note is matched twice. Both must be in one key."""
    ours, theirs = traits_of([reference, variant])
    model, order = model_for(ours, theirs, fitted_models()), np.arange(len(variant.midi))
    for _ in range(0 if is_long(ours, theirs) else _EXCHANGES):
        if (moved := _best_exchange(model, ours, theirs, variant)) is None:
            break
        order, variant = order[moved], variant.take(moved)
        [theirs] = traits_of([variant])
    matches = likely_matches(ours, theirs, fitted_models())
    likely = LikelyMatches._make(column[matches.chances > DOUBTFUL] for column in matches)
    chain = likely.chain(len(reference.midi))
    return list(zip(np.flatnonzero(chain >= 0).tolist(), order[chain[chain >= 0]].tolist(), strict=True))


def _best_exchange(model: Model, ours: Traits, theirs: Traits, variant: Notes) -> np.ndarray | None:
    """The variant's notes in their new order, if any exchange is clearly better than none."""
    count, edges = len(variant.midi), _edges(variant.line)
    exchanges, orders = _exchanges(len(edges) - 1)
    rows = _UNPLACED[model.traits > _UNPLACED]
    gains = np.log(kernels.match_odds(theirs.ours[rows], ours.theirs[rows], len(rows), model.odds))
    rough = _rough_scores(gains, edges, orders)
    promising = [n for n in np.argsort(-rough[1:], kind="stable")[:_PROMISING] if rough[n + 1] > rough[0]]
    present = kernels.log_odds(model.cells(ours, theirs), model.steps)
    if not promising:
        return None

    def best_of(tried: np.ndarray) -> tuple[float, np.ndarray]:
        moved = traits_of([variant.take(_exchanged(count, *cuts)) for cuts in tried])
        odds = [kernels.log_odds(model.cells(ours, own), model.steps) for own in moved]
        return max(odds), tried[np.argmax(odds)]

    odds, cuts = best_of(edges[exchanges[promising]])
    if odds < present + CLEARLY:
        return None
    moves = np.array(sorted(range(-_SHIFT, _SHIFT + 1), key=abs))
    for cut in np.eye(3, dtype=int)[(cuts > 0) & (cuts < count)]:
        tried = (cuts + np.outer(moves, cut)).clip(0, count)
        cuts = best_of(tried[(np.diff(tried) > 0).all(1)])[1]
    return _exchanged(count, *cuts)


def _edges(lines: np.ndarray) -> np.ndarray:
    """Where the pieces begin, and the last ends. A melody of few lines is also cut into eighths."""
    starts = np.flatnonzero(np.diff(lines, prepend=-1, append=-1))
    if len(starts) > _PIECES + 1:
        return starts[np.linspace(0, len(starts) - 1, _PIECES + 1).round().astype(int)]
    if len(starts) < 4 and len(lines) >= 24:
        return np.union1d(starts, np.arange(8) * len(lines) // 8)
    return starts


def _exchanged(count: int, first: int, middle: int, stop: int) -> np.ndarray:
    every = np.arange(count)
    every[first:stop] = np.concatenate([every[middle:stop], every[first:middle]])
    return every


@cache
def _exchanges(pieces: int) -> tuple[np.ndarray, np.ndarray]:
    """The three cuts of each exchange; and the pieces' present order, followed by that after each."""
    cuts = np.array(list(combinations(range(pieces + 1), 3)), int).reshape(-1, 3)
    return cuts, np.array([np.arange(pieces), *(_exchanged(pieces, *own) for own in cuts)])


@compiled()
def _rough_scores(gains: np.ndarray, edges: np.ndarray, orders: np.ndarray) -> np.ndarray:
    """For each order, the best total of pieces that lie on the reference in it without overlapping.

    `gains` has a row for each note of the variant. First, each piece is aligned to end at every note.
    """
    width = gains.shape[1] + 1
    fits, begins = np.zeros((len(edges) - 1, width)), np.empty((len(edges) - 1, width), np.uintp)
    for piece in range(len(edges) - 1):
        fit, begin = fits[piece], begins[piece]
        for j in range(width):
            begin[j] = j
        for i in range(edges[piece], edges[piece + 1]):
            corner, corner_begin = fit[0], begin[0]
            fit[0] -= _GAP
            for j in range(1, width):
                best, start = corner + gains[i, j - 1], corner_begin
                corner, corner_begin = fit[j], begin[j]
                if corner - _GAP > best:
                    best, start = corner - _GAP, corner_begin
                if fit[j - 1] - _GAP > best:
                    best, start = fit[j - 1] - _GAP, begin[j - 1]
                fit[j], begin[j] = best, start
    scores = np.empty(len(orders))
    for number, order in enumerate(orders):
        before, totals = np.zeros(width), np.zeros(width)
        for piece in order:
            before, totals, best = totals, before, 0.0
            for j in range(width):
                totals[j] = best = max(best, before[j], before[begins[piece, j]] + fits[piece, j])
        scores[number] = totals[-1]
    return scores
