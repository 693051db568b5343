import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from annotations.statistics.tables import TABLES
from tests.annotations.statistics.constructed import HEADER, rows, table_1
from tunekin.cli import main
from tunekin.commands.agreement import NAMES


@pytest.fixture
def run(tmp_path):
    def run(*options, text=None):
        (path := tmp_path / "ratings.csv").write_text(text or HEADER + table_1())
        return CliRunner().invoke(main, ["agreement", str(path), *options])

    return run


@pytest.mark.parametrize(
    ("table", "start"),
    [
        ("agreement", "norm,items,A,PA1,PA2,D,"),
        ("distribution", "norm,dimension,ratings,0,1,2,"),
        ("melodies", "norm,melody,0,1,2,"),
        ("coefficients", "norm,dimension,coefficient,value,low,high,items,"),
    ],
)
def test_the_columns(run, table, start):
    result = run("--table", table)
    assert result.stdout.startswith(start)
    assert result.stdout.splitlines()[1].startswith("Bergen,")
    assert "Items counted: 633." in result.stderr


def test_every_table_is_offered():
    assert tuple(TABLES) == NAMES


def test_filters(run):
    result = run("--norm", "Meisje", "--rater", "A", "--rater", "C", "--round", "R", "--dimension", "rhythm")
    assert result.stdout.splitlines()[1].startswith("Meisje,98,,,,,97.959")
    mistyped = run("--rater", "Z")
    assert (mistyped.exit_code, mistyped.stdout) == (2, "")
    assert "raters: A, B, C" in mistyped.stderr


def test_a_bad_file_gives_its_cause_and_no_table(run):
    result = run(text=HEADER + rows("2") + rows("1"))
    assert (result.exit_code, result.stdout) == (1, "")
    assert "Rows 2 and 3 contradict" in result.stderr


def test_it_writes_utf8_in_any_locale_and_imports_nothing_heavy(tmp_path):
    (path := tmp_path / "ratings.csv").write_text(HEADER + rows("222", "Ї"), "utf-8")
    command = [sys.executable, "-X", "importtime", "-m", "tunekin", "agreement", path]
    done = subprocess.run(
        command, capture_output=True, check=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert "\nЇ,1,100.0," in done.stdout.decode()
    imported = {
        line.rpartition(b"|")[2].strip().decode() for line in done.stderr.splitlines() if b"|" in line
    }
    assert "numpy" in imported
    assert imported.isdisjoint(["django", "scipy", "pandas", "numba", "music21"])
