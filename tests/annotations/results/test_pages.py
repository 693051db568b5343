import csv
import io

import pytest
from django.urls import reverse
from lxml import html

from annotations.models import Round
from annotations.results.pages.filters import TABS
from annotations.rounds.stages import close_round
from annotations.scheme import ALL_SIX
from corpus.melodies.incipits import incipit_html
from corpus.models import MelodyRecord, MelodyVersion
from groundwork.roles import CURATOR, RATER, RESEARCHER
from tests.factories import kern, make_melody, make_norm, make_person, make_round, rate_round

# These take no filters, and have tests of their own.
OF_RATINGS = [name for name in TABS if name not in ("motifs", "closed-rounds", "publication")]


@pytest.fixture
def raters(db):
    return [make_person(f"<Rater {number}>", RATER) for number in (1, 2, 3)]


@pytest.fixture
def closed(raters, client):
    """All values are 2, but for the third rater's 0 on motifs. Of each norm's 16 items, 2 are thus PA2."""
    client.force_login(make_person("Researcher", RESEARCHER))
    round_ = make_round([make_norm("Star & <b>"), make_norm("Average")], raters)
    return rate_round(
        round_, lambda work, dimension, _: 0 if (work.rater, dimension) == (raters[2], "motifs") else 2
    )


def page(client, address, **query):
    response = client.get(address, query)
    assert response.status_code == 200
    return html.fromstring(response.content)


def download(client, name, table, **query):
    response = client.get(reverse(name), {"download": f"{table}.csv", **query})
    return list(csv.DictReader(io.StringIO(response.content.decode())))


def test_the_reports_three_tables_download(client, closed):
    assert [(r["items"], r["A"], r["PA2"]) for r in download(client, "results", "agreement")] == [
        *[("16", "87.5", "12.5")] * 2,
        ("32", "87.5", "12.5"),
    ]
    motifs = download(client, "results-distribution", "distribution", dimension="motifs", q="star")
    assert [(r["norm"], r["ratings"], r["0"][:5]) for r in motifs] == [("Star & <b>", "6", "33.33")]
    assert {r["0"][:5] for r in download(client, "results-melodies", "melodies")} == {"8.333"}


def test_the_rater_filter(client, closed):
    row = download(client, "results", "agreement", rater=["<Rater 1>", "<Rater 2>"], round=closed.pk)[0]
    assert (row["A"], row["equal"]) == ("", "100.0")
    assert "only two raters" in page(client, "/results/", rater=["<Rater 1>", "<Rater 2>"]).text_content()


@pytest.mark.parametrize("name", OF_RATINGS)
def test_each_page_escapes_names_and_its_downloads_work(client, closed, name):
    shown = page(client, reverse(name))
    assert not shown.xpath("//main//b | //rater")
    addresses = shown.xpath("//a[contains(@href, 'download=')]/@href")
    assert len(addresses) >= 3
    for address in addresses:
        assert client.get(reverse(name) + address)["Content-Disposition"].startswith("attachment")


def test_a_cell_leads_to_its_items_and_an_item_to_its_comparison(client, closed):
    rows = page(client, "/results/").xpath("//div[@id='table-agreement']//tbody/tr")
    listed = [
        [page(client, link).xpath("//tbody/tr") for link in row.xpath("td[@class='number']/a/@href")]
        for row in (rows[0], rows[-1])
    ]
    assert [list(map(len, row)) for row in listed] == [[16, 14, 0, 2, 0, 8, 0], [32, 28, 0, 4, 0, 16, 0]]
    item = listed[0][3][0]
    assert item.xpath(".//@data-value") == ["2", "2", "0"]
    assert "Average-1" in page(client, item.xpath(".//a/@href")[0]).text_content()


def test_the_rater_who_rates_lower_leads_to_those_items(client, closed):
    _, link = page(client, "/results/raters/").xpath(
        "//div[@id='table-raters-pooled']//tr[td='<Rater 3>']//a/@href"
    )
    assert page(client, link).xpath("//tbody/tr/td[4]/text()") == ["motifs"] * 4


def test_another_scheme_leads_with_the_dimensions_and_rounds_stand_side_by_side(client, closed, raters):
    assert page(client, "/results/").xpath("//caption/text()")[0] == "Agreement per norm"
    rate_round(make_round(closed.norms.all(), raters, ALL_SIX, "Round 2"))
    assert page(client, "/results/").xpath("//caption/text()")[0] == "Agreement per dimension"
    assert page(client, "/results/", round=closed.pk).xpath("//caption/text()")[0] == "Agreement per norm"
    rounds = download(client, "results-rounds", "rounds-pooled")
    assert [(row["round"], row["A"]) for row in rounds] == [("Round 1", "87.5"), ("Round 2", "100.0")]


def test_an_open_round_shows_on_no_page_until_it_closes(client, closed, raters):
    hidden = rate_round(make_round([make_norm("Hidden")], raters, name="Round 2"), close=False)
    for name in TABS:
        assert b"Hidden" not in client.get(reverse(name), {"kind": "all"}).content
    for name in OF_RATINGS:
        assert client.get(reverse(name), {"round": hidden.pk}).status_code == 404
    assert {row["round"] for row in download(client, "results-exchange", "ratings")} == {"Round 1"}
    Round.objects.filter(pk=hidden.pk).update(status=Round.Status.CLOSED)
    assert b"Hidden" in client.get("/results/").content


def test_raters_see_no_results(client, closed, raters):
    client.force_login(raters[0])
    assert {client.get(reverse(name), {"download": "ratings.csv"}).status_code for name in TABS} == {403}


@pytest.mark.parametrize("name", OF_RATINGS)
def test_an_empty_site_says_what_to_do(client, db, name):
    client.force_login(make_person("Curator", CURATOR))
    assert "Close a round" in page(client, reverse(name)).text_content()


def test_a_filter_that_matches_nothing_says_so(client, closed):
    assert "No ratings match" in page(client, "/results/", q="zzz").text_content()
    assert "no such items" in page(client, "/results/items/", rater="Nobody", page="9").text_content()


def test_a_page_seen_before_does_not_fetch_the_ratings_again(client, closed, django_assert_max_num_queries):
    client.get("/results/")
    with django_assert_max_num_queries(6):
        client.get("/results/")


def test_the_average_comes_first_in_a_long_list(client, closed, monkeypatch):
    monkeypatch.setattr("annotations.results.blocks.SHORT_LIST", 1)
    assert page(client, "/results/").xpath("//div[@id='table-agreement']//td[2]//text()") == [
        "32",
        "16",
        "16",
    ]


def items_counted(client, **query):
    return int(download(client, "results", "agreement", **query)[-1]["items"])


def test_pages_open_on_the_latest_round_and_say_when_they_pool(client, closed, raters):
    second = rate_round(make_round(closed.norms.all()[:1], raters, name="Round 2"))
    shown, both = page(client, "/results/"), [closed.pk, second.pk]
    assert shown.xpath("//input[@name='round'][@checked]/@value") == [str(second.pk)]
    assert "pool" not in " ".join(shown.xpath("//section//text() | //*[@class='notice']//text()"))
    assert (items_counted(client), items_counted(client, round=both)) == (16, 48)
    assert (
        "These rounds are pooled: Round 1; Round 2." in page(client, "/results/", round=both).text_content()
    )
    latex = client.get("/results/", {"round": both, "download": "agreement.tex"}).text
    assert "pool the rounds “Round 1” and “Round 2”" in latex


def test_a_round_that_is_set_aside_leaves_the_results_at_once_unless_it_is_asked_for(client, closed, raters):
    second = rate_round(make_round(closed.norms.all()[:1], raters, name="Round 2"))

    def seen():
        tables = download(client, "results-rounds", "rounds"), download(client, "results-exchange", "ratings")
        return items_counted(client), {row["round"] for rows in tables for row in rows}

    assert seen() == (16, {"Round 1", "Round 2"})
    Round.objects.filter(pk=second.pk).update(set_aside=True)
    assert seen() == (32, {"Round 1"})
    assert items_counted(client, round=second.pk) == 16
    assert "Round 2 is set aside" in page(client, "/results/", round=second.pk).text_content()
    Round.objects.update(set_aside=True)
    assert "Every closed round is set aside" in page(client, "/results/").text_content()
    Round.objects.update(set_aside=False)
    assert seen() == (16, {"Round 1", "Round 2"})


def test_one_rater_who_is_ticked_is_set_against_the_others(client, closed):
    (row,) = download(client, "results-raters", "raters-pooled", rater="<Rater 3>")
    assert (row["rater"], row["items"], row["difference"]) == ("<Rater 3>", "32", "-0.25")
    links = page(client, "/results/raters/", rater="<Rater 3>").xpath(
        "//*[@id='table-raters-pooled']//td/a/@href"
    )
    shared, lower = (page(client, link).xpath("//tbody/tr") for link in links)
    assert (len(shared), [row.xpath(".//@data-value") for row in lower]) == (32, [["2", "2", "0"]] * 4)


def test_the_table_of_melodies_shows_each_variant_as_it_was_rated(client, closed):
    variant = closed.comparisons.first().variant
    other = make_melody("other", kern("CD")).current
    corrected = MelodyVersion.objects.create(
        **{name: getattr(other, name) for name in ("source", "music", "digest", "note_count", "line_count")},
        record=variant.record,
        number=2,
    )
    MelodyRecord.objects.filter(pk=variant.record_id).update(current=corrected)
    shown = page(client, "/results/melodies/")
    sounds = shown.xpath(f"//td[a='{variant.record_id}']/following-sibling::td[1]/span/@data-sound")
    rated, now = (html.fromstring(incipit_html(one.melody)).get("data-sound") for one in (variant, corrected))
    assert sounds == [rated] != [now]


def test_a_long_table_is_paged_with_its_chart_and_the_downloads_have_every_row(client, closed, monkeypatch):
    monkeypatch.setattr("annotations.results.pages.tables.ROWS_SHOWN", 3)
    first = page(client, "/results/melodies/")
    (following,) = first.xpath("//a[.='Next']/@href")
    second = page(client, "/results/melodies/" + following)
    for shown, count in ((first, 3), (second, 1)):
        assert (
            len(shown.xpath("//tbody/tr")) == len(shown.xpath("//rect/title[contains(., ', 2:')]")) == count
        )
    chart = client.get("/results/melodies/", {"download": "melodies-chart.svg"}).text
    assert chart.count(", 2:") == len(download(client, "results-melodies", "melodies")) == 4


def test_table_1_in_latex_is_the_table_on_the_page(client, closed):
    latex = client.get("/results/", {"download": "agreement.tex"}).text
    assert r"Norm & Items & A & PA1 & PA2 & D & Same pairing & Left out \\" in latex
    assert "contour (lines) &" in client.get("/results/", {"download": "dimensions.tex"}).text


def test_a_round_that_closed_with_nothing_submitted_says_so(client, closed, raters):
    empty = make_round([make_norm("Moon")], raters, name="Abandoned")
    close_round(empty, by=make_person("Curator", CURATOR))
    assert "No rating was submitted" in page(client, "/results/", round=empty.pk).text_content()
