"""The weights of matched notes. Nobody has aligned these melodies, so each round learns from the last.

A norm's multiple alignment knows more than any pair in it does. Each model is a conditional random field,
fitted to give a pair the matches that it has in those columns. The models for melodies without meter or
rhythm so learn from columns that were made with both.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from autograd.misc.optimizers import adam

from corpus.notation.melody import Melody
from similarity.matching import kernels
from similarity.matching.chances import Model
from similarity.matching.traits import MODELS, Notes, Traits, notes_of, traits_of, weight_numbers
from similarity.multiple.columns import compare_all
from similarity.multiple.joining import join

SMALLEST, LARGEST, LONGEST = 5, 16, 130  # melodies of a norm, and notes of a melody
PAIRS_A_STEP, RATES, DECAY = 8, (0.03, 0.01, 0.003), 0.005
STEPS = kernels.SHORT + 1
Norm = tuple[list[Notes], np.ndarray]  # in one key, with the likeness of each pair
Example = tuple[Notes, Notes, np.ndarray, np.ndarray]  # two melodies, and their matched notes


def prepare_norms(melodies: Sequence[Melody], labels: Sequence[str]) -> list[Norm]:
    groups = defaultdict(list)
    for melody, label in zip(melodies, labels, strict=True):
        if len(melody) <= LONGEST:
            groups[label].append(melody)
    norms = []
    for members in (group[:LARGEST] for group in groups.values() if len(group) >= SMALLEST):
        likeness, keys = compare_all(members)
        norms.append(([notes_of(*pair) for pair in zip(members, keys, strict=True)], likeness))
    return norms


def first_weights(name: str) -> np.ndarray:
    """A plain start: equal pitches match, and so do notes at the same place in the bar, line and melody."""
    spans = dict(list(weight_numbers()[1].items())[: MODELS[name]])
    weights = np.append(np.zeros(list(spans.values())[-1].stop), [0, -1.5, -2.5, -3.5, -6])
    weights[spans["pitch"]] = [1.8, 0, 0, *[-0.4] * 9, 0.8, *[-0.4] * 11]
    for trait, most in (("place in time", 0.4), ("place in the line", 0.6), ("place in the bar", 0.8)):
        if span := spans.get(trait):
            weights[span] = most * (2 * np.exp(-np.arange(span.stop - span.start) / 3) - 1)
    return weights


def aligned_pairs(norms: Sequence[Norm], weights: dict[str, np.ndarray]) -> list[Example]:
    models, examples = {name: Model.of(name, own) for name, own in weights.items()}, []
    for notes, likeness in norms:
        columns = join(traits_of(notes), likeness, [None] * len(notes), models)
        for one, row in enumerate(likeness):
            for other in np.argsort(-row)[: len(row) - 1 : 2]:
                shared = np.intersect1d(columns[one], columns[other], True, return_indices=True)[1:]
                if len(shared[0]):
                    examples.append((notes[one], notes[other], *shared))
    return examples


def fit_matches(norms: Sequence[Norm], rounds: int, steps: int) -> dict[str, np.ndarray]:
    random, weights = np.random.default_rng(0), {name: first_weights(name) for name in MODELS}
    for left in reversed(range(rounds)):
        examples = aligned_pairs(norms, weights)
        for name in ["meter"] if left else MODELS:
            weights[name] = fit_model(name, weights[name], examples, steps, random)
    return {name: own.round(3) for name, own in weights.items()}


def fit_model(
    name: str, weights: np.ndarray, examples: Sequence[Example], steps: int, random: np.random.Generator
) -> np.ndarray:
    def slope(weights: np.ndarray, step: int) -> np.ndarray:
        model = Model.of(name, weights)
        batch = [_cut(examples[n], random) for n in random.integers(len(examples), size=PAIRS_A_STEP)]
        ours = traits_of([example[0] for example in batch])
        theirs = traits_of([_with_octave_slip(example[1], random) for example in batch])
        slopes = [
            _slope(model, one, other, *example[2:], len(weights))
            for one, other, example in zip(ours, theirs, batch, strict=True)
        ]
        return np.mean(slopes, axis=0) + DECAY * weights

    for rate in RATES:
        weights = adam(slope, weights, num_iters=steps // len(RATES), step_size=rate)
    return weights


def _cut(example: Example, random: np.random.Generator) -> Example:
    """One variant in three loses a run of lines, as when a singer leaves out a refrain."""
    reference, variant, own, other = example
    lines = variant.line[-1] + 1
    if lines < 2 or random.random() > 1 / 3:
        return example
    lost = random.integers(1, lines // 2 + 1)
    first = random.choice([0, lines - lost, random.integers(lines - lost + 1)])
    kept = (variant.line < first) | (variant.line >= first + lost)
    return reference, variant.take(kept), own[kept[other]], np.cumsum(kept)[other[kept[other]]] - 1


def _with_octave_slip(notes: Notes, random: np.random.Generator) -> Notes:
    """In one melody of five, a stretch moves by an octave, as when an instrument runs out of range."""
    start, stop = np.sort(random.integers(len(notes.midi) + 1, size=2))
    midi = notes.midi.copy()
    midi[start:stop] += random.choice([-12, 0, 12], p=[0.1, 0.8, 0.1])
    return notes._replace(midi=midi)


def _slope(
    model: Model, ours: Traits, theirs: Traits, own: np.ndarray, other: np.ndarray, size: int
) -> np.ndarray:
    """How often each weight is used in all alignments, less how often in the given one."""

    def uses(own: np.ndarray, other: np.ndarray, chances: np.ndarray) -> np.ndarray:
        places = ours.ours[: model.traits, own] + theirs.theirs[: model.traits, other]
        return np.bincount(weight_numbers()[0][places.ravel()], np.tile(chances, model.traits), size)

    cells = model.cells(ours, theirs)
    slope = uses(*kernels.likely_matches(cells, model.steps, 1e-4)) - uses(own, other, np.ones(len(own)))
    passed = np.array(
        [np.diff(n, prepend=-1, append=end) - 1 for n, end in zip((own, other), cells.shape, strict=True)]
    )
    short = np.where((passed.min(0) == 0) & (passed.max(0) < kernels.SHORT), passed.max(0), kernels.SHORT)

    def loss(steps: np.ndarray) -> float:
        return kernels.log_odds(cells, steps) - np.log(np.append(steps[:-1], 0)[short] + steps[-1]).sum()

    base = loss(model.steps)
    slope[-STEPS:] = [(loss(model.steps * np.exp(1e-5 * nudge)) - base) / 1e-5 for nudge in np.eye(STEPS)]
    return slope
