from datetime import timedelta
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from corpus.attachments.marks import line_times, marks_stamp, set_marks, times_to_correct
from corpus.attachments.media_files import forget_removed
from corpus.attachments.operations import remove_attachment
from corpus.history.entries import listed_entries
from corpus.history.tables import changes_table, shown_steps
from corpus.history.undoing import undo
from corpus.melodies.versions import set_lines
from corpus.models import Attachment, HistoryEntry, MediaFile, MelodyCollection, MelodyRecord
from groundwork.errors import Refused
from groundwork.files.store import prune
from groundwork.models import StoredFile
from testbed.sounds import tones
from tests.corpus.attachments.recorded import attached, marked_recording, picture, pitches_in
from tests.factories import make_melody


@pytest.fixture
def song(db):
    return make_melody("song")


def current():
    return MelodyRecord.objects.get(pk="song").current


def entry(effects):
    return HistoryEntry.objects.get(pk=effects.entry)


def test_the_page_attaches_what_it_can_and_names_the_rest(client, curator, song, run_jobs):
    files = {"a<b>.wav": tones(), "notes.mp3": b"Only text", "again.wav": tones(), "page.png": picture()}
    sent = {"files": [SimpleUploadedFile(name, content) for name, content in files.items()]}
    page = client.post("/melodies/song/attach/", sent, follow=True).text
    assert "a&lt;b&gt;.wav is attached to song." in page
    assert "notes.mp3 was not attached. Its content is not" in page
    assert "attached to song already, as a&lt;b&gt;.wav" in page
    assert "Preparing page.png" in page
    assert "<audio" not in page
    run_jobs()
    recording, scan = Attachment.objects.all()
    assert f'src="/attachments/{recording.pk}/copy/1/"' in client.get("/melodies/song/").text
    assert client.get(f"/attachments/{recording.pk}/").getvalue() == tones()
    assert client.get(f"/attachments/{scan.pk}/copy/1/")["Content-Type"] == "image/jpeg"
    assert client.get(f"/attachments/{scan.pk}/copy/2/").status_code == 404
    assert "is removed from song" in client.post(f"/attachments/{scan.pk}/remove/", follow=True).text
    assert (
        "no longer attached to song. (Curator 1"
        in client.post(f"/attachments/{scan.pk}/remove/", follow=True).text
    )
    assert client.get(f"/attachments/{scan.pk}/").status_code == 404


def test_the_api(curator_api, researcher_api, song, run_jobs):
    sent = {"melody": "song", "file": SimpleUploadedFile("tape.wav", tones())}
    made = curator_api.post("/api/attachments/", sent, format="multipart").json()
    assert (made["media_type"], made["ready"], made["marks"]) == ("audio/wav", False, None)
    address = f"attachments/{made['id']}/"
    assert "still being prepared" in curator_api.error(409, f"{address}marks/", "put", marks=[0, 1, 2])
    run_jobs()
    assert curator_api.ok(f"{address}marks/", "put", marks=[0, 1, 2], seen=made["stamp"])["marks"] == [
        0,
        1,
        2,
    ]
    assert "in the meantime" in curator_api.error(
        409, f"{address}marks/", "put", marks=[], seen=made["stamp"]
    )
    assert researcher_api.column("name", "attachments/", melody="song") == ["tape.wav"]
    assert researcher_api.get(f"/api/{address}file/", headers={"Range": "bytes=8-11"}).getvalue() == b"WAVE"
    assert pitches_in(researcher_api.get(f"/api/{address}copy/").getvalue(), [0.5, 1.5]) == [440, 660]
    removal = curator_api.ok(address, "delete")["history_entry"]
    assert researcher_api.column("name", "attachments/") == []
    curator_api.ok(f"history/{removal}/undo/", "post")
    assert researcher_api.ok(address)["marks"] == [0, 1, 2]


def test_a_recording_downloads_with_the_credits_of_its_collection(client, curator, song):
    client.post("/melodies/song/attach/", {"files": [SimpleUploadedFile("tape.wav", tones())]})
    pk = Attachment.objects.get().pk
    assert "?credits" not in client.get("/melodies/song/").text
    collection = MelodyCollection.objects.create(name="Tapes", rights="CC BY 4.0")
    MelodyRecord.objects.update(collection=collection)
    assert f'href="/attachments/{pk}/?credits=yes"' in client.get("/melodies/song/").text
    for address in (f"/attachments/{pk}/", f"/api/attachments/{pk}/file/"):
        archive = ZipFile(BytesIO(client.get(f"{address}?credits=yes").getvalue()))
        assert (archive.read("tape.wav"), b"Rights: CC BY 4.0" in archive.read("CREDITS.txt")) == (
            tones(),
            True,
        )
        alone = client.get(address)
        assert (alone.getvalue(), alone["Link"]) == (
            tones(),
            f'</api/collections/{collection.pk}/>; rel="license"',
        )


def test_history_and_undo(curator, song):
    recording = marked_recording("song", curator)
    marking, attaching = listed_entries(melody="song")
    corrected = entry(set_marks(recording, [1, 2.5, 3], by=curator))
    assert list(changes_table(shown_steps(corrected)).rows) == [
        ("song", "marks", "Tape of song.wav: 1.0 2.0 3.0", "Tape of song.wav: 1.0 2.5 3.0")
    ]
    with pytest.raises(Refused, match=r"The marking of Tape of song\.wav has been changed since"):
        undo(marking, by=curator)
    undo(corrected, by=curator)
    assert line_times(Attachment.objects.get(), current()) == [1, 2, 3]
    undo(marking, by=curator)
    assert Attachment.objects.get(marks__isnull=True) == recording
    undone = entry(undo(attaching, by=curator))
    assert not Attachment.objects.exists()
    undo(undone, by=curator)
    assert Attachment.objects.get() == recording


def test_a_removed_file_is_deleted_after_a_month_unless_another_melody_has_it(curator, song):
    make_melody("twin")
    shared, own = attached("song", "a.wav", tones(), curator), attached("song", "b.png", picture(), curator)
    attached("twin", "tape.wav", tones(), curator)
    removals = [entry(remove_attachment(each, by=curator)) for each in (shared, own)]
    forget_removed()
    assert Attachment.with_removed.count() == 3
    Attachment.with_removed.filter(record=song).update(removed_at=timezone.now() - timedelta(days=31))
    forget_removed()
    prune()
    assert MediaFile.objects.get() == shared.media
    assert [file.name for file in StoredFile.objects.all()] == ["a.wav", "listening copy of a.wav"]
    with pytest.raises(Refused, match=r"b\.png was removed more than 30 days ago"):
        undo(removals[1], by=curator)


def test_marks_follow_notes_and_never_pass_for_other_lines(curator, song):
    recording = marked_recording("song", curator)
    seen = marks_stamp(recording, current())
    for breaks, fitting, suggested in (
        ([], [1, 3], [1, 3]),
        ([3, 7], None, [1, None, 2, 3]),
        ([5], None, [1, 2, 3]),
    ):
        set_lines(current(), breaks, by=curator)
        assert (line_times(recording, current()), times_to_correct(recording, current())) == (
            fitting,
            suggested,
        )
    with pytest.raises(Refused, match="changed in the meantime"):
        set_marks(recording, [1, 2, 3], seen=seen, by=curator)
    faults = {"needs 3 marks": [1, 2], "Line 2 would": [1, 3, 2], "between 0 and 4": [1, 2, 5]}
    for cause, times in [*faults.items(), ("between", [1, 2, float("nan")])]:
        with pytest.raises(Refused, match=cause):
            set_marks(recording, times, by=curator)


def test_attaching_a_file_again_puts_back_what_the_store_has_lost(client, curator, song):
    recording = marked_recording("song", curator)
    addresses = f"/attachments/{recording.pk}/", f"/attachments/{recording.pk}/copy/1/"
    before = [client.get(address).getvalue() for address in addresses]
    for file in StoredFile.objects.all():
        default_storage.delete(file.key)
    assert [client.get(address).status_code for address in addresses] == [404, 404]
    assert attached("song", "found.wav", before[0], curator).marks == recording.marks
    assert [client.get(address).getvalue() for address in addresses] == before
