from click.testing import CliRunner

from corpus.tabular.labels import read_labels
from tests.similarity.alignment.tunes import tune
from tunekin.cli import main


def test_what_it_prints_is_a_labels_file_that_it_leaves_as_it_is(tmp_path):
    folder, labels = tmp_path / "tunes", tmp_path / "labels.csv"
    folder.mkdir()
    for seed, variant in [(1, 0), (1, 1), (1, 2), (2, 0), (2, 1), (50, 0)]:
        (folder / f"{seed}-{variant}.krn").write_text(tune(seed, variant))
    (folder / "bad.krn").write_text("Not music")
    first = CliRunner().invoke(main, ["discover", str(folder)])
    assert (first.exit_code, "bad.krn" in first.stderr) == (1, True)
    assert first.stdout.splitlines()[0] == "melody,norm,reference,confidence"
    found = read_labels(first.stdout_bytes)
    norms = [label.norm for label in found.values()]
    assert [norms.count(norm) for norm in norms] == [3, 3, 3, 2, 2, 1]
    assert (norms[-1], sum(label.reference for label in found.values())) == ("", 2)

    labels.write_bytes(first.stdout_bytes)
    assert (
        read_labels(CliRunner().invoke(main, ["discover", str(folder), "--labels", labels]).stdout_bytes)
        == found
    )
    labels.write_text("melody,norm\nother,Ash\n")
    refused = CliRunner().invoke(main, ["discover", str(folder), "--labels", labels])
    assert "gives a norm to none of the melodies" in refused.stderr
