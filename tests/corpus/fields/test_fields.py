"""Fields from headers, catalogues and edits, and what becomes of them on a second attempt."""

from functools import partial
from io import BytesIO

import pytest

from corpus.fields.headers import store_header_fields
from corpus.fields.operations import change_field, create_field, delete_field, set_values
from corpus.fields.queries import catalogue_table, catalogued_ids, field_named
from corpus.history.tables import changes_table, shown_steps
from corpus.history.undoing import undo
from corpus.importing.kinds import Run
from corpus.importing.melodies import import_files
from corpus.importing.outcomes import tally
from corpus.melodies.listing import melodies_table
from corpus.melodies.search import search_melodies
from corpus.models import Field, FieldValue, HistoryEntry, MelodyRecord, Norm
from corpus.notation.sources import Source, all_sources
from groundwork.errors import Refused
from groundwork.tables.writing import to_csv
from testbed.shared_data import shared_data
from tests.corpus.collection import SONG

pytestmark = pytest.mark.django_db

MUSIC = {"001.krn": SONG, "b.krn": SONG.replace("!!!ARE: Fryslân", "!!!ODT: 1900")}
CATALOGUE = "Place,Shelf,Year,Age\nOdessa,001,ca. 1850,71\nKyiv,b,-,8\n"


def bring(files, **run):
    data = {name: text if isinstance(text, bytes) else text.encode() for name, text in files.items()}
    return import_files([Source(name, partial(BytesIO, one)) for name, one in data.items()], Run(**run))


def details(outcomes, *results):
    return [outcome.detail for outcome in outcomes if outcome.result in results]


def values(name):
    rows = FieldValue.objects.filter(field=field_named(name), record__removed=False)
    return dict(rows.values_list("record", "text"))


def types():
    return {field.name: field.type_name for field in Field.objects.all()}


def found(words):
    return sorted(search_melodies(MelodyRecord.objects.all(), words).values_list("pk", flat=True))


def edit(melody, name, text):
    return set_values([melody], {field_named(name): text}, by=None)


def undo_last():
    return undo(HistoryEntry.objects.exclude(steps=None).first(), by=None)


def test_a_catalogue_is_previewed_imported_undone_and_done_again():
    files = MUSIC | {"list.csv": CATALOGUE + "Lviv,c,1900,3\n"}
    previewed = bring(files, dry_run=True)
    assert types() == {}
    assert bring(files) == previewed
    assert tally(previewed) == {"added": 2, "described": 2, "column": 4, "unknown": 1, "read": 1}
    every = {"Region": "text", "Date": "date", "Place": "text", "Year": "date", "Age": "number"}
    assert (types(), values("Year"), found("odessa")) == (every, {"001": "ca. 1850"}, ["001"])
    assert tally(bring(files))["same"] == 2
    undo_last()
    assert types() == {}
    undo_last()
    assert (types(), values("Region"), found("odessa")) == (every, {"001": "Fryslân"}, ["001"])


def test_a_catalogue_as_people_save_it_gives_the_same_values():
    bring(MUSIC)
    for text in (
        "Songs; 1935\n\nTune;Place;\n001.krn;Odessa;\n;;\nB;Kyiv;\n",
        "No.\tPlace\n1\tOdessa\n b \tKyiv\n".encode("utf-16"),
        "Tune,Place\n001,Odessa\nb,Kyiv\nb,\n",
        "melody,norm,Place\n001,,Odessa\nb,,Kyiv\n",
    ):
        assert details(bring({"table.csv": text}), "refused", "unknown") == []
        assert (values("Place"), Norm.objects.count()) == ({"001": "Odessa", "b": "Kyiv"}, 0)
        undo_last()


def test_a_table_that_gives_no_fields_says_why():
    bring(MUSIC)
    for text, columns, cause in (
        ("Shelf,Place,Year\nx,Odessa,1930", [], "No column holds ids"),
        ("001,Odessa,1930\nb,Kyiv,1931", [], "needs a row of headings"),
        (f"Tune,Place\n001,{'x' * 2001}", [], "Row 2: “Place” is longer than 2,000"),
        (CATALOGUE, ["Jaar=date"], "no table has a column “Jaar”"),
        (CATALOGUE, ["Shelf=id", "Age=id"], "Only one column"),
    ):
        assert cause in details(bring({"table.csv": text}, columns=columns), "refused")[0]
    assert list(types()) == ["Region", "Date"]


def test_the_column_of_ids_and_the_types_can_be_chosen():
    bring(MUSIC)
    table = "Tune,Copy of,Year,Age\n001,b,3/4/1935,71\nb,001,late,8\n"
    outcomes = bring({"table.csv": table}, columns=["copy of=id", "Year=date-month-first", "Age=skip"])
    assert (values("Tune"), field_named("Age")) == ({"b": "001", "001": "b"}, None)
    assert FieldValue.objects.get(field=field_named("Year"), record="b").low == 1935_03_04
    assert "“late” cannot be read as a date" in details(outcomes, "warning")[0]
    again = bring({"table.csv": table}, columns=["copy of=id", "Year=text", "Age=skip"])
    assert ("It held dates" in details(again, "replaced")[0], types()["Year"]) == (True, "text")
    bring({"c.krn": f"!!!ONM: 12\n{SONG}", "table.csv": "melody,Number\nb,A7\n"})
    assert types()["Number"] == "text"


def test_a_column_is_read_as_its_own_values_show_or_not_at_all():
    bring(MUSIC | {"c.krn": SONG, "d.krn": SONG})

    def read(name):
        return dict(FieldValue.objects.filter(field=field_named(name)).values_list("text", "low"))

    outcomes = bring({"a.csv": "Tune;Size;Copies;Day\n001;1.200;1.200;25/3/1935\nb;0,5;950;\n"})
    assert (read("Size"), read("Copies")) == ({"1.200": 1200, "0,5": 0.5}, {"1.200": None, "950": None})
    assert "Nothing shows whether “1.200” has decimals or thousands" in details(outcomes, "column")[2]
    change_field(field_named("Copies"), type_name="number-decimal-comma", by=None)
    assert read("Copies")["1.200"] == 1200
    undo_last()
    assert read("Copies")["1.200"] is None
    causes = details(bring({"b.csv": "Tune,Size,Day\nc,2.500,3/4/1935\nd,0.5,3/25/1935\n"}), "skipped")
    assert ["“2.500” would be misread" in causes[0], "“3/4/1935” would be" in causes[1]] == [True, True]
    assert (len(read("Size")), len(read("Day"))) == (2, 1)


@pytest.mark.parametrize("most_named", [0, 10])
def test_a_search_finds_words_and_phrases_of_the_fields_that_are_there(most_named, monkeypatch):
    monkeypatch.setattr("corpus.melodies.search.MOST_NAMED", most_named)
    bring(MUSIC | {"list.csv": 'Tune,Place\n001,St.-Pétersbourg\nb,"Одесса, St. Anna"\n'})
    assert (found('"st petersbourg"'), found('"petersbourg st"'), found("St.")) == (["001"], [], ["001", "b"])
    assert (found('"одесса st"'), found('"о st"')) == (["b"], [])
    delete_field(field_named("Place"), by=None)
    assert found("одесса") == []


def test_a_catalogue_overrules_a_header_and_conflicts_with_a_catalogue_or_an_edit():
    bring(MUSIC | {"list.csv": CATALOGUE})
    edit("b", "Age", "9")
    corrected = {"list.csv": "Shelf,Region,Place,Year,Age\n001,Drenthe,Lviv,,71\nb,,Kyiv,,10\n"}
    assert details(bring(corrected), "conflict", "differs") == [
        "Under “Place” the table has “Lviv”, but an earlier table gave it “Odessa”.",
        "Under “Year” the table has nothing, but an earlier table gave it “ca. 1850”.",
        "Under “Age” the table has “10”, but a curator gave it “9”.",
    ]
    assert (values("Region"), found("lviv")) == ({"001": "Drenthe"}, [])
    shown = {outcome.replaces for outcome in bring(corrected, dry_run=True)}
    edit("b", "Age", "11")
    bring(corrected, replace=True, shown=shown)
    assert (found("lviv"), found("odessa"), values("Year"), values("Age")["b"]) == (["001"], [], {}, "11")


def test_a_repeated_import_undoes_no_edit():
    files = MUSIC | {"list.csv": CATALOGUE}
    bring(files)
    for change in [
        ("001", "Place", "Odesa"),
        ("001", "Place", "Одеса"),
        ("001", "Region", "-"),
        ("b", "Year", "1912"),
    ]:
        edit(*change)
    change_field(field_named("Place"), name="Town", by=None)
    delete_field(field_named("Age"), by=None)
    delete_field(field_named("Date"), by=None)
    corrected = {name: text.replace("4c", "4B").replace("Fryslân", "Drenthe") for name, text in files.items()}
    for again in files, corrected:
        assert details(bring(again, replace=True), "conflict", "differs", "described") == []
    store_header_fields({"001": {"Region": "Fryslân"}})
    assert (list(types()), values("Region")) == (["Region", "Town", "Year"], {})
    assert (values("Town")["001"], values("Year")["b"], found("71")) == ("Одеса", "1912", [])


def test_a_replaced_file_brings_its_header_and_an_undo_the_old_one():
    bring(MUSIC)
    bring({"001.krn": SONG.replace("!!!ARE: Fryslân", "!!!ODT: 1935")}, replace=True)
    assert (values("Region"), values("Date")) == ({}, {"001": "1935", "b": "1900"})
    undo_last()
    assert (values("Region"), values("Date")) == ({"001": "Fryslân"}, {"b": "1900"})


def test_both_downloads_import_back_and_change_nothing():
    bring(MUSIC | {"list.csv": 'Shelf,Title,Notes,Sum\n001,Other,"a, ""b""",=1+1\nb,NA,,007\n'})
    edit("b", "Region", "NA")
    before = types(), set(FieldValue.objects.values_list("record", "field", "text", "origin"))
    assert "Title (catalogue)" in before[0]
    for table in catalogue_table(catalogued_ids()), melodies_table(catalogued_ids()):
        outcomes = bring({"download.csv": to_csv(table)}, replace=True)
        assert tally(outcomes)["same"] == 2
    assert (types(), set(FieldValue.objects.values_list("record", "field", "text", "origin"))) == before


def test_edits_are_checked_listed_and_undone():
    bring(MUSIC | {"list.csv": CATALOGUE})
    imported, year = HistoryEntry.objects.first(), field_named("Year")
    with pytest.raises(Refused, match="“soon” cannot be read as one"):
        set_values(["b"], {field_named("Place"): "Lviv", year: "soon"}, by=None)
    effects = set_values(["001", "b"], {year: "12.3.1935"}, by=None)
    assert effects.done == "“Year” of 001 and b is now “12.3.1935” (before: “ca. 1850”)."
    both = HistoryEntry.objects.get(pk=effects.entry)
    assert changes_table(shown_steps(both)).rows == [
        ("001", "Year", "ca. 1850", "12.3.1935"),
        ("b", "Year", "none", "12.3.1935"),
    ]
    edit("b", "Year", "1936")
    for entry in both, imported:
        with pytest.raises(Refused, match=r"“Year” of \w+ has been changed since"):
            undo(entry, by=None)
    undo_last()
    undo(both, by=None)
    assert (values("Year"), values("Place")["b"], found("1935")) == ({"001": "ca. 1850"}, "Kyiv", [])
    edit("b", "Region", "Drenthe")
    with pytest.raises(Refused, match="The fields of b have been changed since"):
        undo(imported, by=None)


def test_a_field_is_retyped_deleted_and_brought_back():
    bring(MUSIC | {"list.csv": CATALOGUE})
    year = field_named("Year")
    starts = FieldValue.objects.filter(field=year).values_list("low", flat=True)
    assert "“ca. 1850” cannot be read as a number" in change_field(year, type_name="number", by=None).also[0]
    assert starts.get() is None
    undo_last()
    assert starts.get() == 1850_01_01
    for name, cause in (
        ("place ", "already a field named “Place”"),
        ("Title", "column “title”"),
        (" ", "a name"),
    ):
        with pytest.raises(Refused, match=cause):
            change_field(year, name=name, by=None)
    deleted = HistoryEntry.objects.get(pk=delete_field(year, by=None).entry)
    create_field("year", "text", by=None)
    with pytest.raises(Refused, match="another field named “year”"):
        undo(deleted, by=None)
    undo_last()
    undo(deleted, by=None)
    assert (values("Year"), found("1850")) == ({"001": "ca. 1850"}, ["001"])


def test_an_undone_import_leaves_a_field_that_other_melodies_have():
    bring({"a.krn": SONG})
    first = HistoryEntry.objects.first()
    bring({"b.krn": SONG})
    second = HistoryEntry.objects.first()
    undo(second, by=None)
    undo(first, by=None)
    assert types() == {}
    undo(second.undone_by, by=None)
    assert values("Region") == {"b": "Fryslân"}


@pytest.mark.slow
def test_the_klezmer_tunes_import_with_their_catalogue_as_it_is(researcher_api):
    outcomes = import_files(list(all_sources([shared_data("klezmer")])), Run())
    assert details(outcomes, "conflict", "refused", "unknown") == []
    from_odessa = ["beregovski001", "beregovski166", "beregovski248"]
    assert researcher_api.column("id", "melodies/", where="Location=Odessa") == found("odessa") == from_odessa
    assert (types()["Date"], values("Mode")["beregovski001"]) == ("date", "G minor")
    assert "both name beregovski162" in details(outcomes, "warning")[0]


def test_a_heading_with_a_decomposed_accent_names_its_field_as_it_is_typed():
    bring(MUSIC | {"catalogue.csv": "melody,Re\u0301gion\n001,Bretagne\nb,Alsace\n"})
    assert "R\u00e9gion" in catalogue_table(catalogued_ids()).columns
