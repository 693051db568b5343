from functools import partial
from io import BytesIO

import pytest
from mido import Message, MetaMessage, MidiFile, MidiTrack

from annotations.models import Comparison
from corpus.history.undoing import undo
from corpus.importing.melodies import import_melodies
from corpus.melodies.correcting import correct_music, text_of
from corpus.models import HistoryEntry, Norm
from corpus.notation.reading import read_file
from corpus.notation.sources import Source
from corpus.notation.writing import WRITERS
from groundwork.errors import Refused
from groundwork.roles import CURATOR, RATER
from tests.corpus.collection import SONG, bring, listed, record, sources
from tests.factories import kern, make_person, make_round

pytestmark = pytest.mark.django_db
TUNE = "T:Typed\nM:2/4\nL:1/8\nK:G\nG2 A2 | B4 |\nw:one two three\nA2 F2 | G4 |]\n"


def correct(melody_id, old, new, version=None):
    version = version or record(melody_id).current
    return correct_music(version, text_of(version).replace(old, new), by=None)


def midi(beats, silence=0):
    """In 3/4, with notes that last so many beats."""
    track = MidiTrack([MetaMessage("time_signature", numerator=3, denominator=4)])
    for index, length in enumerate(beats):
        track.append(Message("note_on", note=60 + index % 3 * 2, time=0 if index else silence * 480))
        track.append(Message("note_off", note=60 + index % 3 * 2, time=length * 480))
    MidiFile(tracks=[track]).save(file=(file := BytesIO()))
    return file.getvalue()


def test_a_correction_is_a_version_that_rounds_and_imports_leave_alone():
    bring({"song.krn": SONG, "a.krn": kern()}, "song,X,yes\na,X,")
    make_round(Norm.objects.all(), [])
    first = record("song").current
    assert "Nothing was changed" in correct("song", "\n", "\r\n").done

    effects = correct("song", "D2", "^D2")
    assert effects.also == ["Version 1 stays in “Round 1”."]
    assert record("song").current.melody.notes.midi[:3] == (60, 63, 64)
    assert Comparison.objects.get().reference == first
    assert "Nothing was changed" in correct("song", "D2", "^D2", first).done
    with pytest.raises(Refused, match="changed in the meantime"):
        correct("song", "E2", "F2", first)

    download = WRITERS["abc"].write(record("song").current.melody).decode()
    for files in {"song.krn": SONG}, {"song.krn": SONG.replace("\n", "\r\n")}, {"song.abc": download}:
        assert bring(files, replace=True) == [("unchanged", "song")]
    assert record("song").current.number == 2
    undo(HistoryEntry.objects.get(pk=effects.entry), by=None)
    assert record("song").current == first


def test_only_a_file_with_other_music_replaces_a_correction():
    bring({"song.krn": SONG})
    correct("song", "D2", "^D2")
    assert bring({"song.krn": SONG.replace("Fryslân", "Urk")}, replace=True) == [("replaced", "song")]
    melody = record("song").current.melody
    assert (melody.notes.midi[1], melody.metadata) == (63, (("Region", "Urk"),))
    (row,) = import_melodies(sources({"song.krn": SONG.replace("4a", "4b")}))
    assert (row.result, "drops a curator’s corrections" in row.detail) == ("conflict", True)


def test_typed_headers_become_fields_and_are_undone_with_the_music(curator_api):
    curator_api.ok("melodies/", "post", id="a", abc=f"C:Anon\n{TUNE}")
    effects = correct("a", "C:Anon", "C:Valerius")
    assert curator_api.ok("melodies/a/")["fields"] == {"Composer": "Valerius"}
    undo(HistoryEntry.objects.get(pk=effects.entry), by=None)
    assert curator_api.ok("melodies/a/")["fields"] == {"Composer": "Anon"}


def test_music_is_read_and_corrected_by_api(curator_api):
    bring({"song.krn": SONG})
    address = "melodies/song/music/"
    music = curator_api.ok(address)
    assert (music["meters"], music["upbeat"], "w:Schoon lie-ve-ke," in music["abc"]) == (["2/4"], "0", True)
    broken = music["abc"].replace("E2", "§2")
    assert curator_api.error(409, address, "post", version=1, abc=broken).startswith("Line 5: “§”")
    assert "shorter than a bar" in curator_api.error(409, address, "post", version=1, upbeat="2")
    assert "quarter notes" in curator_api.error(400, address, "post", version=1, upbeat="1/0")
    curator_api.ok(address, "post", version=1, meter="3/4", upbeat="1", tonic="A", mode="minor")
    assert "K:Am\nC2 | D2 E2 F2 |\n" in curator_api.ok(address)["abc"]
    assert curator_api.ok(f"{address}?version=1") == music
    assert "meantime" in curator_api.error(409, address, "post", version=1, meter="free")


def test_a_new_melody_is_entered_once_and_its_original_imports_as_it(curator_api):
    new = curator_api.ok("melodies/", "post", id=" Één ", abc=TUNE)
    assert (new["id"], new["title"], new["lines"], new["lines_proposed"]) == ("Één", "Typed", 2, False)
    assert "already in" in curator_api.ok("melodies/", "post", id="Één", abc=TUNE)["effects"][0]
    for melody_id, abc, cause in [
        ("Één", TUNE.replace("B4", "c4"), "another id"),
        ("a/b", TUNE, "slash"),
        ("..", TUNE, "needs an id"),
        ("b", "K:C\n", "no notes"),
    ]:
        assert cause in curator_api.error(409, "melodies/", "post", id=melody_id, abc=abc)
    original = curator_api.get("/api/melodies/Één/file/").content
    assert read_file("a.abc", original)[0].melody == record("Één").current.melody
    undo(HistoryEntry.objects.get(pk=new["history_entry"]), by=None)
    assert curator_api.ok("melodies/", "post", id="Één", abc=TUNE.replace("B4", "c4"))["notes"] == 6


@pytest.mark.parametrize(
    ("beats", "silence", "is_guessed"),
    [([1, 2] * 8, 0, True), ([1] * 24, 0, True), ([2, 1] * 8, 0, False), ([1, 2] * 8, 2, False)],
    ids=["an inferred upbeat", "no evidence", "a clear downbeat", "a stated upbeat"],
)
def test_when_a_barring_is_guessed(beats, silence, is_guessed):
    melody = read_file("a.mid", midi(beats, silence))[0].melody
    assert melody.barring_guessed == is_guessed
    for writer in WRITERS.values():
        assert read_file(f"a{writer.extension}", writer.write(melody))[0].melody.barring_guessed == is_guessed


def test_a_guessed_barring_is_marked_until_it_is_confirmed(client, curator_api, run_jobs):
    files = [
        Source(f"{name}.mid", partial(BytesIO, midi([1, 2] * 8 + [n]))) for n, name in enumerate("abc", 1)
    ]
    import_melodies(files)
    bring({}, "a,X,yes\nb,X,\nc,X,")
    client.force_login(make_person("Curator 2", CURATOR))
    assert listed(client, "show=guessed") == ["a", "b", "c"]
    assert "Confirm the barring" in client.get("/melodies/a/").text
    client.post("/melodies/a/change/", {"action": "barring", "version": 1})
    correct("b", "T:", "T:Named")
    import_melodies(files, replace=True)
    assert curator_api.column("id", "melodies/", barring_guessed="true") == ["b", "c"]
    assert (
        "This confirms its barring."
        in curator_api.ok("melodies/b/music/", "post", version=2, upbeat="2")["effects"]
    )

    draft = curator_api.ok("rounds/", "post", name="R", scheme="Volk 2008", norms=[Norm.objects.get().pk])
    run_jobs()
    assert "The barring of 1 melody is only guessed" in client.get(f"/rounds/{draft['id']}/").text
    curator_api.ok(f"rounds/{draft['id']}/refresh/", "post", confirm_lines=True)
    assert listed(client, "show=guessed") == []


def test_confirming_the_lines_lets_a_round_open_with_the_barring_still_marked(curator_api, run_jobs):
    import_melodies([Source(f"{name}.mid", partial(BytesIO, midi([1, 2] * 8))) for name in "ab"])
    bring({}, "a,X,yes\nb,X,")
    for name in "ab":
        curator_api.ok(f"melodies/{name}/lines/", "post", version=1, first_notes=[8])
    raters, norms = [make_person("Rater 9", RATER).username], [Norm.objects.get().pk]
    draft = curator_api.ok("rounds/", "post", name="R", scheme="Volk 2008", norms=norms, raters=raters)
    run_jobs()
    opened = curator_api.ok(f"rounds/{draft['id']}/open/", "post")
    assert opened["status"] == "open"
    assert "Raters see the guessed barring of a, b." in opened["effects"]
    assert curator_api.column("id", "melodies/", barring_guessed="true") == ["a", "b"]


def test_an_added_note_leaves_the_syllables_in_place(curator_api):
    curator_api.ok("melodies/", "post", id="typed", abc=TUNE)
    correct("typed", "G2 A2", "GF A2")
    assert "w:one * two three" in text_of(record("typed").current)
