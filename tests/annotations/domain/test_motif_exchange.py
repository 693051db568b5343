import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotations.domain.motif_exchange import motifs_table
from annotations.domain.motif_import import import_motifs
from annotations.models import ImportedMotif
from annotations.motif_file import COLUMNS, Row, place_row, read_cells, times_of
from corpus.domain.importing import import_melodies
from corpus.errors import Refused
from corpus.notation.readers.kern import read
from corpus.notation.sources import find_sources
from corpus.roles import RATER
from corpus.tabular.table import Table
from corpus.tabular.writing import to_csv, to_xlsx
from tests.annotations.marking import answer
from tests.factories import kern, make_norm, make_person, make_round, rate_round
from tests.shared_data import shared_data

GOOD = Row("Star", "Star-1", "m1", "3/2", "4", "5/2", 2, 4, 3, "rise", "=1+1", "ann", "")


def file_of(*rows):
    return to_csv(Table(COLUMNS, rows))


def cells(data):
    return [[cell.strip() for cell in row] for row in csv.reader(io.StringIO(data.decode()))]


@pytest.fixture
def norm(db):
    return make_norm()


def test_every_row_of_mtc_ann_lands_and_comes_back_the_same(db):
    import_melodies(list(find_sources([shared_data("mtc-ann/krn")])), by=None)
    data = shared_data("mtc-ann/MTC-ANN-motifs.csv").read_bytes()
    assert import_motifs(data, by=None) == (1657, 0, 0, [])
    assert cells(to_csv(motifs_table())) == cells(data)
    assert import_motifs(data, by=None) == (0, 0, 1657, [])


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"songid": "Comet"}, "no melody Comet"),
        ({"motifclass": ""}, "motifclass is empty"),
        ({"motifid": "m1", "motifclass": "other"}, "row 2 already has"),
        ({"endindex": 16}, "notes 0 to 15"),
        ({"startindex": -1}, "not a number"),
        ({"startindex": 2.5}, "not a whole number"),
        ({"numberofnotes": 4}, "are 3 notes"),
        ({"songid": "Star-0"}, "another encoding"),
        ({"startindex": 3, "endindex": 5}, "begintime is 3/2, but"),
        ({"begintime": "3-Feb"}, "for a date"),
        ({"begintime": "3/0"}, "not a number"),
    ],
)
def test_a_bad_row_is_named_and_the_rest_imported(norm, fault, cause):
    report = import_motifs(file_of(GOOD, GOOD._replace(**{"motifid": "m2", **fault})), by=None)
    [problem] = report.problems
    assert problem.startswith("Row 3: ")
    assert cause in problem
    assert motifs_table().rows == [GOOD]


def test_a_spreadsheets_numbers_give_the_same_rows(norm):
    import_motifs(
        to_xlsx(Table(COLUMNS, [GOOD._replace(begintime=1.5, duration="2,50", endtime=4.0)])), by=None
    )
    assert motifs_table().rows == [GOOD]


def test_a_changed_row_needs_replace(norm):
    import_motifs(file_of(GOOD), by=None)
    changed = file_of(GOOD._replace(motifclass="fall"))
    assert "another motifclass" in import_motifs(changed, by=None).problems[0]
    assert import_motifs(changed, replace=True, by=None) == (0, 1, 0, [])
    assert ImportedMotif.objects.get().name == "fall"


@pytest.mark.parametrize(
    ("data", "cause"), [(b"", "empty"), (b"a,b\n1,2", "No header"), (file_of(), "no rows")]
)
def test_another_kind_of_file_is_refused(db, data, cause):
    with pytest.raises(Refused, match=cause):
        import_motifs(data, by=None)


def test_raters_motifs_are_exported_once_closed_and_not_doubled_by_importing_them(norm):
    rater = make_person("Rater 1", RATER)
    round_ = make_round([norm], [rater])
    for assignment in rater.assignments.all():
        answer(assignment, "motif:a", "5-7 0-1 turn")
    assert motifs_table().rows == []
    rate_round(round_)
    table = motifs_table()
    assert [(row.songid, *row[3:]) for row in table.rows] == [
        ("Star-0", "5", "9", "4", 5, 7, 3, "turn", "Round 1", "Rater 1", ""),
        ("Star-1", "0", "3/2", "3/2", 0, 1, 2, "turn", "Round 1", "Rater 1", ""),
        ("Star-2", "0", "2", "2", 0, 1, 2, "turn", "Round 1", "Rater 1", ""),
    ]
    assert import_motifs(to_csv(table), by=None) == (0, 0, 3, [])
    forged = file_of(table.rows[0]._replace(motifclass="other"))
    assert "cannot change" in import_motifs(forged, replace=True, by=None).problems[0]


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(st.integers(0, 17), min_size=2, max_size=2).map(sorted), st.text("a'=+-,;\"é\n", min_size=1))
def test_any_run_and_name_survive_the_file(run, name):
    melody, (first, last) = read(kern("ab")), run
    times = map(str, times_of(melody, first, last))
    row = Row("", "m", "id", *times, first, last, last - first + 1, f"{name.strip()}.", "", "", "")
    [(_, found)] = read_cells(file_of(row))
    assert place_row(found, melody) == row
