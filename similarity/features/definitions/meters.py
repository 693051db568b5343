"""Meter and stress. A melody wholly in free meter has no value for any of these."""

import numpy as np
from numpy import ndarray

from corpus.notation.melody import Melody
from corpus.notation.rhythm import Meter
from similarity.features.batch import Batch
from similarity.features.registry import JESSER, MCKAY, STEINBECK, batch_feature, feature
from similarity.joining import joined

_UNITS = 1024  # a meter is stored as one number: count * _UNITS + unit


def _first_meter(melody: Melody) -> Meter | None:
    for bar in melody.bars:
        if bar.meter:
            return bar.meter
    return None


def _spell_meter(value: float) -> str:
    return str(Meter(*divmod(int(value), _UNITS)))


@feature("JESmeter", JESSER, nominal=True, spell=_spell_meter)
def meter(melody: Melody) -> int | None:
    """The first meter, as in 6/8."""
    first = _first_meter(melody)
    return first.count * _UNITS + first.unit if first else None


@feature("JEShasmeterchanges", JESSER, nominal=True)
@feature("Changes_of_Meter", MCKAY, nominal=True)
def meter_changes(melody: Melody) -> bool | None:
    """1 if the meter changes, also to or from free meter, and otherwise 0."""
    meters = {bar.meter for bar in melody.bars}
    return None if meters == {None} else len(meters) > 1


@feature("Triple_Meter", MCKAY, nominal=True)
def triple_meter(melody: Melody) -> bool | None:
    """1 if the first meter's upper number is 3, and otherwise 0."""
    first = _first_meter(melody)
    return first.count == 3 if first else None


@feature("Quintuple_Meter", MCKAY, nominal=True)
def quintuple_meter(melody: Melody) -> bool | None:
    """1 if the first meter's upper number is 5, and otherwise 0."""
    first = _first_meter(melody)
    return first.count == 5 if first else None


def _weakest_stresses(melody: Melody) -> list[float]:
    """For each note, the lowest beat strength that counts as a stress in its bar."""
    weakest = [0.5 if bar.meter and bar.meter.count in (4, 6, 12) else 1.0 for bar in melody.bars]
    return [weakest[bar] for bar in melody.notes.bar]


@batch_feature("STBFractionStressed", STEINBECK)
def fraction_stressed(batch: Batch) -> ndarray:
    """The fraction of the notes' total duration taken by those that start on a stressed beat.

    A bar's first beat is stressed, and so is its middle if the meter's upper number is 4, 6 or 12. Notes in
    free meter are left out.
    """
    strength = joined((melody.beat_strengths for melody in batch.melodies), float)
    stressed = strength >= joined(map(_weakest_stresses, batch.melodies), float)
    return batch.notes.mean(stressed, weights=batch.notes.duration * ~np.isnan(strength))
