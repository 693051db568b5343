"""Every feature against a value worked out by hand from its definition."""

from math import sqrt
from statistics import correlation

import pytest

from similarity.features import all_features, features_of
from tests.similarity.features.melodies import of_intervals, of_pitches, tune

# Base 19 above middle C   0   3    6   11  6  |  11  11  8    6    3    0
# Quarter notes            1   3/2  1/2 1   2  |  1   1   1/3  1/3  1/3  3
# Semitones                  2   2    3   -3   3    0   -2  -1   -2   -2
SONG = tune("{4c 4.d 8e = 4g 2e} = {4g 4g 12f 12e 12d = 2.c}")

# Its 23 pairs of onsets that lie a beat apart: 5 each at 40 and 120 beats a minute, 4 at 60, 2 each at 80
# and 180, and 1 each at 45, 48, 52, 72 and 90.
OF_THE_SONG = {
    "STBMeanPitch": 95 + 349 / 72,
    "STBStdPitch": sqrt(3017 / 72 - (349 / 72) ** 2),
    "STBAmbitus": 11,
    "STBMeanInterval": 27 / 9,
    "STBStdInterval": sqrt(99 / 9 - 3**2),
    "STBChangingDirection": 1 / 9,
    "STBMeanSteepness": (11 / 3 + 5 / 1 + 11 / 2) / 3,
    "STBFractionStressed": (1 + 1 + 1 + 3) / 12,
    "STBFractionDottedDuration": 2 / 9,
    "STBFractionHalfDuration": 2 / 9,
    "STBFractionEqualDurations": 3 / 9,
    "STBPitchLineCorrelation": correlation(
        [0] * 5 + [3] * 8 + [6] * 3 + [11] * 5 + [6] * 11, [11] * 11 + [8] + [6] * 2 + [3] * 2 + [0] * 16
    ),
    "STBDurationLineCorrespondence": 1 / 6,
    "JESshortestlength": 1 / 2,
    "JESdoublelength": 4 / 11,
    "JEStriplelength": 1 / 11,
    "JESquadruplelength": 1 / 11,
    "JESdotted": 2 / 11,
    "JEStriplets": 3 / 11,
    "JESmeter": "3/4",
    "JEShasmeterchanges": 0,
    "JESnumlines": 2,
    "JESnumpitchclasses": 5,
    "Average_Melodic_Interval": 20 / 10,
    "Changes_of_Meter": 0,
    "Combined_Strength_of_Two_Strongest_Rhythmic_Pulses": 10 / 23,
    "Direction_of_Motion": 4 / 9,
    "Distance_Between_Most_Common_Melodic_Intervals": 3 - 2,
    "Dominant_Spread": 4,
    "Duration_of_Melodic_Arcs": 9 / 3,
    "Harmonicity_of_Two_Strongest_Rhythmic_Pulses": 120 / 40,
    "Interval_Between_Strongest_Pitch_Classes": 3,
    "Interval_Between_Strongest_Pitches": 3,
    "Most_Common_Melodic_Interval": 2,
    "Most_Common_Melodic_Interval_Prevalence": 5 / 10,
    "Most_Common_Pitch_Class_Prevalence": 3 / 11,
    "Most_Common_Pitch_Prevalence": 3 / 11,
    "Number_of_Common_Melodic_Intervals": 4,
    "Number_of_Common_Pitches": 5,
    "Number_of_Moderate_Pulses": 10,
    "Number_of_Relatively_Strong_Pulses": 5,
    "Number_of_Strong_Pulses": 3,
    "Pitch_Class_Variety": 5,
    "Pitch_Variety": 5,
    "Polyrhythms": 2 / 5,
    "Quintuple_Meter": 0,
    "Range": 7,
    "Relative_Strength_of_Most_Common_Intervals": 3 / 5,
    "Relative_Strength_of_Top_Pitch_Classes": 3 / 3,
    "Relative_Strength_of_Top_Pitches": 3 / 3,
    "Size_of_Melodic_Arcs": (7 + 3 + 3) / 3,
    "Strength_of_Second_Strongest_Rhythmic_Pulse": 5 / 23,
    "Strength_of_Strongest_Rhythmic_Pulse": 5 / 23,
    "Strength_Ratio_of_Two_Strongest_Rhythmic_Pulses": 5 / 5,
    "Strong_Tonal_Centres": 2,
    "Triple_Meter": 1,
}

# Each size of n semitones, up to 19, rises n times and falls n + 20 times, and there are 30 primes: so no
# two kinds of interval are equally common, and there are 190 + 570 + 30 in all.
LADDER = of_intervals(
    *[0] * 30, *(n for n in range(20) for _ in range(n)), *(-n for n in range(1, 20) for _ in range(n + 20))
)
NAMES = "minsecond majsecond minthird majthird fourth augfourth fifth minsixth majsixth minseventh majseventh"
COUNTS_IN_THE_LADDER = {
    **{f"JESa{name}": n for n, name in enumerate([*NAMES.split(), "octave"], start=1)},
    **{f"JESd{name}": n + 20 for n, name in enumerate([*NAMES.split(), "octave"], start=1)},
    "JESprime": 30,
    "JESahuge": 13 + 14 + 15 + 16 + 17 + 18 + 19,
    "JESastep": 1 + 2,
    "JESdstep": 21 + 22,
    "JESaleap": 190 - 3,
    "JESdleap": 570 - 43,
    "Repeated_Notes": 30,
    "Chromatic_Motion": 22,
    "Stepwise_Motion": 22 + 24,
    "Melodic_Thirds": 26 + 28,
    "Melodic_Tritones": 32,
    "Melodic_Fifths": 34,
    "Melodic_Octaves": 44,
    "Amount_of_Arpeggiation": 30 + 26 + 28 + 34 + 40 + 42 + 44 + 50 + 52,
}


def test_each_of_the_reports_94_features_has_a_worked_value():
    sources = [one.source for one in all_features()]
    assert [sources.count(source) for source in ("Steinbeck", "Jesser", "McKay")] == [13, 40, 41]
    assert {one.name for one in all_features() if one.source != "Other"} == {
        *OF_THE_SONG,
        *COUNTS_IN_THE_LADDER,
    }


@pytest.mark.parametrize("name", OF_THE_SONG)
def test_the_song(name):
    assert features_of(SONG)[name] == pytest.approx(OF_THE_SONG[name], abs=1e-5)


def test_the_fraction_of_each_kind_of_interval():
    values = features_of(LADDER)
    assert {name: values[name] * 790 for name in COUNTS_IN_THE_LADDER} == pytest.approx(
        COUNTS_IN_THE_LADDER, abs=1e-3
    )


@pytest.mark.parametrize(
    ("melody", "name", "value"),
    [
        (tune("4c 4c#"), "STBAmbitus", 1),
        (tune("4c 4d-"), "STBAmbitus", 2),
        (tune("4c 4cc"), "STBAmbitus", 19),
        (tune("4B 4c"), "STBMeanInterval", 2),
        (tune("4c 4d 4d 4c"), "STBChangingDirection", 1 / 3),
        (tune("{4c 4d} {4c 4B}"), "STBChangingDirection", 0),
        (tune("8c 4.d"), "STBFractionDottedDuration", 0),
        (tune("4c = 2d 4e"), "STBFractionStressed", 2 / 4),
        (tune("4c 4c 4c 4c", "4/4"), "STBFractionStressed", 2 / 4),
        (tune("4c 8c 4c 8c", "6/8"), "STBFractionStressed", 4 / 6),
        (tune("4c 4c", "2/4"), "STBFractionStressed", 1 / 2),
        (tune("{4c 4d 4e} {4e 4d 4c} {4g 4a 4b}"), "STBPitchLineCorrelation", (1 - 1 + 1) / 3),
        (tune("{4c 4d 4e} {4c 4c 4c} {2c 2d 2e}"), "STBPitchLineCorrelation", 1),
        (tune("{4c 4c} {2c 4c} {4c 4c}"), "STBDurationLineCorrespondence", (1 + 1 / 2 + 1) / 3),
        (tune("4.c 4c"), "JESshortestlength", 1 / 2),
        (tune("12c 12c 12c"), "JESshortestlength", None),
        (tune("12c 12c 12c"), "JESdoublelength", None),
        (tune("[4c 8c] 4..c 16c"), "JESdotted", 2 / 3),
        (tune("20c 20c 20c 20c 20c 6c 12c"), "JEStriplets", 2 / 7),
        (tune("4c 8qa 4r [4d 4d]"), "JESamajsecond", 1),
        (tune("2.c = *M2/4 2c"), "Changes_of_Meter", 1),
        (tune("2.c = *M2/4 2c"), "JEShasmeterchanges", 1),
        (tune("2.c = *M2/4 2c"), "JESmeter", "3/4"),
        (tune("4c", "5/8"), "Quintuple_Meter", 1),
        (tune("4c", "6/8"), "Triple_Meter", 0),
        (of_pitches(60, 60, 72, 72, 72, 67), "Pitch_Variety", 3),
        (of_pitches(60, 60, 72, 72, 72, 67), "Pitch_Class_Variety", 2),
        (of_pitches(60, 60, 72, 72, 72, 67), "Most_Common_Pitch_Class_Prevalence", 5 / 6),
        (of_pitches(60, 60, 72, 72, 72, 67), "Relative_Strength_of_Top_Pitches", 2 / 3),
        (of_pitches(60, 60, 72, 72, 72, 67), "Relative_Strength_of_Top_Pitch_Classes", 1 / 5),
        (of_pitches(60, 60, 72, 72, 72, 67), "Interval_Between_Strongest_Pitches", 12),
        (of_pitches(60, 60, 72, 72, 72, 67), "Interval_Between_Strongest_Pitch_Classes", 5),
        (of_pitches(60, 64, 62, 60), "Interval_Between_Strongest_Pitches", 4),
        (of_pitches(60, 64, 62, 60), "Interval_Between_Strongest_Pitch_Classes", 4),
        (of_pitches(*[60] * 91, *[62] * 9), "Number_of_Common_Pitches", 2),
        (of_pitches(*[60] * 92, *[62] * 9), "Number_of_Common_Pitches", 1),
        (of_pitches(58, 65, 60, 67), "Dominant_Spread", 4),
        (of_pitches(58, 65, 60, 67), "Strong_Tonal_Centres", 1),
        (of_pitches(60, 67, 62, 62), "Strong_Tonal_Centres", 1),
        (of_intervals(5, 2), "Most_Common_Melodic_Interval", 2),
        (of_intervals(2, 2), "Size_of_Melodic_Arcs", None),
        # Six quarter notes make 5 pairs at 120 beats a minute, 4 at 60 and 3 at 40.
        (of_pitches(*[60] * 6), "Strength_of_Strongest_Rhythmic_Pulse", 5 / 12),
        (of_pitches(*[60] * 6), "Strength_of_Second_Strongest_Rhythmic_Pulse", 4 / 12),
        (of_pitches(*[60] * 6), "Strength_Ratio_of_Two_Strongest_Rhythmic_Pulses", 5 / 4),
        (of_pitches(*[60] * 6), "Polyrhythms", 0),
        (tune("1c 1c 1c", "4/4"), "Number_of_Strong_Pulses", None),
    ],
)
def test_the_fine_print(melody, name, value):
    assert features_of(melody)[name] == pytest.approx(value, abs=1e-5)
