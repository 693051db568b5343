import os
import subprocess
import tempfile

import psycopg2
import pytest
from click.testing import CliRunner
from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.db import IntegrityError, connection, transaction
from django.db.migrations.recorder import MigrationRecorder

from annotations.models import Rating
from groundwork.files.store import pieces_of, prune, store
from groundwork.models import StoredFile
from groundwork.roles import RATER, RESEARCHER
from tests.factories import make_norm, make_person, make_round, rate_round
from tests.release.test_released_sites import RELEASES
from tunekin.cli import main
from tunekin.database import restoring
from tunekin.database.archive import SEAL_LENGTH, check_seal
from tunekin.database.backups import back_up
from tunekin.database.errors import DatabaseProblem
from tunekin.database.restoring import restore

EXPORTS = [
    "/results/exchange/?download=ratings.csv",
    *(
        f"/results/?download={table}.csv"
        for table in ("agreement", "distribution", "melodies", "coefficients")
    ),
]


def keep(content):
    with transaction.atomic():
        store([("file", ContentFile(content))])


def kept():
    return [b"".join(pieces_of(file)) for file in StoredFile.objects.all()]


@pytest.fixture
def study(transactional_db, settings, tmp_path, monkeypatch):
    monkeypatch.setattr("groundwork.files.store.SMALL_BYTES", 0)
    settings.MEDIA_ROOT = tmp_path / "stored"
    keep(b"An upload")
    raters = [make_person(name, RATER) for name in ("Rater 1", "Râter 2")]
    rate_round(
        make_round([make_norm()], raters), lambda assignment, _, line: (assignment.pk + (line or 0)) % 3
    )
    return make_person("Researcher 1", RESEARCHER)


@pytest.fixture
def backup(study, site_on, tmp_path, monkeypatch):
    monkeypatch.setenv("TUNEKIN_HOME", str(tmp_path))
    back_up(tmp_path / "site.backup")
    # Threads of earlier tests may have left connections open, which `restore` would take for a server.
    connection.cursor().execute(
        """SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
           WHERE datname = current_database() AND pid <> pg_backend_pid()"""
    )
    return tmp_path / "site.backup"


def exports(client, person):
    client.force_login(person)
    responses = [client.get(url) for url in EXPORTS]
    assert all(response["Content-Type"].startswith("text/csv") for response in responses)
    return [response.getvalue() for response in responses]


@pytest.mark.slow
def test_a_round_trip_through_a_new_site_gives_the_same_exports(client, study, backup, empty_site, tmp_path):
    before = exports(client, study)
    assert "Râter 2".encode() in b"".join(before)
    empty_site.run("restore", backup)
    empty_site.run("backup", tmp_path / "second.backup")

    User.objects.filter(username="Râter 2").update(username="Renamed")
    assert exports(client, study) != before
    restore(tmp_path / "second.backup", replace=True)
    assert len(list(tmp_path.glob("backups/*-before-restore.backup"))) == 1
    assert exports(client, study) == before
    with pytest.raises(IntegrityError, match="The round is closed"):
        Rating.objects.update(value="NA")
    assert make_person("Newcomer").pk > study.pk
    assert kept() == [b"An upload"]  # by way of a site that keeps its files in the database


def test_stored_files_follow_the_rows_of_a_restore(backup, settings):
    """Without the migrations, which take most of a restore's time."""
    folder, rows = settings.MEDIA_ROOT, list(StoredFile.objects.all())
    StoredFile.objects.all().delete()
    prune()
    keep(b"Later")
    for fails, expected in (True, b"Later"), (False, b"An upload"):
        with restoring._replacing_files() as written, transaction.atomic():
            StoredFile.objects.all().delete()
            StoredFile.objects.bulk_create(rows)
            restoring._fill_store(backup, written)
            transaction.set_rollback(fails)
        (file,) = folder.iterdir()
        assert kept() == [file.read_bytes()] == [expected]
    file.unlink()
    assert f"1 in all, such as {file.name}" in back_up(backup)


def test_restore_overwrites_nothing_unasked(backup):
    make_person("Newcomer")
    with pytest.raises(DatabaseProblem, match="--replace"):
        restore(backup, replace=False)
    assert User.objects.filter(username="Newcomer").exists()


def flipped(content, place, bit=1):
    return content[:place] + bytes([content[place] ^ bit]) + content[place + 1 :]


def test_any_damage_is_refused_and_changes_nothing(backup):
    whole = backup.read_bytes()
    size = len(whole)
    cut = [whole[:length] for length in (0, size // 3, size - SEAL_LENGTH, size - 1)]
    places = [*range(0, size, size // 40), whole.rindex(b"An upload"), size - SEAL_LENGTH + 3, size - 1]
    for content in [*cut, *(flipped(whole, place) for place in places), whole + b"\n"]:
        backup.write_bytes(content)
        with pytest.raises(DatabaseProblem, match="damaged"):
            restore(backup, replace=True)
    assert User.objects.count() == 3


@pytest.mark.slow
def test_a_backup_without_a_checksum_must_account_for_every_table(backup):
    whole = (RELEASES[0] / "site.backup").read_bytes()
    # An entry of the table of contents begins with its id and whether it has data.
    entry = whole.index(b"annotations_rating\x00\x0a\x00\x00\x00TABLE DATA")
    has_data = whole.rindex(b"\x00\x01\x00\x00\x00\x00\x01\x00\x00\x000", 0, entry) + 1
    copy = whole.index(b"COPY public.annotations_rating ")
    for place in has_data, copy + 25, copy + 33, len(whole) - 2000:
        backup.write_bytes(flipped(whole, place))
        with pytest.raises(DatabaseProblem, match="damaged"):
            restore(backup, replace=True)
        assert User.objects.count() == 3


def test_a_backup_is_a_dump_that_postgresql_reads(backup, postgres):
    script = subprocess.check_output([postgres.program("pg_restore"), "--file=-", backup])
    assert "Râter 2".encode() in script


@pytest.mark.slow
def test_restore_needs_no_temporary_folder_and_names_a_later_release(backup, monkeypatch):
    MigrationRecorder(connection).record_applied("corpus", "9999_later")
    back_up(later := backup.with_name("later.backup"))
    monkeypatch.setattr(tempfile, "tempdir", str(backup.parent / "missing"))
    restore(backup, replace=True)
    with pytest.raises(DatabaseProblem, match="later release"):
        restore(later, replace=True)


@pytest.mark.slow
def test_an_upgrade_backs_up_first_or_says_how_to_go_on(empty_site, tmp_path):
    empty_site.run("restore", RELEASES[0] / "site.backup")
    (tmp_path / "backups").write_text("in the way")
    assert "TUNEKIN_HAVE_BACKUP=yes" in empty_site.run("manage", "migrate", status=1).stderr
    (tmp_path / "backups").unlink()
    empty_site.run("manage", "migrate")
    (saved,) = tmp_path.glob("backups/*-before-migration.backup")
    assert check_seal(saved)


def test_restore_waits_for_the_server_to_be_stopped(backup):
    server = psycopg2.connect(**connection.get_connection_params())
    with pytest.raises(DatabaseProblem, match="Stop it"):
        restore(backup, replace=True)
    server.close()


def test_a_backup_is_private_and_not_overwritten_unasked(backup):
    assert os.name == "nt" or backup.stat().st_mode & 0o077 == 0
    result = CliRunner().invoke(main, ["backup", str(backup)])
    assert (result.exit_code, "--replace" in result.stderr) == (1, True)
