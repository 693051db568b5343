"""A small network that weighs each gap's cues, and then those of its related gaps, several times over.

`benchmarks/lines_fit.py` makes `weights.npz` from the Meertens Tune Collections (Meertens Institute,
www.liederenbank.nl/mtc, CC BY-NC-SA 3.0).
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from corpus.notation.lines.cues import Gaps, describe_gaps
from corpus.notation.melody import Melody
from corpus.notation.writers.layout import measures

WEIGHTS = Path(__file__).with_name("weights.npz")
PASSES = 4

Weights = Mapping[str, NDArray]


def propose_lines(melody: Melody) -> Melody:
    """The melody with proposed lines in place of any that it had."""
    weights = _weights()
    odds = log_odds(weights, describe_gaps(melody))
    odds[_within_tuplets(melody)] = -np.inf
    return melody.with_lines(breaks(odds, float(weights["threshold"])).tolist(), proposed=True)


def _within_tuplets(melody: Melody) -> list[int]:
    """The gaps inside a tuplet, except after a rest or before a word, where songs do begin a line."""
    events = melody.events
    if all(event.value.actual == event.value.normal for event in events):
        return []
    inner = {index for measure in measures(melody) for tuplet in measure.tuplets for index in tuplet[1:]}
    return [
        gap
        for gap, index in enumerate(melody.notes.event)
        if index in inner and events[index - 1].pitch and events[index].lyric[:1] in ("", "-")
    ]


def breaks(odds: NDArray, threshold: float) -> NDArray[np.intp]:
    """The gaps that pass the threshold and beat the gaps on either side, the melody's ends included."""
    inner = odds[1:-1]
    rivals = np.concatenate([[np.inf], inner, [np.inf]])
    return 1 + np.flatnonzero((inner > threshold) & (inner > rivals[:-2]) & (inner >= rivals[2:]))


def log_odds(weights: Weights, gaps: Gaps, trace: list[NDArray] | None = None) -> NDArray:
    """The log odds of a break at each gap. `trace` collects each layer's input, which fitting needs."""

    def layer(name: str, values: NDArray) -> NDArray:
        if trace is not None:
            trace.append(values)
        return values @ weights[name] + weights[f"{name} bias"]

    state = layer("start", np.maximum(layer("cues", gaps.cues), 0))
    for n in range(PASSES):
        padded = np.vstack([state, np.zeros_like(state[0])])
        context = padded.take(gaps.related, axis=0).reshape(len(state), -1)
        state = state + layer(f"update {n}", np.maximum(layer(f"context {n}", context), 0))
    return layer("odds", state)[:, 0]


@cache
def _weights() -> Weights:
    with np.load(WEIGHTS) as stored:
        return {name: stored[name].astype(np.float32) for name in stored}
