import shutil

import pytest
from django.core.files.base import ContentFile

from groundwork.files.scratch import scratch_folder
from groundwork.jobs import hour_passed, worker_started


@pytest.fixture(autouse=True)
def temporary(monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    return tmp_path


def another_use():
    with scratch_folder():
        pass


@pytest.mark.parametrize(
    "occasion", [another_use, lambda: worker_started.send(None), lambda: hour_passed.send(None)]
)
def test_a_killed_process_loses_its_folder_and_a_live_one_keeps_its_own(db, temporary, occasion):
    with scratch_folder() as live:
        (live / "song.wav").write_bytes(b"sung")
        shutil.copytree(live.parent, f"{live.parent}-killed")  # all but the hold on its lock
        assert len(list(temporary.iterdir())) == 2
        occasion()
        assert list(temporary.iterdir()) == [live.parent]
        assert (live / "song.wav").read_bytes() == b"sung"
    assert list(temporary.iterdir()) == []


def test_a_large_upload_has_no_name_under_which_it_could_stay_behind(rf, settings, temporary):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 10
    content = bytes(range(256)) * 1000
    with rf.post("/", {"file": ContentFile(content, "song.wav")}).FILES["file"] as file:
        assert list(temporary.iterdir()) == []
        assert (file.name, file.size, b"".join(file.chunks())) == ("song.wav", len(content), content)
