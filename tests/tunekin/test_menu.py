import pytest
from lxml import html

from corpus.models import Upload
from groundwork.roles import CURATOR, RATER, RESEARCHER
from testbed.access import TABLE
from tests.factories import make_norm, make_person, make_round, rate_round
from tunekin.templatetags.menu import trails


def rows(client, address):
    """The links of each row of the menu, with a star on the current one."""
    page = html.fromstring(client.get(address).text)
    return [
        [link.text + "*" * ("aria-current" in link.attrib) for link in row]
        for row in page.xpath("//header/nav | //body/nav")
    ]


@pytest.mark.parametrize(
    ("roles", "expected"),
    [
        ([], []),
        ([RATER], [["Rate"]]),
        ([RESEARCHER], [["Home", "Melodies", "Norms", "Results", "Analysis"]]),
        ([RATER, CURATOR], [["Home", "Rate", "Melodies", "Norms", "Study", "Results", "Analysis"]]),
    ],
)
def test_each_role_sees_its_own_places(client, db, roles, expected):
    client.force_login(make_person("Someone", *roles))
    assert rows(client, "/account/") == expected


def test_the_report_of_an_import_stands_where_its_form_does(client, curator):
    upload = Upload.objects.create(kind="ratings", created_by=curator)
    client.force_login(curator)
    assert rows(client, upload.get_absolute_url()) == rows(client, "/results/exchange/")
    assert "/guide/publishing/" in client.get(upload.get_absolute_url()).text


def test_a_page_is_filed_under_what_it_is_about(client, db):
    norm = make_norm()
    client.force_login(make_person("Someone", CURATOR))
    for address, expected in {
        "/": ["Home*"],
        "/jobs/": [],
        "/history/": ["Melodies*", "History*"],
        f"/history/?norm={norm.pk}": ["Norms*", "All norms*"],
        f"/measures/norms/{norm.pk}/": ["Norms*", "All norms*"],
        "/queue/proposals/rejected/": ["Norms*", "Proposed norms*"],
        "/results/melodies/": ["Results*", "Values*"],
    }.items():
        assert [label for row in rows(client, address) for label in row if "*" in label] == expected


def test_a_second_row_has_only_what_the_person_may_open(client, db):
    client.force_login(make_person("Researcher", RESEARCHER))
    assert rows(client, "/norms/")[1] == ["All norms*", "Map"]
    client.force_login(make_person("Rater", RATER))
    assert rows(client, "/norms/") == [["Rate"]]


def test_filters_are_kept_within_the_results(client, db):
    round_ = rate_round(make_round([make_norm()], [make_person("Rater", RATER)]))
    client.force_login(make_person("Researcher", RESEARCHER))
    page = html.fromstring(client.get("/results/", {"round": round_.pk, "q": "star"}).text)
    address = {link.text: link.get("href") for link in page.xpath("//nav/a")}
    assert address["Values"] == f"/results/distribution/?round={round_.pk}&q=star"
    assert address["Rounds side by side"] == "/results/rounds/?q=star"
    assert address["Results"] == "/results/"


def test_the_menu_names_only_pages_that_exist():
    named = {name.partition("?")[0] for *_, entry in trails() for name in (entry.name, *entry.also)}
    assert named - set(TABLE) == set()
