"""The sizes of a melody's intervals. Jesser's and McKay's go by semitones, whatever the spelling."""

from collections.abc import Sequence

from numpy import ndarray

from similarity.features.arrays import Tally, ratio
from similarity.features.batch import Batch, shared
from similarity.features.registry import JESSER, MCKAY, STEINBECK, Feature, batch_feature, register

_WIDEST = 17  # no fraction tells this interval from any wider one

_JESSER_NAMES = {
    "minsecond": "minor second",
    "majsecond": "major second",
    "minthird": "minor third",
    "majthird": "major third",
    "fourth": "perfect fourth",
    "augfourth": "augmented fourth",
    "fifth": "perfect fifth",
    "minsixth": "minor sixth",
    "majsixth": "major sixth",
    "minseventh": "minor seventh",
    "majseventh": "major seventh",
    "octave": "octave",
}


@shared
def _directed(batch: Batch) -> ndarray:
    semitones = batch.intervals.semitones.clip(-_WIDEST, _WIDEST)
    return batch.intervals.histogram(semitones + _WIDEST, 2 * _WIDEST + 1)


@shared
def _sizes(batch: Batch) -> Tally:
    sizes = abs(batch.intervals.semitones)
    return Tally(batch.intervals.histogram(sizes, sizes.max(initial=0) + 2))


def _fraction(name: str, source: str, what: str, semitones: Sequence[int]) -> None:
    columns = [size + _WIDEST for size in set(semitones)]

    def compute(batch: Batch) -> ndarray:
        return ratio(_directed(batch)[:, columns].sum(axis=1), batch.intervals.count)

    register(Feature(name, source, f"The fraction of the intervals that are {what}.", compute))


def _either_way(*sizes: int) -> list[int]:
    return [*sizes, *(-size for size in sizes)]


for _prefix, _way, _sign in (("JESa", "ascending", 1), ("JESd", "descending", -1)):
    for _size, (_name, _words) in enumerate(_JESSER_NAMES.items(), start=1):
        _fraction(_prefix + _name, JESSER, f"{_way} {_words}s", [_sign * _size])
    _fraction(f"{_prefix}step", JESSER, f"{_way} steps, of one or two semitones", [_sign, 2 * _sign])
    _leaps = [_sign * size for size in range(3, _WIDEST + 1)]
    _fraction(f"{_prefix}leap", JESSER, f"{_way} leaps, of three semitones or more", _leaps)
_fraction("JESprime", JESSER, "primes", [0])
_fraction("JESahuge", JESSER, "ascending and wider than an octave", range(13, _WIDEST + 1))

_fraction("Repeated_Notes", MCKAY, "repeated notes", [0])
_fraction("Chromatic_Motion", MCKAY, "semitones", _either_way(1))
_fraction("Stepwise_Motion", MCKAY, "minor or major seconds", _either_way(1, 2))
_fraction("Melodic_Thirds", MCKAY, "minor or major thirds", _either_way(3, 4))
_fraction("Melodic_Tritones", MCKAY, "tritones", _either_way(6))
_fraction("Melodic_Fifths", MCKAY, "perfect fifths", _either_way(7))
_fraction("Melodic_Octaves", MCKAY, "octaves", _either_way(12))
_fraction(
    "Amount_of_Arpeggiation",
    MCKAY,
    "repeated notes, thirds, perfect fifths, sevenths, octaves or tenths",
    _either_way(0, 3, 4, 7, 10, 11, 12, 15, 16),
)


@batch_feature("STBMeanInterval", STEINBECK)
def mean_interval(batch: Batch) -> ndarray:
    """The mean size of the intervals within lines, in base 19."""
    return batch.intervals_in_lines.mean(abs(batch.intervals_in_lines.base19))


@batch_feature("STBStdInterval", STEINBECK)
def interval_deviation(batch: Batch) -> ndarray:
    """The standard deviation of the size of the intervals within lines, in base 19."""
    return batch.intervals_in_lines.deviation(abs(batch.intervals_in_lines.base19))


@batch_feature("Average_Melodic_Interval", MCKAY)
def average_interval(batch: Batch) -> ndarray:
    """The mean size of the intervals, in semitones."""
    return batch.intervals.mean(abs(batch.intervals.semitones))


@batch_feature("Most_Common_Melodic_Interval", MCKAY)
def top_interval(batch: Batch) -> ndarray:
    """The most common size of interval, in semitones. In a tie, the smaller wins."""
    return _sizes(batch).first


@batch_feature("Most_Common_Melodic_Interval_Prevalence", MCKAY)
def top_interval_prevalence(batch: Batch) -> ndarray:
    """The fraction of the intervals that have the most common size."""
    return ratio(_sizes(batch).first_count, batch.intervals.count)


@batch_feature("Distance_Between_Most_Common_Melodic_Intervals", MCKAY)
def top_intervals_distance(batch: Batch) -> ndarray:
    """The semitones between the two most common sizes of interval. In a tie, the smaller wins."""
    return _sizes(batch).distance


@batch_feature("Relative_Strength_of_Most_Common_Intervals", MCKAY)
def top_intervals_strength(batch: Batch) -> ndarray:
    """How often the second most common size of interval occurs, divided by how often the most common does."""
    return _sizes(batch).relative_strength


@batch_feature("Number_of_Common_Melodic_Intervals", MCKAY)
def common_intervals(batch: Batch) -> ndarray:
    """The number of sizes of interval that each make up at least 9% of the intervals."""
    return _sizes(batch).how_many(_sizes(batch).common)
