import pytest

from corpus.domain import versions
from corpus.errors import Refused
from tests.corpus.collection import DUET, SONG, UNLINED, bring, norms, record
from tests.factories import make_norm, make_round

pytestmark = pytest.mark.django_db


def test_open_rounds_keep_the_lines_they_had():
    round_ = make_round([make_norm("X")], [])
    old = record("X-1").current
    new = versions.set_lines(old, [4, 8], by=None)
    assert (record("X-1").current, new.number, versions.first_notes_of(new.melody)) == (new, 2, [4, 8])
    assert round_.comparisons.get(variant__record="X-1").variant.line_count == 2
    assert versions.rounds_keeping(record("X-1")) == {old.pk: ["Round 1"]}
    assert list(versions.rounds_keeping(record("X-0")).values()) == [["Round 1"]]


def test_the_same_lines_make_a_version_only_if_they_were_proposed():
    bring({"plain.krn": UNLINED})
    proposed = record("plain").current
    confirmed = versions.confirm_lines(proposed, by=None)
    assert (confirmed.number, confirmed.lines_proposed, confirmed.digest) == (2, False, proposed.digest)
    assert versions.confirm_lines(confirmed, by=None) == confirmed


def test_an_edit_of_an_outdated_version_is_refused():
    bring({"song.krn": SONG})
    seen = record("song").current
    versions.set_lines(seen, [2], by=None)
    with pytest.raises(Refused, match="in the meantime"):
        versions.set_lines(seen, [3], by=None)


@pytest.mark.parametrize("note", [-1, 7])
def test_a_line_begins_at_a_note(note):
    bring({"song.krn": SONG})
    with pytest.raises(Refused, match="cannot begin"):
        versions.set_lines(record("song").current, [note], by=None)


def test_another_voice_is_read_from_the_original_and_can_be_undone():
    bring({"duet.krn": DUET})
    upper = record("duet").current
    lower = versions.choose_voice(upper, 1 - upper.melody.voice, by=None)
    assert (upper.melody.notes.midi, lower.melody.notes.midi) == ((60, 62, 64), (48, 55, 48))
    with pytest.raises(Refused, match="no such voice"):
        versions.choose_voice(lower, 2, by=None)
    restored = versions.restore_version(lower, upper, by=None)
    assert (restored.number, restored.melody) == (3, upper.melody)


def test_an_archived_melody_is_no_reference():
    make_norm("X", ["AB"])
    versions.set_archived(record("X-0"), True, by=None)
    assert norms() == {"X": (None, ["X-0"])}
    assert bring({}, "X-0,X,yes", replace=True) == [("conflict", "X-0")]
