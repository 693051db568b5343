from io import BytesIO
from urllib.parse import urldefrag, urljoin
from zipfile import ZipFile

import pytest
from django.conf import settings
from lxml import html

from groundwork.roles import RATER
from tests.factories import make_person
from tunekin.manual.contents import EXAMPLES, FOLDER, INDEX, contents
from tunekin.manual.rendering import article


@pytest.fixture
def reader(db, client):
    client.force_login(make_person("Rater 1", RATER))
    return client


def read(client, address, **query):
    response = client.get(address, query)
    assert response.status_code == 200, address
    return html.fromstring(response.content)


def test_the_index_lists_every_page():
    beside = {settings.BASE_DIR / "CHANGELOG.md", settings.BASE_DIR / "LICENSE"}
    assert {entry.file for entry in contents().values()} == {*FOLDER.rglob("*.md"), *beside} - {INDEX}


def test_every_link_and_picture_leads_somewhere_on_the_site(reader):
    addresses = ["/manual/", *(entry.address for entry in contents().values())]
    pages = {address: read(reader, address) for address in addresses}
    anchors = {address: {"", *page.xpath("//article//@id")} for address, page in pages.items()}
    links = {
        urldefrag(urljoin(address, target))
        for address, page in pages.items()
        for target in page.xpath("//main//@href | //main//@src")
        if not target.startswith("https://")
    }
    assert ("/manual/changelog/", "") in links
    pictures = {address for address, _ in links if address.startswith("/manual/images/")}
    assert pictures
    for address in pictures:
        response = reader.get(address)
        assert response["Content-Type"].startswith("image/"), address
        assert response.getvalue() == (FOLDER / address.removeprefix("/manual/")).read_bytes()
    elsewhere = {link.url for link in links if link.fragment not in anchors.get(link.url, ())}
    assert elsewhere == {*pictures, "/manual/tutorial.zip"}


def test_the_tutorials_files_are_the_demos_tunes_and_their_labels(reader):
    archive = ZipFile(BytesIO(reader.get("/manual/tutorial.zip").getvalue()))
    files = [EXAMPLES / "labels.csv", *EXAMPLES.glob("tunes/*")]
    expected = {file.relative_to(EXAMPLES).as_posix(): file.read_bytes() for file in files}
    assert {name: archive.read(name) for name in archive.namelist()} == expected


def test_markdown_gives_no_markup_of_its_own_and_no_inline_style(tmp_path):
    file = tmp_path / "page.md"
    file.write_text("# `a` & b\n\n<script>x</script>\n\n## Twice\n\n## Twice\n\n| n |\n|--:|\n| 1 |\n")
    made = article(file, "")
    assert made.headings == [(1, "a & b", "a--b"), (2, "Twice", "twice"), (2, "Twice", "twice-1")]
    page = html.fromstring(made.html)
    assert page.xpath("//script | //@style") == []
    assert page.xpath("//p/text()") == ["<script>x</script>"]
    assert page.xpath("//div[@class='scroll']//td[@class='number']/text()") == ["1"]


@pytest.mark.parametrize("name", ["guide/none/", "../README/", "readme/", "images/..", "images/none.png"])
def test_nothing_else_is_served(reader, name):
    response = reader.get(f"/manual/{name}", follow=True)
    assert response.status_code == 404
    assert "The manual has no such" in response.text


def test_it_is_for_people_who_are_signed_in(db, client):
    for address in "/manual/", "/manual/guide/rating/", "/manual/images/rating.png":
        assert client.get(address).url == f"/sign-in/?next={address}"


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("How do I close a round?", "/manual/guide/rounds/#close-the-round"),
        ("MARKING motif", "/manual/guide/rating/#mark-motifs"),
        ("backup", "/manual/operators/running/#backups"),
        ("hereby granted", "/manual/license/#"),
    ],
)
def test_a_search_leads_to_the_best_section_first(reader, query, best):
    assert read(reader, "/manual/", q=query).xpath("//h2/a/@href")[0] == best


def test_a_hit_shows_its_words_in_their_sentence(reader):
    hit = read(reader, "/manual/", q="piano").find_class("hit")[0]
    assert hit.xpath("p/mark/text()") == ["piano"]
    assert hit[-1].text_content().startswith("Type their names, such as D4 G4 F#4 G4, write ABC")


@pytest.mark.parametrize("query", ["round zzzz", "<b>zzzz</b>", "(*", pytest.param("z" * 9000, id="long")])
def test_a_search_that_finds_nothing_says_so(reader, query):
    page = read(reader, "/manual/", q=query)
    assert page.xpath("//article/h1/text()") == [f"“{query[:200]}” in the manual"]
    assert "Try fewer" in page.find_class("empty")[0].text
