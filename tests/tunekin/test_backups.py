import os

import psycopg2
import pytest
from click.testing import CliRunner
from django.contrib.auth.models import User
from django.db import connection

from corpus.roles import RATER, RESEARCHER
from tests.factories import make_norm, make_person, make_round, rate_round
from tunekin.cli import main
from tunekin.database.backups import back_up, restore
from tunekin.database.errors import DatabaseProblem

EXPORTS = [
    "/results/exchange/?download=ratings.csv",
    *(
        f"/results/?download={table}.csv"
        for table in ("agreement", "distribution", "melodies", "coefficients")
    ),
]


@pytest.fixture
def study(transactional_db):
    raters = [make_person(name, RATER) for name in ("Rater 1", "Râter 2")]
    rate_round(
        make_round([make_norm()], raters), lambda assignment, _, line: (assignment.pk + (line or 0)) % 3
    )
    return make_person("Researcher 1", RESEARCHER)


@pytest.fixture
def backup(study, site_on, tmp_path, monkeypatch):
    monkeypatch.setenv("TUNEKIN_HOME", str(tmp_path))
    back_up(tmp_path / "site.backup")
    return tmp_path / "site.backup"


def exports(client, person):
    client.force_login(person)
    responses = [client.get(url) for url in EXPORTS]
    assert all(response["Content-Type"].startswith("text/csv") for response in responses)
    return [response.getvalue() for response in responses]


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


def test_restore_overwrites_nothing_unasked(backup):
    make_person("Newcomer")
    with pytest.raises(DatabaseProblem, match="--replace"):
        restore(backup, replace=False)
    assert User.objects.filter(username="Newcomer").exists()


@pytest.mark.parametrize("kept", [0, 0.3, 0.97])
def test_a_damaged_backup_changes_nothing(backup, kept):
    os.truncate(backup, int(backup.stat().st_size * kept))
    with pytest.raises(DatabaseProblem, match="damaged"):
        restore(backup, replace=True)
    assert User.objects.count() == 3


def test_restore_waits_for_the_server_to_be_stopped(backup):
    server = psycopg2.connect(**connection.get_connection_params())
    with pytest.raises(DatabaseProblem, match="Stop it"):
        restore(backup, replace=True)
    server.close()


def test_a_backup_is_private_and_not_overwritten_unasked(backup):
    assert os.name == "nt" or backup.stat().st_mode & 0o077 == 0
    result = CliRunner().invoke(main, ["backup", str(backup)])
    assert (result.exit_code, "--replace" in result.stderr) == (1, True)
