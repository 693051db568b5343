import csv

import pytest
from click.testing import CliRunner

from tunekin.cli import main

TUNES = {"up": "4c 4d 4e", "down": "4e 4d 4c"}


@pytest.fixture
def folder(tmp_path):
    for name, notes in TUNES.items():
        for n in range(4):
            (tmp_path / f"{name}{n}.krn").write_text("\n".join(["**kern", *f"{{{notes}}}".split(), "*-\n"]))
    (tmp_path / "labels.csv").write_text("melody,norm\n" + "".join(f"up{n},Rising\n" for n in range(4)))
    return tmp_path


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    return result, list(csv.DictReader(result.stdout.splitlines()))


def test_features_prints_a_row_for_each_melody_and_names_a_bad_file(folder):
    (folder / "bad.krn").write_text("no music")
    result, rows = run("features", folder)
    assert result.exit_code == 1
    assert "bad.krn" in result.stderr
    assert (len(rows), len(rows[0])) == (8, 95)
    assert [rows[0][column] for column in ("melody", "JESdstep", "Range", "JESmeter")] == [
        "down0",
        "1",
        "4",
        "",
    ]


def test_discriminate_sets_a_norm_against_unlabelled_melodies(folder):
    result, rows = run("discriminate", folder, "--labels", folder / "labels.csv")
    assert result.exit_code == 0
    assert list(rows[0])[:3] == ["feature", "norm", "intersection"]
    overlap = {row["feature"]: row["intersection"] for row in rows}
    assert (float(overlap["JESastep"]), float(overlap["Range"]), overlap["JESmeter"]) == (0, 1, "")
    assert "STBMeanPitch" not in overlap


def test_discriminate_finds_a_subset(folder):
    _, rows = run(
        "discriminate", folder, "--labels", folder / "labels.csv", "--subset", "Rising", "--size", 2
    )
    assert [float(row["average_precision"]) for row in rows] == [1, 1]


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        ("other,A", [], "gives a norm to none of the melodies"),
        ("up0,A", ["--subset", "B"], "has no norm named “B”"),
        ("up0,A", ["--subset", "A"], "there are 1 and 7"),
        ("up0,A\nup0,B", [], "two norms"),
    ],
)
def test_discriminate_says_what_is_wrong_with_the_labels(folder, labels, options, message):
    (folder / "labels.csv").write_text(f"melody,norm\n{labels}\n")
    result, rows = run("discriminate", folder, "--labels", folder / "labels.csv", *options)
    assert (result.exit_code, rows) == (1, [])
    assert message in result.stderr
