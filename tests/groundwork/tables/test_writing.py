import io
from itertools import islice

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape

from groundwork.tables import workbook
from groundwork.tables.reading import read_rows
from groundwork.tables.table import Table
from groundwork.tables.writing import WRITERS, to_csv
from tests.workbooks import to_xlsx

TABLE = Table(
    ["norm", "value"],
    [
        ["Één maal", 1.33],
        ["=1+1", -0.5],
        ["007", np.int64(0)],
        ["'t Was", None],
        ["@x", float("nan")],
        ["-3", -3],
    ],
    title="Shares & counts",
    notes=["100% of_it"],
)


def test_csv_has_no_formulas_and_keeps_negative_numbers():
    assert to_csv(TABLE).decode() == "norm,value\nÉén maal,1.33\n'=1+1,-0.5\n007,0\n't Was,\n'@x,\n-3,-3\n"


def test_xlsx_has_real_numbers_and_intact_text():
    book = openpyxl.load_workbook(io.BytesIO(to_xlsx(TABLE)))
    rows = list(book["Table"].iter_rows(min_row=2))
    assert [(text.value, text.data_type) for text, _ in rows] == [(row[0], "s") for row in TABLE.rows]
    assert [number.value for _, number in rows] == [1.33, -0.5, 0, None, None, -3]
    assert book["Notes"]["A2"].value == "100% of_it"


def test_a_long_table_continues_on_further_sheets_and_reads_back(monkeypatch):
    monkeypatch.setattr(workbook, "EXCEL_ROWS", 4)
    data = to_xlsx(Table(["n"], ([n] for n in range(7)), notes=["A note"]))
    assert [sheet.max_row for sheet in openpyxl.load_workbook(io.BytesIO(data))] == [4, 4, 2, 2]
    assert [int(n) for _, (n,) in read_rows(data, ["n"])] == list(range(7))


def test_a_wide_table_continues_on_further_sheets_and_says_so():
    columns = ["melody", *(f"m{n}" for n in range(16_385))]
    book = openpyxl.load_workbook(io.BytesIO(to_xlsx(Table(columns, [["a", *range(16_385)]]))), True)
    first, second, notes = (list(sheet.values) for sheet in book)
    assert [row[-1] for row in first] == ["m16382", 16_382]
    assert second == [("melody", "m16383", "m16384"), ("a", 16_383, 16_384)]
    assert "continues on further sheets" in notes[1][0]


def test_a_text_too_long_for_a_cell_is_given_whole_on_another_sheet():
    fits, long, clefs = "a" * 32_767, "abc" * 11_000, "𝄞" * 17_000
    book = openpyxl.load_workbook(io.BytesIO(to_xlsx(Table(["text"], [[fits], [long], [clefs]]))))
    assert book["Table"]["A2"].value == fits
    assert "on the sheet “Long texts”" in book["Table"]["A3"].value
    _, *rows = book["Long texts"].values
    assert {cell: "".join(filter(None, parts)) for cell, *parts in rows} == {
        "Table!A3": long,
        "Table!A4": clefs,
    }


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.lists(st.text("=+-@' \t\r\n,;\"1aé", min_size=1).map(str.strip).filter(bool), min_size=1))
def test_any_text_reads_back_from_both_formats(names):
    table = Table(["name", "n"], [[name, 1] for name in names])
    for write in (to_csv, to_xlsx):
        assert [name for _, (name, _) in read_rows(write(table), table.columns)] == names


def test_xlsx_keeps_each_kind_of_cell_in_its_format():
    table = Table(["text", "whole", "real"], [[" <a>\x01_x0041_ ", 1, 1.0], ["", None, np.float64(0.25)]])
    (text, whole, real), (_, _, last) = openpyxl.load_workbook(io.BytesIO(to_xlsx(table))).active["A2:C3"]
    assert [cell.number_format for cell in (text, whole, real)] == ["@", "General", "0.000"]
    assert (unescape(text.value), last.value) == (" <a>\x01_x0041_ ", 0.25)


@pytest.mark.parametrize("extension", ["csv", "tex"])
def test_a_file_begins_before_its_last_row_is_made(extension):
    rows = ([f"Melody {n}", n / 7] for n in range(20_000))
    pieces = WRITERS[extension](Table(["name", "value"], rows))
    assert sum(map(len, islice(pieces, 5))) > 10_000
    assert len(list(rows)) >= 14_000
