import pytest
from click.testing import CliRunner

from tests.corpus.collection import SONG
from tests.factories import kern
from tunekin.commands import notes


@pytest.mark.slow
def test_import_names_bad_files_and_conflicts_and_stores_the_rest(new_site, tmp_path):
    folder = tmp_path / "melodies"
    folder.mkdir()
    for name, text in {"song.krn": SONG, "a.krn": kern(), "empty.krn": ""}.items():
        (folder / name).write_text(text, "utf-8")
    (folder / "scan.pdf").write_text("%PDF-")
    labels = folder / "labels.csv"
    labels.write_text("melody,norm\nsong,X\nmissing,X\n")

    dry = new_site.run("import", folder, "--labels", labels, "--dry-run", status=1)
    results = [row.partition(",")[0] for row in dry.stdout.splitlines()]
    assert results == ["result", "added", "refused", "added", "skipped", "read", "labelled", "unknown"]

    first = new_site.run("import", folder, "--labels", labels, status=1)
    assert "empty.krn: The file is empty." in first.stderr
    assert "not in the collection: missing" in first.stderr
    assert "Added: 2. Labels applied: 1. Refused: 1." in first.stderr
    assert "scan.pdf: Skipped." in first.stderr
    assert first.stdout == ""

    (folder / "a.krn").write_text(kern("CD"))
    assert "add --replace" in new_site.run("import", folder / "a.krn", status=1).stderr
    assert "Replaced: 1." in new_site.run("import", folder / "a.krn", "--replace").stderr

    (alone := tmp_path / "norms.txt").write_text("melody,norm\na,X\n")
    (catalogue := tmp_path / "places.txt").write_text("Tune;Place;Year\na;Odessa;1930\n")
    tables = new_site.run("import", "--labels", alone, "--fields", catalogue, "--column", "Year=skip")
    assert "Labels applied: 1. Given fields: 1." in tables.stderr
    assert "“Year”: left out" in tables.stderr
    assert "Name music files" in new_site.run("import", status=2).stderr


def test_a_command_names_the_encoding_it_took_and_takes_another(tmp_path):
    (tmp_path / "song.krn").write_bytes(SONG.replace("Schoon", "dívčina").encode("cp1250"))
    (tmp_path / "song.old").write_text(SONG, "utf-8")
    guessed = CliRunner().invoke(notes.command, [str(tmp_path)])
    assert "song.krn: The text is not Unicode, and was read as" in guessed.stderr
    assert "song.old: It looks like kern" in guessed.stderr
    assert "dívčina" in CliRunner().invoke(notes.command, [str(tmp_path), "--encoding", "cp1250"]).stdout
    assert "not a known encoding" in CliRunner().invoke(notes.command, ["x", "--encoding", "czech"]).stderr
