import numpy as np
import pytest
from hypothesis import given
from msgspec.structs import replace

from corpus.notation import storage
from corpus.notation.errors import NotationError
from corpus.notation.lines.proposal import breaks, propose_lines, propose_short_lines_too
from corpus.notation.melody import MAX_LINES
from corpus.notation.sources import find_sources
from testbed.lines import accuracy, boundaries, read, split_files, unmarked
from testbed.shared_data import shared_data
from tests.corpus.notation.melodies import kern_text, melodies, sounding, typed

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
    assert breaks(np.array([9, 5, -3, 2, 3, -3, 1, -3, 5, 9]), 0) == [4, 6]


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
    melody = typed("*M4/4 2c 2d = 4c 4d 12e 12f 12g 4a = 4c 12d 12r 12e 4f 4g = 1c")
    for gap, allowed in (4, True), (5, False), (6, False), (7, True), (10, True):
        odds = np.where(np.arange(len(melody) + 1) == gap, 9.0, -9.0)
        monkeypatch.setattr("corpus.notation.lines.proposal.log_odds", lambda *_, odds=odds: odds)
        assert boundaries(propose_lines(melody)) == ({gap} if allowed else set())


@pytest.mark.parametrize(
    ("odds", "expected"),
    [({6: 9, 8: 1}, {8}), ({2: 9, 14: 9}, set()), ({10: 1, 12: 2}, {12}), ({10: 2, 12: 1}, {10})],
    ids=["a second ending", "at either end", "the later is likelier", "the earlier is likelier"],
)
def test_a_short_line_joins_a_neighbour(odds, expected, monkeypatch):
    melody = typed("*M2/4 4c 4d = 4e 4f = *>A1 4g 4g =:|! *>A2 4c 4c =|| *>B " + "4e 4d = " * 4)
    given = np.array([odds.get(gap, -9.0) for gap in range(len(melody) + 1)])
    monkeypatch.setattr("corpus.notation.lines.proposal.log_odds", lambda *_: given)
    assert boundaries(propose_lines(melody)) == expected
    assert boundaries(propose_short_lines_too(propose_lines(melody))) == set(odds)


def test_no_klezmer_tune_gets_a_line_of_three_notes_or_fewer():
    for source in find_sources([shared_data("klezmer/krn.zip")]):
        lines = source.read()[0].melody.notes.line
        assert min(map(lines.count, set(lines))) > 3, source.name


def test_lines_are_proposed_and_set_only_up_to_the_limit_but_stored_ones_open():
    melody = propose_lines(typed(f"{AH_VOUS} = " * 300))
    assert len(melody.line_starts) == MAX_LINES
    with pytest.raises(NotationError, match="501 lines; the limit is 500"):
        melody.with_lines(range(501))
    stored = storage.decode(storage.encode(replace(melody, line_starts=tuple(range(600)), title="x" * 3000)))
    assert (len(stored.transposed(2).line_spans), len(stored.line(598))) == (600, 1)
    assert len(stored.with_lines(range(599)).line_starts) == 599
