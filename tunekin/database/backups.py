"""The whole site in one file, in the custom format of `pg_dump`."""

import os
import shutil
import subprocess
import tempfile
from datetime import UTC, datetime
from pathlib import Path

import click
from django.db import connection
from psycopg2.extensions import make_dsn

from tunekin.database.errors import DatabaseProblem
from tunekin.database.programs import install_programs
from tunekin.home import home

# Tables that have rows on a site that nobody has used yet.
BOOKKEEPING = ("django_", "auth_permission", "auth_group", "axes_", "corpus_job", "tunekin_s")


def has_tables() -> bool:
    return "django_migrations" in connection.introspection.table_names()


def back_up(file: Path) -> None:
    """FILE appears only when it is complete, and only its owner can read it."""
    try:
        with tempfile.TemporaryDirectory(dir=file.parent, prefix=".backup") as folder:
            draft = Path(folder, "draft")
            draft.touch(mode=0o600)
            # Engravings would be most of the file, and a job makes them again.
            left_out = "--no-owner", "--no-privileges", "--exclude-table-data=corpus_engraving"
            _run("pg_dump", "--format=custom", *left_out, "--file", draft, _conninfo())
            draft.replace(file)
    except OSError as error:
        raise DatabaseProblem(f"Cannot write {file}: {error.strerror}.") from error


def back_up_before(event: str) -> None:
    folder = home() / "backups"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    file = folder / f"{datetime.now(UTC):%Y-%m-%dT%H%M%S}-before-{event}.backup"
    back_up(file)
    click.echo(f"Saved the present data in {file}", err=True)


def restore(file: Path, *, replace: bool) -> None:
    """All or nothing: the file is read to its end first, and then applied in one transaction."""
    in_use = _holds_data()
    if in_use and not replace:
        raise DatabaseProblem("This site already holds data. To replace all of it, add --replace.")
    if _other_processes():
        raise DatabaseProblem("Tunekin is running on this database. Stop it, and then restore.")
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "restore.sql")
        try:
            contents = _run("pg_restore", "--list", file.resolve())
            _run(
                "pg_restore",
                "--no-owner",
                "--no-privileges",
                "--no-comments",
                "--file",
                script,
                file.resolve(),
            )
        except DatabaseProblem as error:
            raise DatabaseProblem(f"{file} is damaged, or is not a backup. {error.message}") from error
        if "tunekin_secretkey" not in contents:
            raise DatabaseProblem(f"{file} is a backup of something other than Tunekin.")
        if in_use:
            back_up_before("restore")
        clear = "DROP SCHEMA public CASCADE; CREATE SCHEMA public"
        strictly = ["--no-psqlrc", "--quiet", "--single-transaction", "--set=ON_ERROR_STOP=1"]
        _run("psql", *strictly, "--command", clear, "--file", script, "--command", "ANALYZE", _conninfo())


def _holds_data() -> bool:
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            if not table.startswith(BOOKKEEPING):
                cursor.execute(f"SELECT FROM {connection.ops.quote_name(table)} LIMIT 1")
                if cursor.rowcount:
                    return True
    return False


def _other_processes() -> bool:
    with connection.cursor() as cursor:
        cursor.execute(
            """SELECT FROM pg_stat_activity WHERE datname = current_database()
               AND application_name = 'tunekin' AND pid <> pg_backend_pid()"""
        )
        return cursor.rowcount > 0


def _conninfo() -> str:
    """Without the password, which other users could read in the list of processes."""
    parameters = connection.get_connection_params() | {"password": None, "cursor_factory": None}
    return f"--dbname={make_dsn(**parameters)}"


def _program(name: str) -> str | Path:
    """A program of the server's own major version: an older one refuses, and a newer one writes newer SQL."""
    with connection.cursor() as cursor:
        major = cursor.connection.server_version // 10000
    if os.environ.get("DATABASE_URL") and (found := shutil.which(name)):
        version = subprocess.run([found, "--version"], capture_output=True, text=True).stdout
        if f"(PostgreSQL) {major}." in version:
            return found
    return install_programs(home() / "postgresql", major) / name


def _run(name: str, *arguments: str | Path) -> str:
    password = connection.settings_dict["PASSWORD"]
    environment = os.environ | ({"PGPASSWORD": password} if password else {})
    done = subprocess.run([_program(name), *arguments], capture_output=True, text=True, env=environment)
    if done.returncode:
        raise DatabaseProblem(done.stderr.strip())
    return done.stdout
