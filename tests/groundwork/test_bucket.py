"""The store on a real S3 server."""

import runpy
from importlib.util import find_spec
from random import Random

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from groundwork.files.store import missing_files, pieces_of, prune, store
from groundwork.models import StoredFile
from groundwork.outages import StoreUnavailable
from testbed.s3 import s3_server
from tests.corpus.attachments.recorded import marked_recording, pitches_in
from tests.factories import make_melody, make_person
from tunekin.database import restoring
from tunekin.database.backups import back_up
from tunekin.database.errors import DatabaseProblem


def storages_under(monkeypatch, **variables):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    return runpy.run_path(find_spec("tunekin.settings").origin)["STORAGES"]


def test_a_bucket_needs_keys(monkeypatch):
    with pytest.raises(ImproperlyConfigured, match="needs TUNEKIN_S3_KEY and TUNEKIN_S3_SECRET"):
        storages_under(monkeypatch, TUNEKIN_FILES="s3://tunes")
    with pytest.raises(ImproperlyConfigured, match="look like s3://bucket/prefix"):
        storages_under(monkeypatch, TUNEKIN_FILES="https://tunes")


@pytest.mark.slow
def test_files_are_stored_served_backed_up_and_pruned(
    transactional_db, client, settings, monkeypatch, tmp_path
):
    curator, long = make_person("Curator 1", "Curator"), Random(1).randbytes(9_000_000)  # goes up in parts
    make_melody("song")
    client.force_login(curator)
    with s3_server(settings.TEST_HOME / "seaweedfs") as variables:
        settings.STORAGES = storages_under(monkeypatch, **variables)
        recording = marked_recording("song", curator)
        with transaction.atomic():
            (loose,) = store([("loose", ContentFile(long))])
        keys = set(default_storage.listdir("")[1])
        assert keys == set(StoredFile.objects.values_list("key", flat=True))
        assert not list(settings.MEDIA_ROOT.glob(loose.key))
        assert b"".join(pieces_of(loose, range(5, 8_500_000))) == long[5:8_500_000]
        heard = client.get(f"/attachments/{recording.pk}/copy/1/", headers={"Range": f"bytes={576 * 84}-"})
        assert (heard.status_code, pitches_in(heard.getvalue(), [0.3])) == (206, [660])

        assert back_up(tmp_path / "site.backup") == ""
        for key in keys:
            default_storage.delete(key)
        assert "missing from s3://tunes/site: 3 in all" in missing_files()
        restoring._fill_store(tmp_path / "site.backup", set())
        assert b"".join(pieces_of(loose)) == long
        prune()
        assert set(default_storage.listdir("")[1]) == keys - {loose.key}

        settings.STORAGES = storages_under(monkeypatch, TUNEKIN_S3_SECRET="mistyped")
        with pytest.raises(StoreUnavailable, match="SignatureDoesNotMatch"):
            default_storage.listdir("")
        with pytest.raises(DatabaseProblem, match="The store of files cannot be reached"):
            back_up(tmp_path / "second.backup")
