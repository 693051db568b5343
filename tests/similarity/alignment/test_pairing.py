import tracemalloc
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from corpus.notation.melody import MAX_NOTES
from corpus.notation.readers.kern import read
from similarity.alignment.pairing import align, pair_lines, transposition
from similarity.alignment.tracks import make_tracks
from similarity.measures import MEASURES
from testbed.alignments import researchers_pairs, share_recovered
from tests.factories import kern
from tests.similarity.alignment.tunes import melody, plain
from tests.similarity.alignment.tunes import tune as tune_text

quick = settings(max_examples=25, deadline=None, derandomize=True)
seeds, semitones = st.integers(0, 10**6), st.integers(-30, 30)


@quick
@given(seeds, semitones)
def test_a_transposed_copy_matches_note_for_note(seed, shift):
    tune = melody(seed)
    found = align(tune, tune.transposed(shift))
    assert found.score == pytest.approx(1)
    assert found.transposition == transposition(tune, tune.transposed(shift)) == -shift
    assert found.pairs == tuple((note, note) for note in range(len(tune)))
    assert all(found.same_pitch)


@quick
@given(seeds, seeds, semitones)
def test_the_score_ignores_key_and_order(first, second, shift):
    a, b = melody(first), melody(second, lines=3)
    score = MEASURES["align"](a, b)
    assert 0 <= score <= 1
    assert MEASURES["align"](b.transposed(shift), a) == pytest.approx(score)


@quick
@given(seeds, seeds)
def test_the_transposition_has_the_best_overlap(first, second):
    def shares(tune):
        notes, counts = tune.notes, Counter()
        for midi, duration in zip(notes.midi, notes.duration, strict=True):
            counts[midi] += duration / sum(notes.duration)
        return counts

    a, b = melody(first), melody(second).transposed(17)
    ours, theirs = shares(a), shares(b)
    overlap = {s: sum(min(ours[midi + s], part) for midi, part in theirs.items()) for s in range(-50, 20)}
    assert overlap[transposition(a, b)] == pytest.approx(max(overlap.values()), abs=0.02)


def test_an_inserted_line_is_left_unmatched():
    found = align(read(kern("ABCABC")), read(kern("ABCDABC")))
    assert found.pairs == tuple((note, note if note < 21 else note + 9) for note in range(42))


@pytest.mark.parametrize("order", [(2, 3, 0, 1), (0, 2, 1, 3), (3, 0, 1, 2), (1, 0, 3, 2)])
@pytest.mark.parametrize("has_lines", [True, False])
def test_sections_that_have_changed_places_are_all_matched(order, has_lines):
    lines = tune_text(7).removesuffix("==\n*-\n").split("=\n{")
    reference = melody(7)
    variant = read("=\n{".join([lines[0], *(lines[1 + n] for n in order)]) + "==\n*-\n").transposed(3)
    origins = [note for n in order for note, line in enumerate(reference.notes.line) if line == n]
    found = align(reference, variant if has_lines else variant.with_lines([]))
    assert found.pairs == tuple(sorted((ours, theirs) for theirs, ours in enumerate(origins)))


@pytest.mark.slow
def test_the_manuals_share_of_the_researchers_pairs():
    studied = researchers_pairs()
    found = [align(reference, variant).pairs for reference, variant, _ in studied]
    assert share_recovered(found, [pair[2] for pair in studied]) >= 0.93


def test_a_changed_note_is_matched_but_marked():
    found = align(read(kern("AB")), read(kern("AB").replace("4e\n4e", "4e\n4f")))
    assert [pair for pair, same in zip(found.pairs, found.same_pitch, strict=True) if not same] == [(10, 10)]


@pytest.mark.parametrize(
    ("reference", "variant", "expected"),
    [
        ("ABCD", "ABCDCD", [0, 1, 2, 3, 2, 3]),
        ("ABCDCD", "ABCD", [0, 1, 2, 3]),
        ("AABA", "AABA", [0, 1, 2, 3]),
        ("AAAA", "AAA", [0, 1, 2]),
        ("ABCD", "DCbA", [3, 2, 1, 0]),
        ("ABCD", "aabD", [0, 0, 1, 3]),
        ("A", "ABC", [0, 0, 0]),
    ],
)
def test_lines_are_paired_by_likeness_and_then_by_position(reference, variant, expected):
    assert pair_lines(read(kern(reference)), read(kern(variant)).transposed(5)) == expected


def test_a_slightly_closer_line_does_not_break_the_order(monkeypatch):
    likeness = [[0.8, 0.1, 0.9], [0.1, 0.7, 0.1], [0.9, 0.1, 0.8], [0.1, 0.9, 0.2]]
    rows = list(enumerate(np.array(likeness)))[::-1]
    monkeypatch.setattr("similarity.alignment.pairing.line_likeness", lambda *melodies: rows)
    assert pair_lines(None, None)[:2] == [0, 1]


def test_pairing_many_lines_keeps_no_table_of_all_pairs():
    count = 2000  # more than a file may have, but a stored melody can
    many = replace(plain("4c 4e 4g 4cc " * (count // 4)), line_starts=tuple(range(count)))
    pair_lines(plain("4c"), plain("4c"))  # loads the kernel
    tracemalloc.start()
    paired = pair_lines(many, many)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert paired == list(range(count))
    assert peak < 3 * count**2


def test_a_single_note_without_a_meter():
    found = align(plain("4c"), plain("2gg"))
    assert (found.pairs, found.transposition, found.score) == (((0, 0),), -19, pytest.approx(1))
    assert pair_lines(melody(1, lines=1), plain("4c")) == [0]


def test_the_longest_melody_does_not_overflow():
    longest = plain("8c 8e 4g 8CC 8cccc " * (MAX_NOTES // 5))
    assert MEASURES["align"](longest, longest.transposed(3)) == pytest.approx(1, abs=1e-3)


def test_a_track_does_not_depend_on_the_melodies_made_with_it():
    melodies = [melody(seed, lines=1 + seed % 3) for seed in range(70)] + [plain("4c"), plain("12c 12d 12e")]
    together = make_tracks(melodies)
    for place, one in enumerate(melodies):
        assert np.array_equal(together[place], make_tracks([one])[0])
