from hashlib import sha256

import pytest
from django.db import IntegrityError, transaction
from msgspec.structs import replace

from annotations.publication.melodies import melody_files
from corpus.fields.queries import field_named, values_of
from corpus.melodies import recovery
from corpus.melodies.preparing import Tune
from corpus.melodies.storing import prepare_one, store_versions
from corpus.melodies.versions import set_lines
from corpus.models import MelodyRecord, MelodyVersion, Norm, SourceFile, Unrecovered
from corpus.notation import storage
from corpus.notation.completing import SIGNS_LEFT_OUT
from corpus.notation.reading import read_file
from corpus.notation.verses import verse_count, with_only_verse
from tests.corpus.collection import listed, record
from tests.factories import make_round

pytestmark = pytest.mark.django_db
SONG = (
    "X:1\nT:Song\nO:Odessa\nM:2/4\nL:1/4\nK:C\nCD|EF|\nw:a b c d\nw:zeb-ra yak gnu\nGA|G2|]\nW:Tra\nW:Tra\n"
)
JUMPING = SONG.replace("EF|", "_/EF|").replace("G2|]", "!D.C.!G2|]")


def store_as_released(melody_id, text=SONG, encoding="", **changes):
    """With one verse, no signs, and the remark of that time."""
    data = text.encode(encoding or "utf-8")
    melody = storage.as_format_1(with_only_verse(read_file("a.abc", data, encoding=encoding)[0].melody, 0))
    melody = replace(melody, metadata=(("Words", "Tra"), ("Remark", "Left out: further verses.")), **changes)
    sha = sha256(data).hexdigest()
    SourceFile.objects.get_or_create(sha256=sha, name="a.abc", content=data)
    store_versions([prepare_one(Tune(melody_id, sha, 0, melody))], by=None)
    Unrecovered.objects.create(record_id=melody_id)


def hashes():
    return list(MelodyVersion.objects.order_by("pk").values_list("pk", "digest", "current_of"))


def test_verses_and_fields_come_back_and_hashes_and_lines_stay(curator, client, run_jobs):
    store_as_released("song")
    set_lines(record("song").current, [2], by=None)
    before = hashes()
    assert listed(client, "q=zebra") == []
    recovery.start_recovery()
    run_jobs()
    assert hashes() == before
    for version in MelodyVersion.objects.all():
        assert (verse_count(version.melody), storage.digest(version.melody)) == (2, version.digest)
    melody = record("song").current.melody
    assert melody.line_starts == (0, 2)
    assert melody.metadata == (("Number", "1"), ("Origin", "Odessa"), ("Words", "Tra / Tra"))
    assert listed(client, "q=zebra") == ["song"]
    origin = field_named("Origin")
    assert values_of(["song"], [origin]) == {"song": {origin.pk: "Odessa"}}
    assert "yak</" not in client.get("/melodies/song/").text
    assert "yak</" in client.get("/melodies/song/?verse=2").text


def test_a_publication_is_the_same_before_and_after():
    store_as_released("song")
    store_as_released("jumping", JUMPING)
    set_lines(record("song").current, [2], by=None)
    norm = Norm.objects.create(name="X")
    MelodyRecord.objects.update(norm=norm)
    Norm.objects.update(reference="song")
    rounds = [make_round([Norm.objects.get()], [])]
    before = list(melody_files(rounds))
    recovery.recover()
    assert list(melody_files(rounds)) == before
    assert [b"yak" in file.content and file.hash == file.rated_hash for file in before] == [True, True]


def test_the_database_allows_it_once_and_only_for_the_music():
    store_as_released("song")
    with pytest.raises(IntegrityError, match="never changes"), transaction.atomic():
        MelodyVersion.objects.update(digest="other")
    recovery.recover()
    with pytest.raises(IntegrityError, match="never changes"):
        MelodyVersion.objects.update(music=b"")


def test_it_goes_on_after_an_interruption_and_leaves_corrections(monkeypatch):
    for melody_id in "abc":
        store_as_released(melody_id, corrected=melody_id == "c")
    store = recovery.store_header_fields
    with monkeypatch.context() as patch:
        patch.setattr(recovery, "BATCH", 1)
        patch.setattr(recovery, "store_header_fields", lambda headers: store({"a": headers["a"]}))
        with pytest.raises(KeyError):
            recovery.recover()
    assert [verse_count(record(pk).current.melody) for pk in "abc"] == [2, 1, 1]
    recovery.recover()
    recovery.recover()
    assert [verse_count(record(pk).current.melody) for pk in "abc"] == [2, 2, 1]


def test_a_file_is_read_in_the_code_page_that_gave_the_stored_letters():
    store_as_released("song", SONG.replace("Song", "Čert").replace("gnu", "řeč"), "cp1250")
    recovery.recover()
    assert record("song").current.melody.events[3].verses == ("řeč",)


def test_signs_that_change_the_hash_wait_for_a_curator(curator, client):
    store_as_released("song", JUMPING)
    set_lines(record("song").current, [2], by=None)
    before = hashes()
    recovery.recover()
    assert hashes() == before
    assert "Take them from the file" in client.get("/melodies/song/").text
    client.post("/melodies/song/change/", {"action": "signs", "version": 2})
    melody = record("song").current.melody
    assert (melody.exact_midi[2], melody.events[-1].jumps) == (63.5, ("da capo",))
    assert (melody.line_starts, verse_count(melody)) == ((0, 2), 2)
    assert SIGNS_LEFT_OUT not in melody.metadata
