from io import BytesIO
from zipfile import ZipFile

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from openpyxl import load_workbook

from annotations.publication.archive import write_publication
from corpus.collections.operations import delete_collection, describe_collection, put_in_collection
from corpus.history.tables import changes_table, shown_steps
from corpus.history.undoing import undo
from corpus.importing.kinds import Run, kinds
from corpus.importing.melodies import import_files
from corpus.models import FieldValue, HistoryEntry, MelodyCollection, MelodyRecord
from corpus.notation.sources import zip_sources
from corpus.notation.writing import WRITERS
from groundwork.errors import Refused
from tests.corpus.collection import SONG, norms, record, sources
from tests.factories import kern, make_round, rate_round

pytestmark = pytest.mark.django_db
ABOUT = {"source": "https://example.org/essen", "credit": "Collected by <Ü> & Co", "rights": "CC BY-NC 4.0"}
LABELS = "melody,norm,reference\n001,Star,yes\n002,Star,\n"


def bring(files, replace=False, dry_run=False, **settings):
    rows = import_files(sources(files), Run(replace=replace, dry_run=dry_run, settings=settings))
    return [(row.result, row.melody) for row in rows if row.result != "read"]


def members():
    return dict(MelodyRecord.objects.values_list("pk", "collection__name"))


def undo_last():
    return undo(HistoryEntry.objects.filter(steps__isnull=False).latest("pk"), by=None)


@pytest.fixture
def essen():
    bring({"001.krn": kern(), "002.krn": kern("aB"), "labels.csv": LABELS}, collection="Essen", prefix="e")
    describe_collection(MelodyCollection.objects.get(), ABOUT, by=None)
    bring({"001.krn": SONG}, collection="Meertens")
    describe_collection(MelodyCollection.objects.get(name="Meertens"), {"rights": "Ask first"}, by=None)
    return MelodyCollection.objects.get(name="Essen")


def test_two_sets_with_one_file_name_live_together(essen):
    assert members() == {"e-001": "Essen", "e-002": "Essen", "001": "Meertens"}
    assert norms() == {"Star": ("e-001", ["e-001", "e-002"])}
    for named in {"collection": "essen"}, {"prefix": "e-"}:
        assert bring({"001.krn": kern(), "e-002.krn": kern("aB")}, **named) == [
            ("unchanged", "e-001"),
            ("unchanged", "e-002"),
        ]
    with pytest.raises(Refused, match="prefix of the collection “Essen”"):
        bring({"001.krn": SONG}, collection="Other", prefix="e")
    with pytest.raises(Refused, match="A prefix starts"):
        bring({"001.krn": SONG}, prefix="../")


def test_another_collection_takes_a_melody_only_with_replace(essen):
    assert ("conflict", "001") in bring({"001.krn": SONG}, collection="Third")
    assert bring({"001.krn": kern()}, collection="Third") == [("conflict", "001"), ("warning", "")]
    bring({"001.krn": SONG}, replace=True, dry_run=True, collection="Third")
    assert MelodyCollection.objects.count() == 2
    bring({"001.krn": SONG}, replace=True, collection="Third")
    assert members()["001"] == "Third"
    undo_last()
    assert (members()["001"], MelodyCollection.objects.count()) == ("Meertens", 2)
    undo_last()
    assert members()["001"] == "Third"


def test_tunes_of_a_book_and_a_table_keep_their_prefixed_ids():
    one, two = "X:1\nT:One\nK:C\nCDEF|]\n\n", "X:2\nT:Two\nK:C\nGECG|]\n\n"
    bring({"book.abc": one + two, "notes.csv": "melody,midi,norm\nn,60,N\n"}, prefix="b_")
    assert (set(members()), norms()) == ({"b_book-1", "b_book-2", "b_n"}, {"N": (None, ["b_n"])})
    assert bring({"book.abc": two + one}, prefix="b_") == [
        ("unchanged", "b_book-2"),
        ("unchanged", "b_book-1"),
    ]


def test_edits_are_in_the_history_and_a_stale_form_overrules_nothing(essen):
    seen = {"credit": ABOUT["credit"], "rights": ABOUT["rights"]}
    entry = describe_collection(essen, seen | {"rights": "CC0"}, seen, by=None).entry
    assert changes_table(shown_steps(HistoryEntry.objects.get(pk=entry))).rows == [
        ("Essen", "rights of the collection", "CC BY-NC 4.0", "CC0")
    ]
    with pytest.raises(Refused, match="changed the rights of “Essen” in the meantime, to “CC0”"):
        describe_collection(essen, seen | {"rights": "Mine"}, seen, by=None)
    describe_collection(essen, seen | {"credit": "New"}, seen, by=None)
    with pytest.raises(Refused, match="already a collection named “Meertens”"):
        describe_collection(essen, {"name": "meertens"}, by=None)
    delete_collection(essen, by=None)
    assert members()["e-001"] is None
    undo_last()
    undo(HistoryEntry.objects.get(pk=entry), by=None)
    restored = record("e-001").collection
    assert (restored.pk, restored.credit, restored.rights) == (essen.pk, "New", ABOUT["rights"])


def test_undoing_an_import_keeps_a_collection_that_was_described_since(essen):
    effects = undo(HistoryEntry.objects.filter(is_import=True).earliest("pk"), by=None)
    assert "The collection “Essen” stays, since it has been described since." in effects.also
    assert members() == {"001": "Meertens"}


def test_credits_go_with_every_download_of_their_melodies_only(essen, client, curator_api):
    client.force_login(User.objects.get())

    def get(address):
        return client.get(address).getvalue()

    def unzipped(address):
        archive = ZipFile(BytesIO(get(address)))
        return {name: archive.read(name) for name in archive.namelist()}

    for format in WRITERS:
        assert b"CC BY-NC 4.0" in get(f"/melodies/e-001/file/?format={format}"), format
    assert bring({"e-001.krn": get("/melodies/e-001/file/?format=kern").decode()}) == [("unchanged", "e-001")]
    assert get("/melodies/e-001/file/") == kern().encode()
    original = unzipped("/melodies/e-001/file/?format=original-with-credits")
    credits = original["CREDITS.txt"]
    assert original["e-001.krn"] == kern().encode()
    assert all(text in credits.decode() for text in ABOUT.values())
    assert b"Ask first" not in credits
    assert unzipped(f"/norms/{record('e-001').norm_id}/file/")["CREDITS.txt"] == credits

    table = "/melodies/?collection=Essen&download=melodies"
    assert b"CC BY" not in get(f"{table}.csv")
    assert unzipped(f"{table}.zip") == {"melodies.csv": get(f"{table}.csv"), "CREDITS.txt": credits}
    assert load_workbook(BytesIO(get(f"{table}.xlsx")))["Notes"]["A2"].value == credits.decode().strip()
    assert b"CC BY-NC 4.0" in get(f"{table}.tex")
    assert b"CSV with credits" in get("/melodies/")
    assert curator_api.ok("melodies/e-001/notes/")["notes"] == [credits.decode().strip()]
    assert curator_api.get("/api/melodies/?format=csv")["Link"] == '</api/collections/>; rel="license"'


def test_a_publication_carries_them_to_another_site(essen, curator, three_raters, client, run_jobs):
    round_ = make_round([record("e-001").norm], three_raters)
    rate_round(round_)
    address = reverse("measures-comparison", args=[round_.comparisons.get().pk])
    client.get(address)
    run_jobs()
    assert b"4.0.</text>" in client.get(f"{address}?download=notation.svg").getvalue()
    round_.refresh_from_db()
    write_publication(file := BytesIO(), [round_])
    archive = ZipFile(file)
    assert b"CC BY-NC" in archive.read("README.txt")
    assert b"Meertens" not in archive.read("collections.csv")

    elsewhere = BytesIO()  # the same archive, with ids and a collection that this site lacks
    with ZipFile(elsewhere, "w") as other:
        for name in archive.namelist():
            content = archive.read(name).replace(b"e-00", b"f-00").replace(b"Essen", b"Far")
            other.writestr(name.replace("e-00", "f-00"), content.replace(b"Round 1", b"Round 2"))
    kinds["ratings"].importer(list(zip_sources("p.zip", elsewhere)), Run())
    far = record("f-001").collection
    assert (far.name, far.source, far.credit, far.rights) == ("Far", *ABOUT.values())


def test_the_api_and_the_pages(curator_api, researcher_api, run_jobs, client):
    files = [SimpleUploadedFile("001.krn", kern().encode())]
    curator_api.post(
        "/api/uploads/", {"files": files, "collection": "Essen", "prefix": "e"}, format="multipart"
    )
    run_jobs()
    (essen,) = researcher_api.ok("collections/")["results"]
    assert (essen["prefix"], essen["size"]) == ("e-", 1)
    assert curator_api.ok(f"collections/{essen['id']}/", "patch", **ABOUT).items() >= ABOUT.items()
    put_in_collection(["e-001"], None, by=None)
    client.force_login(User.objects.get(username="Curator 1"))
    client.post(f"/collections/{essen['id']}/", {"action": "add-loose"})
    for page in "/collections/", "/melodies/e-001/":
        assert "Collected by &lt;Ü&gt; &amp; Co" in client.get(page).text
    assert "No melody has the id x" in curator_api.error(
        409, f"collections/{essen['id']}/melodies/", "post", melodies=["x"]
    )


def test_melodies_that_are_here_join_the_collection_of_an_import():
    bring({"001.krn": kern()})
    assert bring({"001.krn": kern()}, collection="Essen") == [("unchanged", "001"), ("collected", "001")]
    assert members() == {"001": "Essen"}


def test_a_catalogue_names_melodies_without_the_prefix(essen):
    bring({"catalogue.csv": "melody,Place,Singer\n001,Odessa,A\n002,Kyiv,B\n"}, collection="Essen")
    places = FieldValue.objects.filter(field__name="Place").values_list("record", "text")
    assert dict(places) == {"e-001": "Odessa", "e-002": "Kyiv"}
