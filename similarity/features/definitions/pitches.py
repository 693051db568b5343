"""Which pitches a melody uses, and how often. McKay's features count notes, whatever their length."""

import numpy as np
from numpy import ndarray

from similarity.features.arrays import Tally, peaks, ratio
from similarity.features.batch import Batch, shared
from similarity.features.registry import JESSER, MCKAY, STEINBECK, batch_feature

_CIRCLE_OF_FIFTHS = np.arange(12) * 7 % 12


def _tally(batch: Batch, values: ndarray, bins: int) -> Tally:
    """Of equally common values the one heard first wins, which is the same in every key."""
    notes = batch.notes
    first_heard = np.full(notes.melodies * bins, len(values))
    np.minimum.at(first_heard, notes.melody * bins + values, np.arange(len(values)))
    return Tally(notes.histogram(values, bins), first_heard.reshape(-1, bins))


@shared
def _pitches(batch: Batch) -> Tally:
    heights = batch.notes.midi - batch.notes.midi.min()
    return _tally(batch, heights, heights.max() + 2)


@shared
def _classes(batch: Batch) -> Tally:
    return _tally(batch, batch.notes.midi % 12, 12)


@batch_feature("STBMeanPitch", STEINBECK, depends_on_key=True)
def mean_pitch(batch: Batch) -> ndarray:
    """The mean pitch in base 19, weighted by duration. Middle C is 95."""
    return batch.notes.mean(batch.notes.base19, batch.notes.duration)


@batch_feature("STBStdPitch", STEINBECK)
def pitch_deviation(batch: Batch) -> ndarray:
    """The standard deviation of the pitch in base 19, weighted by duration."""
    return batch.notes.deviation(batch.notes.base19, batch.notes.duration)


@batch_feature("STBAmbitus", STEINBECK)
def ambitus(batch: Batch) -> ndarray:
    """The distance from the lowest pitch to the highest, in base 19."""
    return batch.notes.range(batch.notes.base19)


@batch_feature("Range", MCKAY)
def pitch_range(batch: Batch) -> ndarray:
    """The distance from the lowest pitch to the highest, in semitones."""
    return batch.notes.range(batch.notes.midi)


@batch_feature("Pitch_Variety", MCKAY)
def pitch_variety(batch: Batch) -> ndarray:
    """The number of different pitches."""
    return np.count_nonzero(_pitches(batch).counts, axis=1)


@batch_feature("JESnumpitchclasses", JESSER)
@batch_feature("Pitch_Class_Variety", MCKAY)
def pitch_class_variety(batch: Batch) -> ndarray:
    """The number of different pitch classes."""
    return np.count_nonzero(_classes(batch).counts, axis=1)


@batch_feature("Number_of_Common_Pitches", MCKAY)
def common_pitches(batch: Batch) -> ndarray:
    """The number of pitches that each make up at least 9% of the notes."""
    return _pitches(batch).common.sum(axis=1)


@batch_feature("Most_Common_Pitch_Prevalence", MCKAY)
def top_pitch_prevalence(batch: Batch) -> ndarray:
    """The fraction of the notes that have the most common pitch."""
    return ratio(_pitches(batch).first_count, batch.notes.count)


@batch_feature("Most_Common_Pitch_Class_Prevalence", MCKAY)
def top_class_prevalence(batch: Batch) -> ndarray:
    """The fraction of the notes that have the most common pitch class."""
    return ratio(_classes(batch).first_count, batch.notes.count)


@batch_feature("Relative_Strength_of_Top_Pitches", MCKAY)
def top_pitches_strength(batch: Batch) -> ndarray:
    """How often the second most common pitch occurs, divided by how often the most common does."""
    return _pitches(batch).relative_strength


@batch_feature("Relative_Strength_of_Top_Pitch_Classes", MCKAY)
def top_classes_strength(batch: Batch) -> ndarray:
    """How often the second most common pitch class occurs, divided by how often the most common does."""
    return _classes(batch).relative_strength


@batch_feature("Interval_Between_Strongest_Pitches", MCKAY)
def top_pitches_interval(batch: Batch) -> ndarray:
    """The semitones between the two most common pitches. In a tie, the pitch heard first wins."""
    return _pitches(batch).distance


@batch_feature("Interval_Between_Strongest_Pitch_Classes", MCKAY)
def top_classes_interval(batch: Batch) -> ndarray:
    """The semitones between the two most common pitch classes, the shorter way round the octave (1 to 6).

    In a tie, the class heard first wins.
    """
    distance = _classes(batch).distance
    return np.minimum(distance, 12 - distance)


@batch_feature("Dominant_Spread", MCKAY)
def dominant_spread(batch: Batch) -> ndarray:
    """The longest run of neighbours on the circle of fifths that each make up at least 9% of the notes."""
    common = np.tile(_classes(batch).common[:, _CIRCLE_OF_FIFTHS], 2)
    places = np.arange(1, 25)
    last_gap = np.maximum.accumulate(np.where(common, 0, places), axis=1)
    return (places - last_gap).max(axis=1)


@batch_feature("Strong_Tonal_Centres", MCKAY)
def tonal_centres(batch: Batch) -> ndarray:
    """The number of peaks round the circle of fifths that each make up at least 9% of the notes.

    Equally common neighbours are one peak.
    """
    classes = _classes(batch)
    tops = peaks(np.tile(classes.counts[:, _CIRCLE_OF_FIFTHS], 3))[:, 12:24]
    return (tops & classes.common[:, _CIRCLE_OF_FIFTHS]).sum(axis=1)
