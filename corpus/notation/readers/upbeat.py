"""Finds a MIDI melody's first downbeat. abc2midi and others start at time 0 whether or not that is one."""

from collections import Counter
from itertools import pairwise
from math import log2
from typing import NamedTuple

from corpus.notation.readers.quantise import UNITS
from corpus.notation.rhythm import Meter, beat_strength

# How much better than the file's own barring another must be. Chosen on the Meertens `fit` split, to
# overrule under 1% of right barrings.
MARGIN = 0.2
# How much worse every other must be, for the file's barring to count as right. Chosen on the same split.
SURE = 0.05


class Downbeat(NamedTuple):
    shift: int  # where it falls in the file's bar, in `UNITS`: 0 if the file is taken to be right
    is_guessed: bool


def find_downbeat(onsets: list[int], meter: Meter) -> Downbeat:
    """Where the long notes put it. Silence before the first note says that the file knows its upbeat."""
    bar = int(meter.quarters * UNITS)
    if len(onsets) < 4 or meter.count > 16 or meter.unit not in (1, 2, 4, 8, 16):
        return Downbeat(0, False)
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
    if fits[best] > fits[0] + MARGIN:
        return Downbeat(best, True)
    return Downbeat(0, not onsets[0] and any(fit > fits[0] - SURE for shift, fit in fits.items() if shift))
