"""From the times at which MIDI notes sound to the times at which they are written.

Times come in as quarter notes, and go out in `UNITS` to the quarter. Each quarter gets the simplest grid that
fits its onsets and keeps them apart. A sequenced file is held to its ticks; a played one may be well off.
"""

from collections.abc import Sequence
from itertools import groupby, pairwise
from math import floor
from statistics import median
from typing import NamedTuple

UNITS = 3360
# What a grid costs, in squared errors of the usual size.
_GRIDS = {1: 0, 2: 1, 4: 3.5, 3: 4, 6: 9, 8: 10, 5: 16, 12: 18, 16: 19, 7: 24, 24: 30, 32: 32}
_END_GRIDS = (1, 2, 4, 3, 8, 6)


class Note(NamedTuple):
    start: float
    end: float
    midi: int
    quarter_tone: int = 0


def is_sequenced(notes: Sequence[Note]) -> bool:
    """Whether most onsets lie on 32nd notes or 16th-note triplets, which by chance a quarter of them do."""
    near = sum(
        any(abs(n.start * grid - round(n.start * grid)) < grid / 100 for grid in (8, 6)) for n in notes
    )
    return near >= 0.75 * len(notes)


def quantise(notes: Sequence[Note]) -> list[tuple[int, int]]:
    """Each note's written start and end. The notes are one voice, in order."""
    sequenced = is_sequenced(notes)
    starts = _starts([note.start for note in notes], 0.006 if sequenced else 0.05)
    # Players and programs sound a steady share of each written length.
    shares = [(note.end - note.start) / (after.start - note.start) for note, after in pairwise(notes)]
    share = min(max(median(shares), 0.45), 1) if shares else 1
    slack = (0.012, 0.25) if sequenced and share > 0.985 else (0.12, 0.25) if sequenced else (0.28,)
    limits = [*starts[1:], None]
    return [
        (start, _end(start, (note.end - note.start) / share * UNITS, limit, slack))
        for note, start, limit in zip(notes, starts, limits, strict=True)
    ]


def _starts(times: list[float], error: float) -> list[int]:
    starts = [-1]
    for _, group in groupby(times, floor):
        onsets = list(group)
        best, least = [], float("inf")
        for grid, cost in _GRIDS.items():
            if cost >= least:
                break
            step, placed = UNITS // grid, starts[-1:]
            for time in onsets:
                placed.append(step * max(round(time * grid), placed[-1] // step + 1))
                cost += ((placed[-1] / UNITS - time) / error) ** 2
            if cost < least:
                best, least = placed[1:], cost
        starts += best
    return starts[1:]


def _end(start: int, length: float, limit: int | None, slack: tuple[float, ...]) -> int:
    """The next onset if the note about reaches it, or else the simplest place near its end."""
    end = start + length
    for share in slack:
        if limit is not None and limit - end <= share * (limit - start):
            return limit
        for grid in _END_GRIDS:
            step = UNITS // grid
            place = step * round(end / step)
            if place > start and abs(place - end) <= share * (place - start):
                return place if limit is None else min(place, limit)
    place = (start // (UNITS // 8) + 1) * (UNITS // 8)
    return place if limit is None or limit - start > UNITS // 2 else limit
