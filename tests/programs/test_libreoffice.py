"""Downloads opened by LibreOffice in German, where the decimal sign is a comma, and saved again."""

import subprocess

import openpyxl
import pytest

from annotations.models import Rating
from annotations.statistics.agreement import agreement_table
from annotations.statistics.file import ratings_table, read_ratings
from groundwork.tables.table import Table
from groundwork.tables.writing import to_csv
from testbed.programs import program
from tests.annotations.importing import import_files
from tests.factories import make_norm
from tests.programs.awkward import NORMS, awkward_ratings
from tests.workbooks import to_xlsx

GERMAN = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Setup/L10N">
<prop oor:name="ooSetupSystemLocale"><value>de-DE</value></prop></item>
</oor:items>"""
FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(1)", "=A1", "#N/A", "{=1+1}"]
TEXTS = [*FORMULAS, *NORMS, "007", "1,5", "1.5", "1e5", "3/4", "1-2", "TRUE", "'t Was", " a\nb ", "𝄞"]
NUMBERS = [0, -3, 1.5, -0.000123456789, 1234567.25, 1e-20, 2**40]


def saved_again(files, folder):
    (folder / "profile" / "user").mkdir(parents=True)
    (folder / "profile" / "user" / "registrymodifications.xcu").write_text(GERMAN)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    command = [
        program("soffice", "libreoffice-calc"),
        f"-env:UserInstallation={(folder / 'profile').as_uri()}",
    ]
    options = ["--headless", "--convert-to", "xlsx", "--outdir", "saved"]
    subprocess.run([*command, *options, *files], cwd=folder, check=True, timeout=300)
    return {path.stem: path for path in (folder / "saved").iterdir()}


def cells(path, sheet=0):
    """The value and kind of each cell below the header. The kind of a formula is f."""
    rows = openpyxl.load_workbook(path).worksheets[sheet].iter_rows(min_row=2)
    return [(cell.value, cell.data_type) for row in rows for cell in row if cell.value is not None]


def as_given(table):
    found = (cell for row in table.rows for cell in row if cell is not None)
    return [(c, "s") if isinstance(c, str) else (pytest.approx(c, rel=1e-14, abs=0), "n") for c in found]


@pytest.mark.slow
def test_workbooks_open_as_they_were_written_and_import_when_saved_again(db, tmp_path):
    ratings, long = awkward_ratings("-1.0..1.0", (-0.75, 0.1, 0.5)), "la " * 11_000 + "end"
    tables = {
        "cells": Table(["=name"], [[cell] for cell in [*TEXTS, *NUMBERS]], "=title", ["=note"]),
        "results": agreement_table(ratings),
    }
    own = ["round", "norm", "reference", "variant", "dimension", "rater", "value", "scale"]
    rows = [["=Stage", "Star", "Star-0", "Star-1", "contour", "007", 0.25, "0.0..2.0"]]
    others = {"ratings": ratings_table(ratings), "long": Table(["text"], [[long]]), "few": Table(own, rows)}
    files = {f"{name}.xlsx": to_xlsx(table) for name, table in (tables | others).items()}
    files["formulas.csv"] = to_csv(Table(["text"], [[text] for text in FORMULAS]))
    files["control.csv"] = b'text\n"1,5"\n=1+1\n'
    saved = saved_again(files, tmp_path)

    assert cells(saved["control"]) == [(1.5, "n"), ("=1+1", "f")], "It reads German, and would run a formula."
    assert [kind for _, kind in cells(saved["formulas"])] == ["s"] * len(FORMULAS)
    for name, table in tables.items():
        assert cells(saved[name]) == as_given(table)
        assert cells(saved[name], -1) == [(note, "s") for note in table.notes]
    assert "".join(text for text, _ in cells(saved["long"], 1)[1:]) == long

    read_back = read_ratings(saved["ratings"].read_bytes()).ratings
    assert to_csv(ratings_table(read_back)) == to_csv(ratings_table(ratings))
    make_norm()
    import_files(named={"few.xlsx": saved["few"].read_bytes()})
    stored = Rating.objects.get()
    assert (stored.assignment.comparison.round.name, stored.assignment.rater.username) == ("=Stage", "007")
    assert float(stored.value) == 0.25
