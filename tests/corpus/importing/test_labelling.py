import pytest

from corpus.importing.labels_files import read_labels_file
from corpus.importing.melodies import import_melodies
from corpus.models import Norm
from corpus.norms.operations import choose_reference, move_melodies, rename_norm
from corpus.tabular.labels import read_labels
from groundwork.tables.errors import TableError
from tests.corpus.collection import bring, norms
from tests.factories import kern

pytestmark = pytest.mark.django_db
THREE = {"a.krn": kern("AB"), "b.krn": kern("aB"), "c.krn": kern("CD")}


def details(rows, **options):
    labels = read_labels(f"melody,norm,reference\n{rows}".encode())
    return [outcome.detail for outcome in import_melodies([], labels, **options)]


def test_labels_can_come_later_and_name_unknown_melodies():
    bring(THREE)
    outcomes = bring({}, "a,X,\nb,X,yes\nc,,\nzz,Y,yes")
    assert outcomes == [
        ("labelled", "a"),
        ("labelled", "b"),
        ("unknown", "zz"),
        ("labelled", "b"),
        ("agrees", "c"),
    ]
    assert norms() == {"X": ("b", ["a", "b"])}


def test_labels_overrule_a_curator_only_with_replace():
    labels = "a,X,yes\nb,X,\nc,X,"
    bring(THREE, labels)
    choose_reference(Norm.objects.get(), "b", by=None)
    move_melodies(["c"], None, by=None)
    assert bring({}, labels) == [("conflict", "c"), ("conflict", "a"), ("agrees", "b")]
    assert norms() == {"X": ("b", ["a", "b"])}
    bring({}, labels, replace=True)
    assert norms() == {"X": ("a", ["a", "b", "c"])}


def test_labels_that_look_alike_mean_the_same_norm():
    bring({"a.krn": kern("AB"), "b.krn": kern("aB")}, "a,Star,")
    assert bring({}, "a,STAR.,\nb,STAR.,yes") == [("labelled", "b")] * 2 + [("agrees", "a")]
    assert norms() == {"Star": ("b", ["a", "b"])}


def test_old_labels_do_not_bring_back_a_renamed_norm():
    bring(THREE, "a,X,yes")
    rename_norm(Norm.objects.get(), "Y", by=None)
    (detail,) = details("a,X,yes")
    assert "that name is gone. (The operator" in detail
    assert norms() == {"Y": ("a", ["a"])}


@pytest.mark.parametrize("label", ["a,,", "a,Y,yes"])
def test_a_reference_that_labels_move_away_is_no_longer_one(label):
    bring(THREE, "a,X,yes\nb,X,\nc,Z,yes")
    bring({}, label, replace=True)
    assert (norms()["X"], norms()["Z"]) == ((None, ["b"]), ("c", ["c"]))


def test_the_report_says_that_a_reference_moves():
    bring(THREE, "a,X,yes\nb,X,\nc,Z,yes")
    assert details("a,Y,")[0].endswith("It is the reference of “X”.")
    assert details("a,Y,\nc,X,", replace=True) == [
        "Put in “Y”, a new norm. It was the reference of “X”.",
        "Put in “X”. It was the reference of “Z”.",
        "“Z” is left with no melodies.",
        "“X” loses its reference, a, and gets no other.",
    ]


def test_two_references_can_change_places():
    bring(THREE, "a,X,yes\nb,Y,yes")
    bring({}, "a,Y,yes\nb,X,yes", replace=True)
    assert norms() == {"X": ("b", ["b"]), "Y": ("a", ["a"])}


def test_no_withdraws_a_reference_and_an_empty_cell_does_not():
    bring(THREE, "a,X,yes\nb,X,")
    assert bring({}, "a,X,", replace=True) == [("agrees", "a")]
    assert bring({}, "a,X,no\nb,X,no") == [("conflict", "a"), ("agrees", "b")]
    assert details("a,X,no", replace=True)[0] == "Withdrawn as the reference of “X”."
    assert norms() == {"X": (None, ["a", "b"])}
    with pytest.raises(TableError, match="row 3 says that it is not"):
        details("a,X,yes\na,X,no")


def test_a_conflict_names_its_cause(curator):
    bring(THREE, "a,X,yes\nb,X,")
    move_melodies(["c"], Norm.objects.get(), by=curator)
    by_file, by_curator = details("b,Y,\nc,Y,")
    assert "but an earlier labels file (The operator, " in by_file
    assert f"but a curator ({curator.username}, " in by_curator
    assert "but an earlier labels file" in details("b,X,yes")[0]
    bring({}, "c,Y,", replace=True)
    assert "but an earlier labels file" in details("c,X,")[0]


def test_the_report_names_the_columns_that_were_not_taken():
    file = read_labels_file("labels.csv", b"melody,norm,,split\na,X,1950,test\n", "")
    read, other, split = (outcome.detail for outcome in file.outcomes)
    assert read.startswith("1 row was read")
    assert "C (no heading)" in other
    assert "split" in split


def test_norms_that_look_alike_are_refused_unless_the_site_has_both():
    data = b"melody,norm\na,Bergen\nb,Bergen.\n"
    bring(THREE, "a,Bergen,")
    with pytest.raises(TableError, match="Spell them the same"):
        read_labels_file("labels.csv", data, "")
    Norm.objects.create(name="Bergen.")
    import_melodies([], read_labels_file("labels.csv", data, "").labels)
    assert norms() == {"Bergen": (None, ["a"]), "Bergen.": (None, ["b"])}
