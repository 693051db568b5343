from io import BytesIO

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from corpus.importing.melodies import import_melodies
from corpus.melodies.pages import listing
from corpus.models import MelodyRecord, Norm
from corpus.notation.reading import read_file
from corpus.notation.sources import zip_sources
from corpus.notation.writing import WRITERS
from corpus.tabular.labels import read_labels
from groundwork.roles import RATER, RESEARCHER
from tests.corpus.collection import SONG, bring, listed, record
from tests.factories import kern, make_person


def test_the_list_searches_and_selects(client, norm):
    assert listed(client, "q=Lieveke") == ["song"]
    assert listed(client, "show=unclassified") == ["duet", "plain"]
    assert listed(client, "show=proposed") == ["plain"]
    assert listed(client, "show=duplicates") == ["a", "twin"]
    assert listed(client, f"norm={norm.pk}&page=99") == ["a", "song"]
    client.post("/melodies/twin/change/", {"action": "archive"})
    assert (listed(client, "show=archived"), listed(client, "show=duplicates")) == (["twin"], [])


def test_a_long_list_of_hits_is_cut_but_its_download_is_not(client, norm, monkeypatch):
    monkeypatch.setattr(listing, "MOST_FOUND", 2)
    assert listed(client, "q=n") == ["plain", "song"]
    assert "more than 2" in client.get("/melodies/?q=n").text
    assert "twin" in client.get("/melodies/?q=n&download=melodies.csv").text


def test_the_lists_download_is_a_labels_file(client, norm):
    labels = read_labels(client.get("/melodies/?download=melodies.xlsx").content)
    assert (labels["song"][:2], labels["a"][:2], labels["duet"][:2]) == (
        ("X", True),
        ("X", False),
        ("", False),
    )
    assert client.get("/norms/?download=norms.csv").text.split()[1:] == ["X,2,song,,", "Y,1,,,"]


def test_a_melodys_page_shows_its_music_and_what_is_known(client, norm):
    page = client.get("/melodies/song/").text
    assert page.count("data-note=") == 7
    assert "Fryslân" in page
    assert 'href="/melodies/twin/"' in client.get("/melodies/a/").text
    assert client.get("/melodies/song/file/").content == SONG.encode()


@pytest.mark.parametrize("name", WRITERS)
def test_downloads_hold_the_same_notes(client, norm, name):
    file = client.get(f"/melodies/song/file/?format={name}").content
    (reading,) = read_file(f"song{WRITERS[name].extension}", file)
    assert reading.melody.notes.midi == record("song").current.melody.notes.midi
    archive = BytesIO(client.get(f"/norms/{norm.pk}/file/?format={name}").content)
    assert [o.melody for o in import_melodies(zip_sources("X.zip", archive)) if o.melody] == ["a", "song"]


def test_a_search_and_a_tab_keep_each_other(client, norm):
    page = client.get("/norms/?show=unreferenced&q=y").text
    assert '<input type="hidden" name="show" value="unreferenced">' in page
    assert 'href="/norms/?q=y"' in page


def test_a_curator_confirms_lines_and_chooses_a_voice(client, norm):
    client.post("/melodies/plain/change/", {"action": "confirm", "version": 1})
    assert not record("plain").current.lines_proposed
    other = 1 - record("duet").current.melody.voice
    client.post("/melodies/duet/change/", {"action": "voice", "voice": other, "version": 1})
    assert record("duet").current.melody.notes.midi == (48, 55, 48)
    assert "This is version 1" in client.get("/melodies/duet/?version=1").text


def test_odd_ids_and_titles_stay_text(client, curator):
    melody_id = "é <b>?#%&'"
    bring({f"{melody_id}.krn": kern(title="<script>x</script>")}, f"{melody_id},<i>,yes")
    pages = [reverse(name, args=[melody_id]) for name in ("melody", "melody-lines")]
    for address in *pages, "/melodies/", "/norms/", f"/norms/{Norm.objects.get().pk}/":
        page = client.get(address).text
        assert "&lt;script&gt;x" in page
        assert not any(tag in page for tag in ("<script>x", "<b>", "<i>"))


@pytest.mark.parametrize(
    "address",
    [
        "/melodies/%00/",
        "/melodies/a/?version=x",
        f"/melodies/a/?version={10**30}",
        "/melodies/a/file/?format=x",
    ],
)
def test_what_does_not_exist_is_not_found(client, norm, address):
    assert client.get(address).status_code == 404


def test_researchers_read_and_raters_see_nothing(client, norm):
    pages = ["/melodies/", "/melodies/song/", "/norms/", f"/norms/{norm.pk}/", "/melodies/song/file/"]
    forms = ["/norms/move/", "/norms/new/", f"/norms/{norm.pk}/change/", "/import/", "/import/files/"]
    forms += [f"/melodies/song/{end}/" for end in ("change", "lines", "lines/preview")]
    client.force_login(make_person("Researcher 1", RESEARCHER))
    for page in map(client.get, pages):
        assert "Boerinnetje" in page.content.decode()
        assert b'name="action"' not in page.content
    assert {client.post(address).status_code for address in forms} == {403}
    client.force_login(make_person("Rater 1", RATER))
    assert {client.get(address).status_code for address in pages + forms} == {403}


def test_queries_do_not_grow_with_the_collection(client, norm):
    def counts():
        for address in "/melodies/", "/melodies/a/", "/norms/", f"/norms/{norm.pk}/":
            client.get(address)
            with CaptureQueriesContext(connection) as queries:
                client.get(address)
            yield len(queries)

    few = list(counts())
    bring({f"{n}.krn": kern() for n in range(12)}, "\n".join(f"{n},{n % 2 * n or 'X'}," for n in range(12)))
    assert (list(counts()), MelodyRecord.objects.count()) == (few, 17)


def test_an_empty_site_says_what_to_do(client, curator):
    assert "Import some" in client.get("/melodies/").text
    assert "import a labels file" in client.get("/norms/").text
