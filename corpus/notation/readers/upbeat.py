"""Finds a MIDI melody's first downbeat. abc2midi and others start at time 0 whether or not that is one."""

from collections import Counter
from itertools import pairwise
from math import log2

from corpus.notation.readers.quantise import UNITS
from corpus.notation.rhythm import Meter, beat_strength

# How much better than the file's own barring another must be. Chosen on the Meertens `fit` split, to
# overrule under 1% of right barrings.
MARGIN = 0.2


def find_downbeat(onsets: list[int], meter: Meter) -> int:
    """Where in the file's bar the long notes put the downbeat, in `UNITS`: 0 if the file is right."""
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
        shift: sum(w * log2(beat_strength(meter, (at - shift) % bar, UNITS)) for at, w in places)
        / weights.total()
        for shift in [0, *(onset % bar for onset in onsets[:8] if onset < onsets[0] + bar)]
    }
    best = max(fits, key=fits.__getitem__)
    return best if fits[best] > fits[0] + MARGIN else 0
