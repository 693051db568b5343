from tests.corpus.collection import SONG
from tests.factories import kern


def test_import_names_bad_files_and_conflicts_and_stores_the_rest(empty_site, tmp_path):
    folder = tmp_path / "melodies"
    folder.mkdir()
    for name, text in {"song.krn": SONG, "a.krn": kern(), "empty.krn": ""}.items():
        (folder / name).write_text(text, "utf-8")
    labels = tmp_path / "labels.csv"
    labels.write_text("melody,norm\nsong,X\nmissing,X\n")

    first = empty_site.run("import", folder, "--labels", labels, status=1)
    assert "empty.krn: The file is empty." in first.stderr
    assert "not in the collection: missing" in first.stderr
    assert "Added: 2. Labels applied: 1. Refused: 1." in first.stderr
    assert first.stdout == ""

    (folder / "a.krn").write_text(kern("CD"))
    assert "add --replace" in empty_site.run("import", folder / "a.krn", status=1).stderr
    assert "Replaced: 1." in empty_site.run("import", folder / "a.krn", "--replace").stderr
