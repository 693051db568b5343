"""A small network that weighs each gap's cues, and then those of its related gaps, several times over.

`python -m fitting lines` makes `weights.npz` from the Meertens Tune Collections (Meertens Institute,
www.liederenbank.nl/mtc, CC BY-NC-SA 3.0).
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from corpus.notation.lines.cues import Gaps, describe_gaps
from corpus.notation.melody import MAX_LINES, SECTION_ENDS, Melody
from corpus.notation.writers.layout import measures

WEIGHTS = Path(__file__).with_name("weights.npz")
PASSES = 4
SHORTEST_LINE = 4  # notes
_BLAS = ThreadpoolController().select(user_api="blas").lib_controllers

Weights = Mapping[str, NDArray]


def propose_lines(melody: Melody) -> Melody:
    """The melody with proposed lines in place of any that it had."""
    gaps, odds = _likely_breaks(melody)
    return _with_likeliest(melody, _without_short_lines(melody, gaps, odds), odds)


def propose_short_lines_too(melody: Melody) -> Melody:
    """The lines that release 0.1.0 proposed. Its ratings files name them by their hash."""
    return _with_likeliest(melody.with_lines([]), *_likely_breaks(melody))


def _likely_breaks(melody: Melody) -> tuple[list[int], NDArray]:
    weights, gaps = _weights(), describe_gaps(_ungrouped(melody))
    with _one_thread():
        odds = log_odds(weights, gaps)
    for gap in _within_tuplets(melody):
        odds[gap] = -np.inf
    return breaks(odds, float(weights["threshold"])), odds


@contextmanager
def _one_thread() -> Iterator[None]:
    """On matrices this small, threads only wait for each other. threadpoolctl's own `limit` is slower."""
    threads = [(blas, count) for blas in _BLAS if (count := blas.get_num_threads()) != 1]
    for blas, _ in threads:
        blas.set_num_threads(1)
    try:
        yield
    finally:
        for blas, count in threads:
            blas.set_num_threads(count)


def _ungrouped(melody: Melody) -> Melody:
    """The network was fitted on no additive meter, and a file must get the same lines in every release."""
    if not any(bar.meter and bar.meter.groups for bar in melody.bars):
        return melody
    bars = [replace(bar, meter=bar.meter and replace(bar.meter, groups=())) for bar in melody.bars]
    return replace(melody, bars=tuple(bars))


def _with_likeliest(melody: Melody, gaps: list[int], odds: NDArray) -> Melody:
    return melody.with_lines(sorted(gaps, key=lambda gap: -odds[gap])[: MAX_LINES - 1], proposed=True)


def _without_short_lines(melody: Melody, gaps: list[int], odds: NDArray) -> list[int]:
    """A short line joins the neighbour in its own section, or else the one across the weaker break."""
    kept, count = [0], len(melody)
    for gap in [*gaps, count]:
        if gap - kept[-1] >= SHORTEST_LINE:
            kept.append(gap)
        elif kept[-1] and (gap == count or _rank(melody, gap, odds) > _rank(melody, kept[-1], odds)):
            kept[-1] = gap
    return [gap for gap in kept if 0 < gap < count]


def _rank(melody: Melody, gap: int, odds: NDArray) -> tuple[bool, bool, float]:
    """Orders breaks. A second ending follows a repeat sign, but belongs to the section before it."""
    before, bar = (melody.bars[melody.notes.bar[note]] for note in (gap - 1, gap))
    opens_section = bar is not before and before.barline in SECTION_ENDS and not bar.ending
    return bar is not before and bar.opens_repeat, opens_section, odds[gap]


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


def breaks(odds: NDArray, threshold: float) -> list[int]:
    """The gaps that pass the threshold and beat the gaps on either side, the melody's ends included."""
    of = odds.tolist()
    return [
        gap for gap in range(2, len(of) - 2) if threshold < of[gap] and of[gap - 1] < of[gap] >= of[gap + 1]
    ]


def log_odds(weights: Weights, gaps: Gaps) -> NDArray:
    """The log odds of a break at each gap. The fitting differentiates this very function."""

    def layer(name: str, values: NDArray, rectified: bool = False) -> NDArray:
        values = values @ weights[name] + weights[f"{name} bias"]
        return np.maximum(values, 0) if rectified else values

    # One more gap, whose state counts as zero, is what -1 points at.
    cues, related = (np.concatenate([rows, rows[:1]]) for rows in gaps)
    is_real = np.ones((len(cues), 1), np.float32)
    is_real[-1] = 0
    state = layer("start", layer("cues", cues, True))
    for n in range(PASSES):
        context = (state * is_real).take(related, 0).reshape(len(cues), -1)
        state = state + layer(f"update {n}", layer(f"context {n}", context, True))
    return layer("odds", state)[:-1, 0]


@cache
def _weights() -> Weights:
    with np.load(WEIGHTS) as stored:
        return {name: stored[name].astype(np.float32) for name in stored}
