from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from django.core.files.base import ContentFile

from corpus.history.undoing import undo
from corpus.importing import upload_job, uploads
from corpus.importing.upload_reports import count_results
from corpus.importing.uploads import pasted_file
from corpus.melodies import preparing
from corpus.models import HistoryEntry, Upload
from corpus.notation.reading import read_file
from groundwork.errors import Refused
from tests.corpus.collection import SONG, norms, record, zipped
from tests.factories import kern


@pytest.fixture
def report(curator, run_jobs):
    def report(files):
        upload = uploads.start_upload([ContentFile(data, name) for name, data in files.items()], by=curator)
        run_jobs()
        return [(o.result, o.melody or o.file) for o in upload.outcomes.order_by("position")]

    return report


def test_a_zip_brings_its_labels(report):
    inside = {"k/a.krn": SONG, "k/Families.csv": "Melody;Norm\na;X\n", "k/titles.csv": "a,A title\n"}
    outcomes = report({"all.ZIP": zipped(inside)})
    assert outcomes == [
        ("added", "a"),
        ("read", "all.ZIP/k/Families.csv"),
        ("labelled", "a"),
        ("skipped", "all.ZIP/k/titles.csv"),
    ]
    assert norms() == {"X": (None, ["a"])}
    assert not Upload.objects.exclude(stored_files=None).exists()


def test_one_loose_table_is_the_labels_file_even_without_a_header(report):
    report({"a.krn": SONG.encode(), "tune-family.csv": b"a,X\n"})
    assert norms() == {"X": (None, ["a"])}


def test_of_two_different_labels_files_neither_is_applied(report):
    outcomes = report({"a.krn": SONG.encode(), "labels.csv": b"a,X\n", "labels old.csv": b"a,Y\n"})
    assert outcomes == [("added", "a"), ("refused", "labels.csv"), ("refused", "labels old.csv")]
    assert norms() == {}


def test_every_file_of_a_zip_is_in_the_report(report):
    inside = dict.fromkeys(["a.txt", "b.hmd", "c", ".d.krn", "e.bak"], SONG) | {"read me.txt": "Songs"}
    assert report({"all.zip": zipped(inside)}) == [
        *(("added", name) for name in "abc"),
        ("warning", "all.zip/.d.krn"),
        ("warning", "all.zip/e.bak"),
        ("skipped", "all.zip/read me.txt"),
    ]
    assert record("c").current.source.name == "c.krn"


@pytest.mark.parametrize(
    ("wrappings", "notes", "lane"), [(1, 10, "short"), (1, 10**6, "long"), (2, 10**6, "long")]
)
def test_the_unpacked_size_decides_the_lane(curator, wrappings, notes, lane):
    content = b"4c " * notes
    for _ in range(wrappings):
        with ZipFile(buffer := BytesIO(), "w", ZIP_DEFLATED) as archive:
            archive.writestr("chord.mxl", content)
        content = buffer.getvalue()
    assert uploads.start_upload([ContentFile(content, "a.zip")], by=curator).run.task.queue_name == lane


def test_a_wrong_guess_at_the_encoding_is_put_right_without_uploading_again(curator, run_jobs):
    file = ContentFile("X:1\nT:Noël\nK:C\nCDEF|]\n".encode("hp-roman8"), "a.abc")
    upload = uploads.start_upload([file], by=curator)
    run_jobs()
    assert record("a").title != "Noël"
    for dry_run in True, False:
        upload = uploads.confirm_upload(
            upload, replace=not dry_run, dry_run=dry_run, encoding="hp-roman8", options=[], by=curator
        )
        run_jobs()
    assert (record("a").title, Upload.objects.exclude(stored_files=None).exists()) == ("Noël", False)


def test_the_report_says_whether_the_import_is_undone_now(client, curator, run_jobs):
    client.force_login(curator)
    upload = uploads.start_upload([ContentFile(SONG.encode(), "a.krn")], by=curator)
    run_jobs()
    for is_undone in True, False, True, False:
        undo(HistoryEntry.objects.latest("pk"), by=curator)
        text = client.get(upload.get_absolute_url()).text
        assert ("was undone" in text, "The import has finished" in text) == (is_undone, not is_undone)


def test_bad_files_are_refused_by_name(report):
    bad = {"cut.zip": b"PK", "none.zip": zipped({"x.pdf": ""}), "empty.krn": b"", "labels.csv": b"a,X\na,Y\n"}
    assert set(report({**bad, "a.krn": SONG.encode()})) == {
        ("added", "a"),
        ("skipped", "none.zip/x.pdf"),
        *(("refused", name) for name in bad),
    }


def test_a_restarted_import_reports_what_both_runs_added(curator, run_jobs, monkeypatch):
    def die(done, total):
        if done == 4:
            raise SystemExit

    files = [ContentFile(kern().encode(), f"{n}.krn") for n in range(5)]
    upload = uploads.start_upload(files, by=curator)
    monkeypatch.setattr(preparing, "BATCH_FILES", 2)
    with monkeypatch.context() as patch:
        patch.setattr(upload_job, "report_progress", die)
        with pytest.raises(SystemExit):
            upload_job.import_upload(upload.pk)
    assert count_results(upload) == {"added": 2}
    run_jobs()
    assert count_results(upload) == {"added": 5}


def test_a_restarted_import_goes_on_where_it_stopped(curator, run_jobs, monkeypatch):
    def die(done, total):
        if done == 4:
            raise SystemExit

    tunes = {"0.krn": "AB", "1.krn": "AC", "2.krn": "AD", "same/0.krn": "AB", "other/1.krn": "CD"}
    files = {name: kern(form) for name, form in tunes.items()} | {"notes.csv": "x,y"}
    upload = uploads.start_upload([ContentFile(zipped(files), "all.zip")], replace=True, by=curator)
    monkeypatch.setattr(preparing, "BATCH_FILES", 2)
    with monkeypatch.context() as patch:
        patch.setattr(upload_job, "report_progress", die)
        with pytest.raises(SystemExit):
            upload_job.import_upload(upload.pk)
    read, read_file = [], preparing.read_file
    monkeypatch.setattr(
        preparing, "read_file", lambda name, data, **_: read.append(name) or read_file(name, data)
    )
    run_jobs()
    assert len(read) == 3
    assert count_results(upload) == {"added": 3, "unchanged": 1, "refused": 1, "skipped": 1}


@pytest.mark.parametrize("text", [SONG, "X:1\nM:2/4\nL:1/4\nK:C\nCD|EF|GA|G2|"])
def test_pasted_music_is_kern_or_abc(curator, run_jobs, text):
    uploads.start_upload([uploads.pasted_file(" No. 1 ", text)], by=curator)
    run_jobs()
    assert record("No. 1").current.melody.notes.midi == (60, 62, 64, 65, 67, 69, 67)


def test_an_upload_that_has_started_takes_no_more_files(curator):
    upload = uploads.start_upload([ContentFile(b"", "a.krn")], by=curator)
    with pytest.raises(Refused, match="no more files"):
        uploads.hold_files([ContentFile(b"", "b.krn")], by=curator, upload=upload)


@pytest.mark.parametrize(
    "text", ["**kern\r\n4c\r\n4d", "**kern\t**kern\n4C\t4c\n4D\t4d\n!! end", "**kern **text\n4c a\n4d b\n"]
)
def test_pasted_kern_needs_no_terminator(text):
    file = pasted_file("tune", text)
    assert read_file(file.name, file.read())[0].melody.notes.midi == (60, 62)
