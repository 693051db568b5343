from contextlib import closing
from datetime import timedelta

import psycopg2
import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.utils import timezone

from corpus.models import Upload
from groundwork.errors import Refused
from groundwork.files import storages
from groundwork.files.store import PRUNING_LOCK, missing_files, pieces_of, prune, store
from groundwork.models import StoredFile


def use(settings, storage):
    settings.STORAGES = settings.STORAGES | {"default": {"BACKEND": f"groundwork.files.storages.{storage}"}}


@pytest.fixture(autouse=True)
def folder(db, settings, tmp_path, monkeypatch):
    monkeypatch.setattr("groundwork.files.store.SMALL_BYTES", 1)
    settings.MEDIA_ROOT = tmp_path / "files"
    return settings.MEDIA_ROOT


@pytest.fixture(params=["FolderStorage", "DatabaseStorage"])
def either_storage(request, settings, monkeypatch):
    monkeypatch.setattr(storages, "PART_BYTES", 4)
    use(settings, request.param)


def stored(content, kept_until=None):
    return store([("a.txt", ContentFile(content))], kept_until)[0]


def read(file):
    return b"".join(pieces_of(file))


@pytest.mark.parametrize("content", [b"", b"1", b"1234", bytes(range(11))])
def test_a_file_reads_back(either_storage, content):
    assert (read(file := stored(content)), file.size) == (content, len(content))


def test_only_what_nothing_refers_to_is_pruned(either_storage, curator):
    Upload.objects.create(created_by=curator).stored_files.add(held := stored(b"held"))
    recent = stored(b"recent", timezone.now() + timedelta(hours=1))
    stored(b"expired", timezone.now())
    stored(b"dropped")
    with transaction.atomic():
        stored(b"rolled back")
        transaction.set_rollback(True)
    prune()
    assert [read(file) for file in StoredFile.objects.all()] == [b"held", b"recent"]
    assert set(default_storage.listdir("")[1]) == {held.key, recent.key}


def test_nothing_is_pruned_while_another_process_saves():
    with transaction.atomic():
        file = stored(b"not yet committed")
        transaction.set_rollback(True)
    with closing(psycopg2.connect(**connection.get_connection_params())) as other:
        other.cursor().execute("SELECT pg_advisory_xact_lock_shared(%s)", [PRUNING_LOCK])
        prune()
    assert default_storage.exists(file.key)


def test_the_folder_is_private_and_others_files_in_it_stay(folder):
    file = stored(b"own")
    assert (folder.stat().st_mode | (folder / file.key).stat().st_mode) & 0o077 == 0
    (other := folder / f"2{file.key}").touch()
    prune()
    assert list(folder.iterdir()) == [other]


def test_a_change_of_storage_loses_nothing_in_silence(settings):
    in_folder = stored(b"folder")
    use(settings, "DatabaseStorage")
    in_database = stored(b"database")
    assert f"1 in all, such as {in_folder.key}" in missing_files()
    with pytest.raises(Refused, match="missing from the site's store"):
        pieces_of(in_folder)
    use(settings, "FolderStorage")
    assert (read(in_folder), read(in_database), missing_files()) == (b"folder", b"database", "")
