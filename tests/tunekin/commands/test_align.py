import csv

import pytest
from click.testing import CliRunner

from tests.factories import kern
from tunekin.cli import main


@pytest.fixture
def folder(tmp_path):
    for name, form in {"plain": "A", "other": "D", "stray": "C"}.items():
        (tmp_path / f"{name}.krn").write_text(kern(form))
    (tmp_path / "ornate.krn").write_text(kern("a").replace("8b\n8a", "8a\n8b"))
    return tmp_path


def run(*arguments):
    result = CliRunner().invoke(main, ["align", *map(str, arguments)], catch_exceptions=False)
    header, *rows = [*csv.reader(result.stdout.splitlines())] or [[]]
    assert header in ([], ["norm", "melody", "note", "column"])
    columns = {}
    for norm, melody, note, column in rows:
        assert int(note) == len(columns.setdefault((norm, melody), []))
        columns[norm, melody].append(int(column))
    return result, columns


def test_each_norm_is_aligned_and_what_is_left_out_is_named(folder):
    (folder / "labels.txt").write_text(
        "melody;norm\nplain;Star\nornate;Star\nother;Lone\nstray;\ngone;Star\n"
    )
    result, columns = run(*folder.glob("*.krn"), "--labels", folder / "labels.txt")
    assert result.exit_code == 0
    assert columns == {
        ("Lone", "other"): list(range(9)),
        ("Star", "ornate"): list(range(9)),
        ("Star", "plain"): [0, 1, 3, 4, 5, 6, 8],
    }
    assert "Labelled but not read, and so left out: 1, such as gone." in result.stderr
    assert "In no norm, and so left out: 1, such as stray." in result.stderr


def test_without_labels_all_are_aligned_in_any_order_and_a_bad_file_is_named(folder):
    files = sorted(folder.iterdir())
    (folder / "bad.krn").write_text("no music")
    result, columns = run(folder)
    assert (result.exit_code, "bad.krn" in result.stderr) == (1, True)
    assert list(columns) == [("", file.stem) for file in files]
    assert run(*files[::-1])[1] == columns


def test_labels_that_fit_nothing_and_too_many_melodies_are_refused(folder, monkeypatch):
    (folder / "labels.txt").write_text("melody,norm\ngone,Star\n")
    result, columns = run(*folder.glob("*.krn"), "--labels", folder / "labels.txt")
    assert (result.exit_code, columns) == (1, {})
    assert "gives a norm to none of the melodies" in result.stderr
    monkeypatch.setattr("tunekin.commands.align.MAX_MELODIES", 3)
    assert "can hold 3 melodies. Divide these 4 with --labels." in run(*folder.glob("*.krn"))[0].stderr
