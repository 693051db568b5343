"""Fits the network that proposes lines.

One melody in twenty is set aside to choose the threshold. The rest are each seen in turn as they are, without
lyrics, and as bare as a MIDI file, so that the network leans on no cue that a file may lack.
"""

import re

import autograd.numpy as anp
import numpy as np
from autograd.extend import defvjp, vspace
from autograd.numpy.numpy_vjps import untake
from numpy.typing import NDArray

from corpus.notation.lines.cues import Gaps, describe_gaps
from corpus.notation.lines.proposal import PASSES, Weights, breaks, log_odds
from fitting.descent import descend
from testbed.lines import accuracy, boundaries, read, without_lyrics

STATE, HIDDEN, BATCH, RATE, DECAY = 24, 48, 16, 0.004, 0.2

Example = tuple[Gaps, set[int]]

# `log_odds` gathers rows with `take`, which is quicker than indexing but has no derivative in autograd.
defvjp(anp.take, lambda _, table, rows, axis: lambda slope: untake(slope, rows, vspace(table)))


def versions(name: str, kern: bytes) -> list[Example]:
    unsung = without_lyrics(kern)
    bare = re.sub(rb"(?m)^=.*", b"=", re.sub(rb"[();]|Tt", b"", unsung))
    examples = {}
    for data in {kern, unsung, bare}:
        melody = read(name, data)
        cues, related = describe_gaps(melody)
        examples[data] = Gaps(cues.astype(np.float16), related.astype(np.int16)), boundaries(melody)
    return [examples[data] for data in (kern, kern, kern, unsung, bare)]


def joined(examples: list[Example]) -> tuple[Gaps, NDArray]:
    """Several melodies as one, with each gap's answer. The ends of a melody count as breaks."""
    related, answers, offset = [], [], 0
    for gaps, marked in examples:
        related.append(np.where(gaps.related < 0, -1, gaps.related.astype(np.intp) + offset))
        answers.append(np.zeros(len(gaps.cues), np.float32))
        answers[-1][[0, -1, *marked]] = 1
        offset += len(gaps.cues)
    cues = np.vstack([gaps.cues for gaps, _ in examples], dtype=np.float32)
    return Gaps(cues, np.vstack(related)), np.concatenate(answers)


def initial(gaps: Gaps, random: np.random.Generator) -> dict[str, NDArray]:
    shapes = {"cues": (gaps.cues.shape[1], 2 * HIDDEN), "start": (2 * HIDDEN, STATE), "odds": (STATE, 1)}
    for n in range(PASSES):
        shapes |= {f"context {n}": (gaps.related.shape[1] * STATE, HIDDEN), f"update {n}": (HIDDEN, STATE)}
    weights = {name: random.normal(0, shape[0] ** -0.5, shape) for name, shape in shapes.items()}
    weights |= {f"{name} bias": np.zeros(shape[1]) for name, shape in shapes.items()}
    return {name: values.astype(np.float32) for name, values in weights.items()}


def cross_entropy(weights: Weights, gaps: Gaps, answers: NDArray) -> float:
    odds = log_odds(weights, gaps)
    return anp.mean(anp.logaddexp(0, odds) - answers * odds)


def best_threshold(weights: Weights, examples: list[Example]) -> tuple[float, float]:
    """The best F1, and the threshold that gives it."""
    scored = [(marked, log_odds(weights, gaps)) for gaps, marked in examples]
    return max(
        (accuracy((marked, set(breaks(odds, threshold))) for marked, odds in scored)[2], threshold)
        for threshold in (-1.0, -0.75, -0.5, -0.25, 0.0)
    )


def fit_lines(melodies: list[list[Example]], epochs: int) -> dict[str, NDArray]:
    """From the `versions` of each melody."""
    random = np.random.default_rng(0)
    aside = [each[0] for each in melodies[::20]]
    training = [each for index, each in enumerate(melodies) if index % 20]
    weights = initial(aside[0][0], random)
    batches = [
        [training[index][(index + epoch) % len(training[index])] for index in batch]
        for epoch in range(epochs)
        for batch in np.array_split(random.permutation(len(training)), len(training) // BATCH)
    ]

    def loss(weights: Weights, step: int) -> float:
        return cross_entropy(weights, *joined(batches[step]))

    weights = descend(loss, weights, len(batches), RATE, DECAY, warm_up=len(batches) // 10 + 1)
    f1, threshold = best_threshold(weights, aside)
    print(f"F1 {f1:.3f} on the melodies set aside, at {threshold}")
    return weights | {"threshold": np.array(threshold)}
