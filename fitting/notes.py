"""Fits the network that gives each note its channels, so that relatives align better than strangers.

Each step aligns a batch of melodies with each other and takes a contrastive loss over each row. For a fixed
alignment the score is a plain sum over the matched notes, and that sum is what Autograd differentiates.
"""

from collections.abc import Sequence
from typing import NamedTuple

import autograd.numpy as anp
import numpy as np
from autograd.extend import defvjp, primitive
from autograd.tracer import getval
from scipy.sparse import csc_array, sparray

from corpus.notation.melody import Melody
from fitting.descent import descend, new_network
from fitting.sources import draw_rewrite
from similarity.alignment import kernel
from similarity.alignment.description import Columns, describe_notes
from similarity.alignment.folding import folded_columns
from similarity.alignment.kernel import HALF, PITCH, UNIT
from similarity.alignment.network import Network, predict, rectified
from similarity.alignment.scores import Scoring, align_scores, as_share, indexes, raw_scores
from similarity.alignment.tracks import EncodedMelodies, encode_notes

HIDDEN = [64]
ANCHORS, RIVALS = 20, 40  # melodies drawn for a batch; the hardest strangers kept for each melody
CLOSEST = 12  # the melodies of a batch that count for each query: its relatives, then the nearest strangers
SHARPNESS, RATE, DECAY = 28, 0.006, 0.05
VERSIONS, REWRITTEN = 3, 0.27  # rewritten versions of each melody, and their share of a batch
# So that the network cannot learn the norms by heart, each step shakes its first layer, hides a share of
# each melody's description, and gives a share of the notes their neighbour's pitch.
NOISE, HIDDEN_SHARE, WRONG_NOTES = 0.08, 0.1, 0.05
LONGEST = 220  # notes; the few longer melodies would take much of the time
START = np.float32(
    Scoring(bias=-0.3, skip=0.3, near=0.45, fade=0.08, shorter=0.6, few_notes=5, no_rhythm=0.4)
)
_PACE = np.float32(Scoring(*[0.25] * 5, few_notes=8, no_rhythm=0.25))  # how fast each of these is fitted
_HALVES = np.repeat(np.eye(2, dtype=np.float32), HALF, axis=0)


class Aligner(NamedTuple):
    network: Network
    scoring: Scoring

    def encode(self, columns: Columns) -> EncodedMelodies:
        return _encoded(columns, predict(self.network, describe_notes(columns)))

    def score_all(self, encoded: EncodedMelodies, tries: int) -> np.ndarray:
        order = np.argsort(encoded.lengths)
        scores = np.zeros((len(order), len(order)), np.float32)
        for first in range(0, len(order), 256):
            ours, theirs = order[first : first + 256], order[first:]
            found = align_scores(encoded, ours, encoded, theirs, tries=tries, scoring=self.scoring)
            scores[np.ix_(ours, theirs)] = found
        return np.maximum(scores, scores.T)


def _encoded(columns: Columns, outputs: np.ndarray) -> EncodedMelodies:
    return EncodedMelodies(
        encode_notes(columns, outputs), indexes([0, *np.cumsum(np.bincount(columns.melody))])
    )


def _select(columns: Columns, melodies: np.ndarray) -> Columns:
    firsts, stops = np.searchsorted(columns.melody, [melodies, melodies + 1])
    notes = np.concatenate([np.arange(first, stop) for first, stop in zip(firsts, stops, strict=True)])
    return columns.take(notes)._replace(melody=np.repeat(np.arange(len(melodies)), stops - firsts))


@primitive
def _times(matrix: sparray, values: np.ndarray) -> np.ndarray:
    """Picking and adding rows by a sparse matrix is several times as fast as Autograd's indexing."""
    return matrix @ values


defvjp(_times, None, lambda result, matrix, values: lambda slope: matrix.T @ slope.astype(np.float32))


def _adding(groups: np.ndarray, count: int) -> sparray:
    """The matrix that adds up each group's rows. Its transpose picks the rows that `groups` names."""
    ones = np.ones(len(groups), np.float32)
    return csc_array((ones, groups, np.arange(len(groups) + 1)), (count, len(groups)))


def _raw_again(
    outputs: np.ndarray, scoring: Scoring, encoded: EncodedMelodies, queries: np.ndarray, targets: np.ndarray,
    shifts: np.ndarray,
) -> np.ndarray:  # fmt: skip
    """The kernel's score for each query and its row of targets, as a function of the unrounded outputs."""
    arrays, settings = (encoded.notes, encoded.starts), Scoring(*map(getval, scoring)).for_kernel()
    matched = []
    for row, query in enumerate(queries):
        matches = kernel.match(*arrays, query, *arrays, indexes(targets[row]), settings, shifts[row])
        lanes, notes = np.nonzero(matches >= 0)
        theirs = encoded.starts[targets[row, lanes]] + matches[lanes, notes]
        matched.append((row * targets.shape[1] + lanes, encoded.starts[query] + notes, theirs))
    pair, i, j = np.hstack(matched)
    apart = abs(encoded.notes[j, PITCH] + shifts.ravel()[pair] - encoded.notes[i, PITCH]).astype(np.float32)
    skipped = np.float32(
        (np.diff(i, prepend=0) + np.diff(j, prepend=0) - 2) * (np.diff(pair, prepend=-1) == 0)
    )
    ours, theirs = _adding(i, len(outputs)).T, _adding(j, len(outputs)).T
    products = (_times(ours, outputs[:, 1:]) * _times(theirs, outputs[:, 1:])) @ _HALVES
    nearness = (apart == 0) + (apart > 0) * rectified(scoring.near - scoring.fade * apart)
    entry = rectified(outputs[:, 0])
    gaps = scoring.skip * skipped + (skipped > 0) * (_times(ours, entry) + _times(theirs, entry))
    gains = nearness * products[:, 0] + products[:, 1] + scoring.bias - gaps
    return UNIT**2 * _times(_adding(pair, targets.size), gains).reshape(targets.shape)


def _loss(outputs: np.ndarray, scoring: Scoring, columns: Columns, norms: np.ndarray) -> float:
    """For each two relatives in the batch, how far strangers outscore the one as a match for the other."""
    encoded, fixed = _encoded(columns, getval(outputs)), Scoring(*map(getval, scoring))
    queries, every = np.flatnonzero((norms[:, None] == norms).sum(1) > 1), np.arange(len(norms))
    strangers, even = norms[queries, None] != norms, encoded.even[queries, None] & encoded.even
    relatives = ~strangers & (queries[:, None] != every)
    raw, shifts = raw_scores(encoded, queries, encoded, every, fixed, 1)
    own = fixed.own_scores(encoded, every)
    rough = as_share(raw, own[queries, None], own, even, fixed)
    closest = np.argsort(-np.where(strangers, rough, relatives * 3 - 1 - rough / 2))[:, :CLOSEST]
    kept = np.arange(len(queries))[:, None], closest

    raw = _raw_again(outputs, scoring, encoded, queries, closest, shifts[kept])
    own = _times(_adding(columns.melody, len(norms)), anp.sum(outputs[:, 1:] ** 2, 1) + scoring.bias)
    own = UNIT**2 * anp.maximum(own, 0.01)
    odds = anp.exp(SHARPNESS * as_share(raw, own[queries, None], own[closest], even[kept], scoring))
    # The closest strangers stand for all of them.
    weights = np.exp(SHARPNESS * rough) * strangers
    against = anp.sum(odds * strangers[kept], 1) * weights.sum(1) / (weights[kept].sum(1) + 1e-9)
    return anp.sum(relatives[kept] * anp.log1p(against[:, None] / odds)) / relatives[kept].sum()


def _as_aligner(network: Network, moved: np.ndarray) -> Aligner:
    """No setting but the bias may fall below 0."""
    settings = START + _PACE * moved
    return Aligner(network, Scoring(settings[0], *abs(settings[1:])))


def fit_notes(
    melodies: Sequence[Melody], norms: np.ndarray, steps: int, start: Aligner | None = None
) -> Aligner:
    """From random weights, or going on from `start`."""
    random = np.random.default_rng(0)
    norms = norms[[len(melody) <= LONGEST for melody in melodies]]
    melodies = [melody for melody in melodies if len(melody) <= LONGEST]
    rewritten = [draw_rewrite(random)(melody, random) for melody in melodies * VERSIONS]
    versions, plain = folded_columns([*melodies, *rewritten]), np.arange(len(melodies))
    members = [np.flatnonzero(norms == norm) for norm in norms]
    chance = np.array([len(group) ** -0.3 * (len(group) > 1) for group in members])
    rivals = random.integers(len(melodies), size=(len(melodies), RIVALS))

    def draw_batch() -> tuple[Columns, np.ndarray]:
        anchors = random.choice(len(melodies), ANCHORS, p=chance / chance.sum())
        relatives = [random.permutation(members[a][members[a] != a])[:2] for a in anchors]
        others = rivals[anchors[:, None], random.integers(RIVALS, size=(ANCHORS, 2))]
        chosen = np.unique(np.concatenate([anchors, *relatives, *others]))
        version = random.integers(1, VERSIONS + 1, len(chosen)) * (random.random(len(chosen)) < REWRITTEN)
        columns = _select(versions, chosen + len(melodies) * version)
        notes = np.arange(len(columns.midi))
        other = (notes + random.choice([-1, 1], len(notes))) % len(notes)
        wrong = (random.random(len(notes)) < WRONG_NOTES) & (columns.melody[other] == columns.melody)
        return columns._replace(midi=np.where(wrong, columns.midi[other], columns.midi)), norms[chosen]

    def loss(weights: tuple[Network, np.ndarray], step: int) -> float:
        if step == (0 if start else steps // 10):
            so_far = _as_aligner(*getval(weights))
            scores = so_far.score_all(so_far.encode(_select(versions, plain)), tries=1)
            rivals[:] = np.argpartition(-scores * (norms[:, None] != norms), RIVALS)[:, :RIVALS]
        (first, *later), scoring = _as_aligner(*weights)
        columns, batch_norms = draw_batch()
        inputs = describe_notes(columns)
        shown = random.random((len(batch_norms), inputs.shape[1])) > HIDDEN_SHARE
        inputs *= (shown / np.float32(1 - HIDDEN_SHARE))[columns.melody]
        shaken = first + NOISE * random.standard_normal(first.shape, np.float32)
        return _loss(predict([shaken, *later], inputs), scoring, columns, batch_norms)

    if start:
        weights = [np.float32(layer) for layer in start.network], (np.float32(start.scoring) - START) / _PACE
    else:
        network = new_network(
            [describe_notes(_select(versions, plain[:1])).shape[1], *HIDDEN, 1 + 2 * HALF], random
        )
        network[-1] *= 0.3
        network[-1][-1, :2] = 0.5, 1  # an entry cost, and a gain for any two equal pitches
        weights = network, np.zeros_like(START)
    return _as_aligner(*descend(loss, weights, steps, RATE, DECAY))
