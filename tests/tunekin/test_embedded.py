import os
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

import psycopg2
import pytest

from tunekin.database.embedded import EmbeddedDatabase
from tunekin.database.errors import DatabaseProblem
from tunekin.home import is_root


@pytest.mark.slow
def test_an_awkward_home_gives_a_private_and_durable_database_that_can_be_moved(home):
    home.chmod(0o755)
    database = EmbeddedDatabase(home / f"mélodies, {'long ' * 16}name")
    with database.running():
        with database.running():
            pass
        connection = psycopg2.connect(**database.address)
        with connection.cursor() as cursor:
            cursor.execute("SELECT current_setting('fsync'), current_setting('listen_addresses'), lower('É')")
            assert cursor.fetchone() == ("on", "", "é")
            cursor.execute("CREATE TABLE kept (); COMMIT")
        connection.close()
        assert database.sockets.stat().st_mode & 0o077 == 0
    assert not database.is_running()
    database.sockets.rmdir()

    moved = EmbeddedDatabase(database.home.rename(home / "moved"))
    with moved.running(), closing(psycopg2.connect(**moved.address)) as connection:
        connection.cursor().execute("SET TIME ZONE 'Europe/Amsterdam'; SELECT FROM kept")


def test_programs_under_a_path_in_a_legacy_code_page_start_the_way_windows_does(home, postgres, monkeypatch):
    programs = home / os.fsdecode(b"J\xf6rg")
    programs.symlink_to(postgres.program("initdb").parents[1])
    monkeypatch.setattr("tunekin.database.embedded.WINDOWS", True)
    database, run = EmbeddedDatabase(home), EmbeddedDatabase._run
    monkeypatch.setattr(database, "program", postgres.program)
    monkeypatch.setattr(database, "_account", postgres._account)
    extra = {"initdb": ["-L", programs / "share"]}
    monkeypatch.setattr(database, "_run", lambda name, *a: run(database, name, *a, *extra.get(name, [])))
    home.chmod(0o711)
    database.folder.mkdir()
    database.folder.chmod(0o777)
    (database.folder / "pgpass").touch(0o600)
    with database.running(), closing(psycopg2.connect(**database.address)) as connection:
        assert (connection.encoding, connection.info.host) == ("UTF8", "127.0.0.1")
    assert not database.is_running()


def test_what_is_left_of_a_killed_first_start_cannot_spoil_the_next(home, monkeypatch):
    database, drafts = EmbeddedDatabase(home), []

    def initdb(name, option, draft, *_):
        drafts.append(draft)
        draft.mkdir()
        if len(drafts) == 1:
            raise SystemExit
        shutil.rmtree(drafts[0], ignore_errors=True)  # as the first initdb does when it finds its files gone

    monkeypatch.setattr(database, "_run", initdb)
    with pytest.raises(SystemExit):
        database._create()
    database._create()
    assert list(database.folder.glob("d*")) == [database.data]


@pytest.mark.skipif(not is_root(), reason="Only root runs the database as another user")
def test_root_is_told_when_the_database_cannot_reach_its_home():
    with tempfile.TemporaryDirectory() as private:
        with (
            pytest.raises(DatabaseProblem, match="TUNEKIN_HOME"),
            EmbeddedDatabase(Path(private, "home")).running(),
        ):
            pass
        assert Path(private).stat().st_mode & 0o077 == 0
