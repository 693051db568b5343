from io import BytesIO
from zipfile import ZipFile

import pytest
from django.core.files.base import ContentFile

from corpus.attachments.matching import Matcher
from corpus.attachments.operations import remove_attachment
from corpus.history.undoing import undo
from corpus.importing.kinds import Run
from corpus.importing.melodies import import_files
from corpus.importing.upload_reports import outcomes_of
from corpus.importing.uploads import confirm_upload, start_upload
from corpus.models import Attachment, HistoryEntry, MediaFile
from corpus.notation.sources import Source
from groundwork.errors import Refused
from testbed.sounds import tones
from tests.corpus.attachments.recorded import picture
from tests.factories import kern, make_melody


def source(name, content=b""):
    return Source(f"folder/{name}", lambda: BytesIO(content), name)


def results(outcomes):
    return [(outcome.result, outcome.melody) for outcome in outcomes]


def attachments():
    return [(each.record_id, each.name, each.is_ready) for each in Attachment.objects.all()]


@pytest.mark.parametrize(
    ("name", "melody"),
    [
        ("NLB1_01.MP3", "NLB1_01"),
        ("nlb1_01 .wav", "NLB1_01"),
        ("NLB1_01_p2.tif", "NLB1_01"),
        ("NLB1_01 (2).jpg", "NLB1_01"),
        ("NLB1_011.jpg", None),
        ("scans/NLB1_01/front.jpg", "NLB1_01"),
        ("book-2.mp3", "book-2"),
        ("book-3.mp3", None),
        ("book-2-back.png", "book-2"),
        ("book_p1.pdf", "book"),
        ("Fre\u0300re.ogg", "Frère"),
        ("air.wav", "air"),
    ],
)
def test_which_melody_a_name_means(name, melody):
    matcher = Matcher(["NLB1_01", "book", "book-2", "Frère", "air", "Air"], str)
    assert (matcher.match(source(name)) or [None])[0] == melody


@pytest.mark.parametrize(("name", "cause"), [("AIR.wav", "fits"), ("12/1.jpg", "says 1, and its folder 12")])
def test_a_name_that_could_mean_two_melodies_is_refused(name, cause):
    with pytest.raises(Refused, match=cause):
        Matcher(["air", "Air", "1", "12"], str).match(source(name))


def test_a_zip_is_previewed_imported_and_undone(curator, run_jobs):
    make_melody("old")
    files = {
        "new.krn": kern("CD"),
        "audio/new.wav": tones(),
        "audio/._new.wav": b"What a Mac adds",
        "backup/new copy.wav": tones(),
        "cover.png": picture(),
        "old.mp3": b"Not sound",
        "old_p1.pdf": picture("PDF"),
    }
    with ZipFile(packed := BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    preview = start_upload([ContentFile(packed.getvalue(), "all.zip")], dry_run=True, by=curator)
    run_jobs()
    assert not MediaFile.objects.exists()
    upload = confirm_upload(preview, replace=False, encoding="", options=(), by=curator)
    run_jobs()
    assert outcomes_of(preview) == outcomes_of(upload)
    assert results(outcomes_of(upload)) == [
        *[("added", "new"), ("attached", "new"), ("unchanged", "new"), ("skipped", "")],
        *[("refused", "old"), ("attached", "old"), ("skipped", "")],
    ]
    assert attachments() == [("new", "new.wav", True), ("old", "old_p1.pdf", True)]
    entry = HistoryEntry.objects.get()
    assert entry.done.endswith("Added: 1. Attached: 2.")
    undo(entry, by=curator)
    assert attachments() == []


def test_repeating_replacing_and_going_on_after_an_interruption(curator):
    make_melody("song")
    first, other = [source("song.png", picture())], [source("SONG.png", picture(colours=["blue"]))]
    assert results(import_files(first, Run())) == [("attached", "song")]
    assert results(import_files(first, Run())) == [("unchanged", "song")]
    assert results(import_files(other, Run())) == [("conflict", "song")]
    assert results(import_files(other, Run(replace=True, shown=()))) == [("conflict", "song")]
    assert results(import_files([*first, *other], Run(replace=True)))[1] == ("refused", "song")
    assert results(import_files(other, Run(replace=True))) == [("attached", "song")]
    assert attachments() == [("song", "SONG.png", True)]
    undo(HistoryEntry.objects.first(), by=curator)
    assert attachments() == [("song", "song.png", True)]
    resumed = import_files([*other, source("song.wav", tones())], Run(replace=True, files_done=1))
    assert [outcome.file for outcome in resumed] == ["folder/song.wav"]


def test_a_recording_does_not_go_to_another_song_under_the_same_id(db):
    make_melody("001")
    files = [source("001.krn", kern("CD").encode()), source("001.wav", tones())]
    assert results(import_files(files, Run()))[:2] == [("conflict", "001"), ("refused", "001")]
    import_files(files, Run(settings={"prefix": "b-"}))
    assert attachments() == [("b-001", "001.wav", True)]


def test_an_import_does_not_undo_a_removal(curator):
    make_melody("song")
    files = [source("song.png", picture())]
    import_files(files, Run())
    undo(HistoryEntry.objects.get(), by=curator)
    assert results(import_files(files, Run())) == [("attached", "song")]
    remove_attachment(Attachment.objects.get(), by=curator)
    assert results(import_files(files, Run())) == [("conflict", "song")]
    assert results(import_files(files, Run(replace=True))) == [("attached", "song")]
