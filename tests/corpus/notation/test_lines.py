import numpy as np
from hypothesis import given

from benchmarks.lines import accuracy, boundaries, read, split_files, unmarked
from corpus.notation.lines.proposal import breaks, propose_lines
from tests.corpus.notation.melodies import kern_text, melodies, sounding, typed
from tests.shared_data import shared_data

AH_VOUS = "*M4/4 4c 4c 4g 4g = 4a 4a 2g = 4f 4f 4e 4e = 4d 4d 2c" + " = 4g 4g 4f 4f = 4e 4e 2d" * 2


def test_unmarked_file_gets_proposed_lines_at_its_phrase_ends():
    melody = read("a.krn", kern_text(AH_VOUS).encode())
    assert melody.lines_proposed
    assert {14} <= boundaries(melody) <= {7, 14, 21}


def test_marked_lines_are_kept():
    melody = read("a.krn", kern_text(AH_VOUS.replace("4c 4c", "{4c} {4c")).encode())
    assert not melody.lines_proposed
    assert boundaries(melody) == {1}


def test_no_line_is_a_single_note():
    assert breaks(np.array([9, 5, -3, 2, 3, -3, 1, -3, 5, 9]), 0).tolist() == [4, 6]


@given(melodies())
def test_any_melody_keeps_its_notes_and_gets_the_same_lines_in_any_key(melody):
    proposed = propose_lines(melody)
    assert sounding(proposed) == sounding(melody)
    assert propose_lines(melody.transposed(5)).line_starts == proposed.line_starts


def test_accuracy_on_held_out_melodies():
    shared_data("mtc-fs-inst")
    files = list(split_files("test"))[::8]
    pairs = [
        (boundaries(read(name, data)), boundaries(read(name, unmarked(data)))) for name, data, _ in files
    ]
    assert 0.8 < accuracy(pairs)[2] < 0.95


def test_no_line_is_proposed_inside_a_tuplet(monkeypatch):
    melody = typed("*M4/4 4c 4d 12e 12f 12g 4a = 4c 12d 12r 12e 4f 4g")
    for gap, allowed in (2, True), (3, False), (4, False), (5, True), (8, True):
        odds = np.where(np.arange(len(melody) + 1) == gap, 9.0, -9.0)
        monkeypatch.setattr("corpus.notation.lines.proposal.log_odds", lambda *_, odds=odds: odds)
        assert boundaries(propose_lines(melody)) == ({gap} if allowed else set())
