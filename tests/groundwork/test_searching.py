import pytest

from groundwork.roles import RATER
from tests.factories import make_norm, make_person, make_round


@pytest.mark.parametrize(
    ("query", "found"),
    [("frere", 2), ("jacques FRÈRE", 2), ('"frere jacques"', 2), ('"jacques frere"', 0), ("frere moon", 0)],
)
def test_curators_and_raters_find_the_same_comparisons(client, curator, query, found):
    round_ = make_round([make_norm("Frère Jacques")], [rater := make_person("Rater 1", RATER)])
    client.force_login(rater)
    assert len(client.get(f"/rate/round/{round_.pk}/", {"q": query}).context["rows"]) == found
    client.force_login(curator)
    page = client.get(f"/rounds/{round_.pk}/", {"q": query})
    assert len(page.context["page"]) == found
    assert f"/rounds/{round_.pk}/preview/" in page.text
