"""Finds the upbeat of a MIDI melody that starts at time 0, as abc2midi and others write every melody."""

from collections import Counter
from itertools import pairwise
from math import log2

from corpus.notation.readers.quantise import UNITS
from corpus.notation.rhythm import Meter, beat_strength

# How much better than the file's own barring another must be. On the Meertens `fit` split, this is
# the least of those tried that gives a false upbeat to under 1% of the melodies that have none.
MARGIN = 0.2


def find_upbeat(onsets: list[int], meter: Meter, margin: float = MARGIN) -> int:
    """Its length in `UNITS`, or 0: that of the barring which puts the long notes on the strong beats."""
    bar = int(meter.quarters * UNITS)
    if len(onsets) < 4 or meter.count > 16 or meter.unit not in (1, 2, 4, 8, 16):
        return 0
    weights: Counter[int] = Counter()
    lengths = [after - before for before, after in pairwise(onsets)]
    usual = sorted(lengths)[len(lengths) // 2]
    for onset, length in zip(onsets, [*lengths, 2 * usual], strict=True):
        weights[onset % bar] += min(length, 4 * usual)
    places = weights.most_common(48)
    fits = {
        upbeat: sum(w * log2(beat_strength(meter, (at - upbeat) % bar, UNITS)) for at, w in places)
        / weights.total()
        for upbeat in [0, *(onset for onset in onsets[:8] if onset < bar)]
    }
    best = max(fits, key=fits.__getitem__)
    return best if fits[best] > fits[0] + margin else 0
