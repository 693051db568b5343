import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from corpus.notation.melody import MAX_NOTES, Bar, Event, Melody
from corpus.notation.pitch import Key
from corpus.notation.rhythm import Meter, Value
from similarity.features import all_features, compute_features, features_of
from similarity.features.matrix import BATCH_SIZE, compute_values
from tests.similarity.features.melodies import of_pitches, pitch

VALUES = [
    Value(0),
    Value(1, 1),
    Value(2),
    Value(2, 1),
    Value(3),
    Value(4),
    Value(3, 0, 3, 2),
    Value(4, 0, 5, 4),
]
METERS = [None, Meter(3, 4), Meter(4, 4), Meter(6, 8), Meter(5, 8)]
OF_METER = {
    *("JESmeter", "JEShasmeterchanges", "Changes_of_Meter"),
    *("Triple_Meter", "Quintuple_Meter", "STBFractionStressed"),
}
ACROSS_LINES = ("STBPitchLineCorrelation", "STBDurationLineCorrespondence")

notes = st.builds(Event, st.integers(55, 74).map(pitch), st.sampled_from(VALUES), tied=st.booleans())
rests = st.builds(Event, st.none(), st.sampled_from(VALUES))


@st.composite
def melodies(draw):
    events = (draw(notes), *draw(st.lists(notes | notes | rests, max_size=24)))
    bars = tuple(Bar(start, draw(st.sampled_from(METERS)), Key()) for start in range(0, len(events), 6))
    melody = Melody(events, bars)
    return melody.with_lines(draw(st.sets(st.integers(0, len(melody) - 1), max_size=4)))


def missing(melody):
    return {name for name, value in features_of(melody).items() if value is None}


@given(melodies(), st.integers(-14, 14))
def test_transposing_changes_only_the_mean_pitch(melody, semitones):
    before, after = compute_values([melody, melody.transposed(semitones)])
    changed = ~np.isclose(before, after, atol=1e-6, equal_nan=True)
    assert [one.name for one, differs in zip(all_features(), changed, strict=True) if differs] == (
        ["STBMeanPitch"] if semitones else []
    )


@given(st.lists(melodies(), min_size=2, max_size=4))
def test_a_melody_has_the_same_values_alone_as_in_a_batch(several):
    together = compute_values(several)
    np.testing.assert_array_equal(together, [compute_values([melody])[0] for melody in several])
    assert not np.isinf(together).any()


@given(melodies())
def test_jessers_steps_leaps_and_primes_are_all_the_intervals(melody):
    values = features_of(melody)
    parts = [values[f"JES{kind}"] for kind in ("prime", "astep", "aleap", "dstep", "dleap")]
    assert parts == [None] * 5 if len(melody) == 1 else abs(sum(parts) - 1) < 1e-5


@given(melodies())
def test_without_a_meter_only_the_features_of_meter_go_missing(melody):
    free = replace(melody, bars=(Bar(0, None, Key()),))
    assert features_of(free) == features_of(melody) | dict.fromkeys(OF_METER)


@given(melodies())
def test_one_line_has_nothing_to_correspond_with(melody):
    values = features_of(melody.with_lines([]))
    assert [values[name] for name in ("JESnumlines", *ACROSS_LINES)] == [1, None, None]


@given(notes)
def test_one_note_has_a_pitch_and_a_length_but_no_intervals_or_pulse(note):
    melody = Melody((note,), (Bar(0, Meter(4, 4), Key()),))
    values = features_of(melody)
    assert [values[name] for name in ("Range", "STBStdPitch", "Pitch_Variety")] == [0, 0, 1]
    words = ("Interval", "Pulse", "Motion", "Melodic", "second", "step", "Top", "Polyrhythms", "Steepness")
    assert missing(melody) >= {name for name in values if any(word in name for word in words)}


@given(melodies())
def test_the_tempo_in_the_file_changes_nothing(melody):
    assert features_of(replace(melody, tempo=66)) == features_of(melody)


def test_rows_keep_their_ids_across_batches():
    count = BATCH_SIZE + 3
    matrix = compute_features((f"m{n}", of_pitches(40, 40 + n % 50)) for n in range(count))
    column = matrix.table().columns.index("Range")
    assert [(row[0], row[column]) for row in matrix.rows()] == [(f"m{n}", n % 50) for n in range(count)]
    assert list(compute_features([]).rows()) == []


def test_the_longest_melody_allowed():
    melody = of_pitches(*[60, 62, 64, 62] * (MAX_NOTES // 4)).with_lines(range(0, MAX_NOTES, 40))
    assert [features_of(melody)[name] for name in ACROSS_LINES] == [1, 1]
