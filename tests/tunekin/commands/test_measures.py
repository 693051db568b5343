import csv
import io
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from similarity.measures import MEASURES
from similarity.measures.hybrid import Formula, Hybrid, Term
from tests.factories import kern
from tunekin.cli import main

FORMS = {"a": "AB", "b": "AB", "c": "aB", "d": "DDC"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("tunes").mkdir()
    for name, form in FORMS.items():
        Path(f"tunes/{name}.krn").write_text(kern(form))
    Path("labels.csv").write_text("melody,norm,split\na,X,test\nb,Y,fit\nc,X,test\nd,Y,test\nz,Y,fit\n")


def run(line):
    return CliRunner().invoke(main, line.split(), catch_exceptions=False)


def rows(line):
    result = run(line)
    assert result.exit_code == 0, result.stderr
    return list(csv.reader(io.StringIO(result.stdout)))


def test_compare_gives_every_measure():
    header, *scores = rows("compare tunes/a.krn tunes/b.krn")
    assert header == ["measure", "value"]
    assert [name for name, _ in scores] == list(MEASURES)
    assert scores[0] == ["optiP", "0.9"]
    assert "family" not in run("compare tunes/a.krn tunes/b.krn --lines").stdout


def test_compare_gives_each_pair_of_lines():
    header, *scores = rows("compare tunes/a.krn tunes/c.krn --lines --measure rawed")
    assert header == ["reference_line", "variant_line", "measure", "value"]
    assert [row[:2] for row in scores] == [["1", "1"], ["1", "2"], ["2", "1"], ["2", "2"]]
    assert (float(scores[0][3]), float(scores[3][3])) == pytest.approx((7 / 9, 1))


def test_a_matrix_is_sorted_by_id_and_the_same_in_both_formats():
    for out in ("m.npy", "m.CSV"):
        rows(f"matrix tunes/d.krn tunes --measure optiP --out {out} --threads 2")
    header, *lines = csv.reader(Path("m.CSV").read_text().splitlines())
    assert header[1:] == [line[0] for line in lines] == list(FORMS)
    matrix = np.load("m.npy")
    np.testing.assert_allclose(matrix, np.array(lines)[:, 1:].astype(float), atol=1e-6)
    assert matrix[3, 2] == pytest.approx(float(rows("compare tunes/d.krn tunes/c.krn --measure optiP")[1][1]))


def test_a_bad_file_is_named_and_the_others_are_scored():
    Path("tunes/bad.krn").write_text("")
    result = run("matrix tunes --measure rawEd --out m.npy")
    assert (result.exit_code, np.load("m.npy").shape) == (1, (4, 4))
    assert "bad.krn" in result.stderr


def test_evaluate_takes_only_the_listed_melodies_of_a_split():
    found = dict(rows("evaluate tunes --labels labels.csv --measure rawEd --split test"))
    assert (found["metric"], found["map"], found["p@1"]) == ("value", "1.0", "1.0")
    result = run("evaluate tunes --labels labels.csv --measure rawEd")
    assert float(dict(csv.reader(result.stdout.splitlines()))["map"]) < 0.7
    assert "such as z" in result.stderr


def test_evaluate_by_a_ranking_with_a_hybrid_from_a_file():
    Path("h.json").write_bytes(Hybrid("h", Formula(1, (Term(2, ("rawEd", "diffEd")),))).to_json())
    Path("ranking.csv").write_text("query,melody,group\na,a,1\na,c,1\na,b,2\n")
    found = dict(rows("evaluate tunes --ranking ranking.csv --measure h.json"))
    assert [float(found[name]) for name in ("map", "p@1", "adr", "nrgb", "p@n")] == [1, 0, 0.5, 0.5, 1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("compare tunes tunes/a.krn", "holds 4 melodies"),
        ("compare tunes/a.krn none.krn", "none.krn"),
        ("matrix tunes --measure best --out m.npy", "Choose from optiP"),
        ("matrix tunes --measure none.json --out m.npy", "cannot be read"),
        ("matrix tunes --measure optiP --out m.txt", "must end in .npy or .csv"),
        ("matrix tunes --measure optiP --out none/m.npy", "cannot be written"),
        ("evaluate tunes --measure optiP", "either --labels"),
        ("evaluate tunes --measure optiP --labels labels.csv --split dev", "Its splits are fit, test"),
        ("evaluate tunes --measure optiP --labels labels.csv --split fit", "has a relative"),
        ("evaluate tunes --measure optiP --ranking labels.csv", "query"),
    ],
)
def test_bad_input_is_refused_with_its_cause(line, cause):
    result = run(line)
    assert result.exit_code != 0
    assert (result.stdout, cause in result.stderr) == ("", True), result.stderr
