import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from similarity.alignment import fragments
from similarity.alignment.fragments import Fragment, FragmentError, find_fragment
from similarity.alignment.tracks import encode_plainly, make_tracks
from tests.similarity.alignment.tunes import melody, plain

MELODIES = [melody(seed) for seed in range(40)]
TRACKS = make_tracks(MELODIES)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 39), st.integers(0, 12), st.integers(-24, 24), st.booleans())
def test_a_passage_is_found_in_any_key(place, start, shift, rhythm):
    fragment = Fragment.of(MELODIES[place].transposed(shift), start, start + 12, rhythm=rhythm)
    hit = find_fragment(fragment, TRACKS)[0]
    assert (hit.melody, hit.score, hit.transposition, hit.span) == (place, 1, shift, (start, start + 12))


@pytest.mark.parametrize(
    "spoil",
    [lambda m: [*m[:5], m[5] + 3, *m[6:]], lambda m: m[:5] + m[6:], lambda m: [*m[:5], 80, *m[5:]]],
    ids=["wrong", "missing", "extra"],
)
def test_one_bad_note_lowers_the_score_but_not_the_rank(spoil):
    hit = find_fragment(Fragment(spoil(MELODIES[7].notes.midi[4:16])), TRACKS)[0]
    assert (hit.melody, hit.span) == (7, (4, 16))
    assert 0.8 < hit.score < 1


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 45), st.integers(3, 40), st.booleans(), st.integers(0, 12), st.sampled_from([0, 0.5]))
def test_the_hits_are_those_of_scoring_every_melody_exactly(seed, count, rhythm, limit, least):
    fragment = Fragment.of(melody(seed), 0, count, rhythm=rhythm)
    hits = find_fragment(fragment, TRACKS, limit=limit, least=least)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fragments, "_upper_bounds", lambda *_: np.full(len(TRACKS), np.inf))
        assert hits == find_fragment(fragment, TRACKS, limit=len(TRACKS), least=least)[:limit]


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 45), st.lists(st.integers(1, 7), max_size=3), st.integers(0, 12))
def test_other_readings_give_what_searching_for_each_would(seed, leaps, limit):
    midi = np.array(melody(seed).notes.midi[:8])
    readings = [Fragment((midi + 12 * (np.arange(8) >= leap)).tolist()) for leap in [*leaps, 8]]
    each = [hit for reading in readings for hit in find_fragment(reading, TRACKS, limit=len(TRACKS))]
    best = {}
    for hit in sorted(each, key=lambda hit: -hit.score):
        best.setdefault(hit.melody, hit)
    hits = find_fragment(readings[0], TRACKS, other_readings=readings[1:], limit=limit)
    assert hits == list(best.values())[:limit]


def test_a_wrong_note_is_told_from_the_right_ones():
    (hit,) = find_fragment(Fragment([62, 64, 67, 69, 66, 62]), make_tracks([plain("4a 4c 4d 4e 4g 4e 4c")]))
    assert (hit.notes, hit.same_pitch) == ((1, 2, 3, 4, 5, 6), (True, True, False, True, True, True))


def test_rhythm_counts_only_where_it_is_given_and_at_any_tempo():
    encoded = make_tracks([plain("4a 4c 4d 4e 4g 4e"), plain("4a 4.c 8d 4.e 8g 4e")])
    midi = [60, 62, 64, 67, 64]
    assert [hit.score for hit in find_fragment(Fragment(midi), encoded)] == [1, 1]
    dotted, even = find_fragment(Fragment(midi, [30, 10, 30, 10, 99]), encoded)
    assert (dotted.melody, dotted.score, even.melody) == (1, 1, 0)
    assert even.score < 0.9


def test_a_passage_far_above_the_rest_of_its_melody():
    encoded = make_tracks([plain("4C 4D 4E 4D " * 10 + "4c 4e 4d 4g 4f")])
    (hit,) = find_fragment(Fragment([60, 64, 62, 67, 65]), encoded)
    assert (hit.score, hit.span) == (1, (40, 45))


def test_hits_are_limited_and_poor_ones_left_out():
    assert len(find_fragment(Fragment([60, 62, 64]), TRACKS, limit=5)) == 5
    assert find_fragment(Fragment([40, 90, 41, 91, 42, 92, 43, 93]), TRACKS) == []
    hits = find_fragment(Fragment.of(MELODIES[7], 0, 4), TRACKS, among=np.array([30, 7]), least=0)
    assert {hit.melody for hit in hits} == {7, 30}
    assert find_fragment(Fragment([60, 62, 64]), TRACKS, among=np.array([], int)) == []


@pytest.mark.parametrize(
    ("midi", "lengths", "cause"),
    [
        ([60, 62], None, "this has 2"),
        ([60] * 101, None, "this has 101"),
        ([60, 62, 128], None, "MIDI"),
        ([60, 62, 64], [1, 1], "each note"),
        ([60, 62, 64], [1, 0, 1], "above 0"),
        ([60, 62, 64], [1, float("nan"), 1], "above 0"),
    ],
)
def test_a_bad_fragment_is_refused_with_its_cause(midi, lengths, cause):
    with pytest.raises(FragmentError, match=cause):
        Fragment(midi, lengths)


def test_the_columns_that_the_search_reads_are_the_same_without_the_network():
    tunes = [melody(seed) for seed in range(5)]
    whole = make_tracks(tunes)
    assert [notes.tolist() for notes in encode_plainly(tunes)] == [
        whole[place][:, : fragments.COLUMNS].tolist() for place in range(5)
    ]
