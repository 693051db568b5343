from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.notation.readers.kern import read
from similarity.multiple.columns import MAX_MELODIES, add_melodies, align_all
from testbed import alignments
from testbed.alignments import pairs_in
from tests.factories import kern
from tests.similarity.alignment.tunes import melody, plain

quick = settings(max_examples=15, deadline=None, derandomize=True)
mixtures = st.lists(
    st.tuples(st.integers(0, 2), st.integers(0, 9), st.integers(1, 4)), min_size=1, max_size=6
)


def assert_whole(found, melodies):
    assert list(map(len, found.columns)) == list(map(len, melodies))
    assert all(before < after for own in found.columns for before, after in pairwise(own))
    assert {column for own in found.columns for column in own} == set(range(found.width))


def test_variants_in_any_key_share_their_columns():
    found = align_all([melody(3, variant).transposed(variant % 7) for variant in range(30)])
    assert set(found.columns) == {tuple(range(len(melody(3))))}
    assert found.transpositions == tuple(-(variant % 7) for variant in range(30))


def test_ornaments_and_an_added_line_get_columns_of_their_own():
    found = align_all([read(kern(form)) for form in ("ABC", "aBC", "ABDC", "AB")])
    plain_row, ornamented, longer, shorter = found.grid() >= 0
    assert found.width == 21 + 2 + 9
    assert np.flatnonzero(ornamented & ~plain_row).tolist() in ([2, 6], [2, 7])  # by pitch, or by beat
    assert np.flatnonzero(longer & ~plain_row).tolist() == list(range(16, 25))
    assert np.array_equal(shorter[:16], plain_row[:16])


@quick
@given(mixtures)
def test_every_note_has_a_column_and_no_column_is_empty(tunes):
    melodies = [melody(*tune) for tune in tunes] + [plain("4c"), plain("4c 4c 8d")]
    assert_whole(align_all(melodies), melodies)


@quick
@given(mixtures, st.randoms(use_true_random=False))
def test_given_columns_keep_their_order_and_what_they_join(tunes, random):
    old = [melody(*tune) for tune in tunes]
    known = [sorted(random.sample(range(-5, 70), len(one))) for one in old]
    melodies = [melody(0, 11), *old, melody(1, 12)]
    found = add_melodies(melodies, [None, *known, None])
    assert_whole(found, melodies)
    renumbered = sorted(set(zip(np.concatenate(known), np.concatenate(found.columns[1:-1]), strict=True)))
    assert all(a[0] < b[0] and a[1] < b[1] for a, b in pairwise(renumbered))


def test_an_added_copy_follows_the_correction_of_its_original():
    tunes = [read(kern("AB")), read(kern("CD")), read(kern("CD")).transposed(2)]
    found = add_melodies(tunes, [range(14), range(14, 30), None])
    assert found.columns[1] == found.columns[2] == tuple(range(14, 30))


def test_nothing_and_one_melody():
    assert align_all([]).grid().shape == (0, 0)
    assert align_all([plain("4c 4d")]).columns == ((0, 1),)
    assert add_melodies([plain("4c 4d")], [(3, 9)]).columns == ((0, 1),)


def test_bad_columns_and_too_many_melodies_are_refused():
    for columns in [(0,), (1, 1), (2, 1)]:
        with pytest.raises(ValueError, match="each of its 2 notes, in rising order"):
            add_melodies([plain("4c 4d")], [columns])
    with pytest.raises(ValueError, match="can hold 5,000 melodies"):
        align_all([plain("4c")] * (MAX_MELODIES + 1))


def test_long_melodies_are_aligned_in_stretches():
    long = [melody(5, variant, lines=220) for variant in (0, 1)]
    assert len(long[0]) > 1600
    for ours, theirs in combinations(align_all(long).columns, 2):
        assert sum(a == b for a, b in pairs_in(ours, theirs)) > 0.99 * len(ours)


@pytest.mark.slow
def test_the_manuals_accuracy_on_what_researchers_marked():
    norms = alignments.annotated_norms()
    columns = [dict(zip(norm, align_all(list(norm.values())).columns, strict=True)) for norm in norms]
    assert alignments.motif_accuracy(columns) >= 0.91
    studied = alignments.researchers_pairs()
    found = [pairs_in(*align_all(pair[:2]).columns) for pair in studied]
    assert alignments.share_recovered(found, [pair[2] for pair in studied]) >= 0.93
