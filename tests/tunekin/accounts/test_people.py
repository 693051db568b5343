import pytest
from django.test import Client

from corpus.errors import Refused
from corpus.roles import CURATOR, RATER
from tests.factories import make_person
from tunekin.accounts.domain.people import active_curators, add_person, change_person, set_active


def test_the_last_curator_stays(curator):
    with pytest.raises(Refused, match="needs a curator"):
        set_active(curator, False, by=curator)
    with pytest.raises(Refused, match="needs a curator"):
        change_person(curator, curator.username, [RATER], "", by=curator)
    second = add_person("Curator 2", [CURATOR], by=curator)
    set_active(curator, False, by=curator)
    assert list(active_curators()) == [second]


@pytest.mark.parametrize(
    ("name", "email"), [("rater  1", ""), ("New", "RATER1@example.org"), ("rater1@example.org", "")]
)
def test_names_and_addresses_identify_one_person(curator, rater, name, email):
    with pytest.raises(Refused, match="already in use"):
        add_person(name, [RATER], email, by=curator)


def test_a_curator_cannot_redirect_the_mail_of_someone_who_has_signed_in(client, curator, rater):
    client.force_login(rater)
    with pytest.raises(Refused, match="Only Rater 1"):
        change_person(rater, rater.username, [RATER], "curator@example.org", by=curator)
    client.post("/account/", {"email": "home@example.org"})
    rater.refresh_from_db()
    assert rater.email == "home@example.org"


def test_deactivating_signs_out(client, curator, rater):
    theirs = Client()
    theirs.force_login(rater)
    client.force_login(curator)
    assert "Rater 1 is deactivated" in client.post(f"/people/{rater.pk}/active/", follow=True).text
    assert theirs.get("/account/").url.startswith("/sign-in/")


def test_the_list_is_searched_in_a_fixed_number_of_queries(client, curator, django_assert_max_num_queries):
    for n in range(12):
        make_person(f"Expert {n}", RATER)
    client.force_login(curator)
    with django_assert_max_num_queries(7):
        page = client.get("/people/?q=expert 1").text
    assert ("Expert 11" in page, "Expert 2" in page) == (True, False)
