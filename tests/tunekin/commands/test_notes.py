import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.corpus.notation.melodies import kern_text
from tunekin.cli import main

HEADER = "melody,line,onset,duration,midi,pitch,lyric\n"


def notes(*paths):
    return CliRunner().invoke(main, ["notes", *map(str, paths)])


def test_lists_the_sounding_notes(tmp_path):
    (tmp_path / "a.krn").write_text(kern_text("{8r 8gq [4f#/één, 8f#]} {12B-}/-lo"), encoding="utf-8")
    result = notes(tmp_path)
    assert result.stdout == HEADER + 'a,1,1/2,3/2,66,F#4,"één,"\na,2,2,1/3,58,Bb3,lo\n'
    assert (result.exit_code, result.stderr) == (0, "")


def test_bad_files_are_named_and_the_rest_is_listed(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "empty").mkdir()
    for name, tokens in {"a.krn": "4h", "b.krn": "{4c}", "sub/b.krn": "{4d}"}.items():
        (tmp_path / name).write_text(kern_text(tokens))
    result = notes(tmp_path, tmp_path / "empty", tmp_path / "b.krn")
    assert (result.exit_code, result.stdout) == (1, HEADER + "b,1,0,1,60,C4,\n")
    assert result.stderr.replace(tmp_path.as_posix(), "").splitlines() == [
        "/empty: There are no music files in it.",
        "/a.krn: “4h” is not a kern note: it needs one pitch.",
        "/sub/b.krn: The id b is already taken by /b.krn.",
    ]


def test_marked_kern_needs_no_heavy_library(tmp_path):
    (tmp_path / "a.krn").write_text(kern_text("{4c}"))
    command = [sys.executable, "-X", "importtime", "-m", "tunekin", "notes", tmp_path]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "msgspec" in imports
    assert not {"django", "numpy", "music21", "verovio", "lxml", "rich"} & set(imports)


def test_one_file_by_two_paths_is_listed_once(tmp_path, monkeypatch):
    (tmp_path / "a.krn").write_text(kern_text("{4c}"))
    monkeypatch.chdir(tmp_path)
    result = notes(tmp_path, "a.krn")
    assert (result.exit_code, result.stdout) == (0, HEADER + "a,1,0,1,60,C4,\n")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_named(tmp_path):
    (tmp_path / "a.krn").write_text(kern_text("{4c}"))
    command = [sys.executable, "-m", "tunekin", "notes", tmp_path]
    with Path("/dev/full").open("w") as full:
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert result.returncode
    assert result.stderr.startswith("Error: The table cannot be written: No space left")


def test_played_writes_out_repeats_and_names_a_melody_that_has_too_many(tmp_path):
    for name, music in {"a": "|:C|1_/E:|2G|]", "b": "|:C" * 9 + "::::::::|D" * 9}.items():
        (tmp_path / f"{name}.abc").write_text(f"X:1\nM:1/4\nL:1/4\nK:C\n{music}\n")
    result = notes(tmp_path, "--played")
    rows = ["a,1,0,1,60,C4,", "a,1,1,1,64,Ed4,", "a,2,2,1,60,C4,", "a,2,3,1,67,G4,"]
    assert (result.stdout.splitlines()[1:], result.exit_code) == (rows, 1)
    assert result.stderr.startswith("b: With its repeats")


def test_a_command_starts_no_threads_for_numpy():
    """`features` imports NumPy before its own code runs."""
    script = (
        "from tunekin.cli import main; main(['features', '--help'], standalone_mode=False)\n"
        "import threadpoolctl; print({pool['num_threads'] for pool in threadpoolctl.threadpool_info()})"
    )
    environment = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
    result = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=True
    )
    assert result.stdout.splitlines()[-1] in ("{1}", "set()")  # NumPy on a Mac has no OpenBLAS
