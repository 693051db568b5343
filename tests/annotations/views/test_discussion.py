import pytest

from annotations.models import Assignment, Consensus, Rating
from corpus.roles import CURATOR, RATER, RESEARCHER
from tests.factories import make_norm, make_person, make_round, rate_round


def constructed(assignment, dimension, line):
    """The second rater is 1 off on the motifs of Star-1, and 2 off on the rhythm of Star-2's line 2."""
    odd = {("Star-1", "motifs", None): 1, ("Star-2", "rhythm", 2): 0}
    item = assignment.comparison.variant.record_id, dimension, line
    return odd.get(item, 2) if assignment.rater.username == "Rater 2" else 2


@pytest.fixture
def raters(db, client):
    raters = [make_person(f"Rater {n}", RATER) for n in (1, 2)]
    client.force_login(raters[0])
    return raters


@pytest.fixture
def round_(raters):
    round_ = make_round([make_norm()], raters)
    Assignment.objects.filter(rater=raters[1]).update(comment="A <dotted> figure")
    return round_


def record(client, round_, value, seen="", dimension="rhythm"):
    comparison = round_.comparisons.get(variant__record="Star-2")
    posted = {f"{dimension}-value": value, f"{dimension}-seen": seen, "dimension": dimension}
    return client.post(
        f"/discussion/{round_.pk}/", {"passage": f"{comparison.pk}-2-2", **posted}, follow=True
    )


def test_the_worst_comes_first_with_values_and_comments(client, round_):
    rate_round(round_, constructed)
    response = client.get(f"/discussion/{round_.pk}/")
    assert [card["rows"] for card in response.context["cards"]] == [
        [("rhythm", ["2", "0"], None)],
        [("motifs", ["2", "1"], None)],
    ]
    assert "A &lt;dotted&gt; figure" in response.text
    assert 'data-note="7"' in response.text


def test_one_comparison_shows_all_its_items(client, round_):
    rate_round(round_, constructed)
    cards = client.get(f"/discussion/comparisons/{round_.comparisons.first().pk}/").context["cards"]
    assert [(card["variant_line"], len(card["rows"])) for card in cards] == [(0, 4), (1, 2), (2, 2)]


def test_a_consensus_stands_beside_the_ratings(client, round_):
    rate_round(round_, constructed)
    before = set(Rating.objects.values_list("pk", "value"))
    assert "by Rater 1" in record(client, round_, "0").text
    assert set(Rating.objects.values_list("pk", "value")) == before
    download = client.get(f"/discussion/{round_.pk}/?download=consensus.csv").getvalue().decode()
    assert download.splitlines()[1] == "Round 1,Star,Star-0,Star-2,rhythm,2,2,0,"
    record(client, round_, "", seen="0")
    assert not Consensus.objects.exists()


def test_a_consensus_that_was_not_seen_is_kept(client, round_):
    rate_round(round_, constructed)
    record(client, round_, "1")
    assert "Someone else has just changed" in record(client, round_, "2").text
    assert "Nobody rated the form" in record(client, round_, "2", dimension="form").text
    assert Consensus.objects.get().value == "1"


def test_it_is_closed_while_the_round_is_open_and_to_other_raters(client, round_):
    rate_round(round_, constructed, close=False)
    client.force_login(make_person("Curator", CURATOR, RESEARCHER, RATER))
    assert client.get(f"/discussion/{round_.pk}/").status_code == 404
    rate_round(round_, lambda *item: None)
    assert "Rater 2" in client.get(f"/discussion/{round_.pk}/").text
    client.force_login(make_person("Outsider", RATER))
    assert client.get(f"/discussion/{round_.pk}/").status_code == 404
    assert record(client, round_, "1").status_code == 404
