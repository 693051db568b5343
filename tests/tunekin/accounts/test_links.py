import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.test import Client
from playwright.sync_api import expect

from corpus.errors import Refused
from corpus.roles import ROLES, roles_of
from tunekin.accounts.domain.links import Purpose, find_link, issue_first_curator_link, issue_link, use_link
from tunekin.accounts.domain.people import set_active
from tunekin.models import SignInLink

NEW = dict.fromkeys(["new_password1", "new_password2"], "quite different words")


def test_a_curator_invites_a_rater(new_page, sign_in, curator):
    page = new_page()
    sign_in(page, curator)
    page.goto("/people/")
    page.get_by_role("link", name="Add a person").click()
    page.get_by_label("Name").fill("Rater <b>2</b>")
    page.keyboard.press("Enter")
    invited = new_page()
    invited.goto(page.locator("#secret").inner_text())
    expect(invited.get_by_text("You sign in as Rater <b>2</b>. Curator 1 issued this link.")).to_be_visible()
    for field, password in NEW.items():
        invited.fill(f"[name={field}]", password)
    invited.keyboard.press("Enter")
    invited.wait_for_url("**/rate/")


def test_the_first_curator_gets_all_roles_and_then_no_such_link_works(client, db):
    first, second = issue_first_curator_link(), issue_first_curator_link()
    assert client.post(first, {"name": "Curator 1", **NEW}).url == "/"
    assert roles_of(User.objects.get()) == set(ROLES)
    assert Client().post(second, {"name": "Latecomer", **NEW}).status_code == 410
    assert issue_first_curator_link() is None


@pytest.mark.parametrize("purpose", [Purpose.PASSWORD, Purpose.SIGN_IN])
def test_a_link_survives_a_preview_and_works_once(client, rater, curator, purpose):
    link = issue_link(rater, purpose, by=curator)
    assert link.split("/")[-2] not in str(list(SignInLink.objects.values()))
    assert Client().get(link).status_code == 200
    client.post(link, NEW)
    assert client.session["_auth_user_id"] == str(rater.pk)
    assert Client().post(link, NEW).status_code == 410


def test_of_two_who_opened_a_link_only_one_gets_in(rater, curator):
    secret = issue_link(rater, Purpose.SIGN_IN, by=curator).split("/")[-2]
    first, second = find_link(secret), find_link(secret)
    assert use_link(first) == rater
    with pytest.raises(Refused):
        use_link(second)


def test_a_weak_password_does_not_spend_the_link(client, rater, curator):
    link = issue_link(rater, Purpose.PASSWORD, by=curator)
    assert "too common" in client.post(link, dict.fromkeys(NEW, "password123")).text
    assert client.post(link, NEW).url == "/"


def test_links_end_by_age_replacement_and_deactivation(client, rater, curator):
    expired = issue_link(rater, Purpose.SIGN_IN, by=None, lifetime=timedelta(0))
    assert client.post(expired).status_code == 410
    replaced, newest = (issue_link(rater, Purpose.SIGN_IN, by=curator) for _ in range(2))
    assert [client.get(link).status_code for link in (replaced, newest)] == [410, 200]
    set_active(rater, False, by=curator)
    set_active(rater, True, by=curator)
    assert client.post(newest).status_code == 410


def test_only_a_curator_issues_links(rater, curator):
    with pytest.raises(PermissionDenied):
        issue_link(curator, Purpose.SIGN_IN, by=rater)


def test_a_curator_who_enters_an_account_is_named_to_its_owner(client, rater, curator):
    credentials = {"username": "Rater 1", "password": "quite different words", "next": "/account/"}
    client.post(issue_link(rater, Purpose.PASSWORD, by=curator), NEW)
    assert "opened your account" not in Client().post("/sign-in/", credentials, follow=True).text
    Client().post(issue_link(rater, Purpose.SIGN_IN, by=curator))
    assert (
        "issued by Curator 1 opened your account" in Client().post("/sign-in/", credentials, follow=True).text
    )
    client.force_login(curator)
    assert client.get(f"/people/{rater.pk}/?download=links.csv").text.count("Curator 1") == 2


def test_an_invitation_goes_by_mail_and_the_curator_never_sees_the_link(client, curator, mail):
    client.force_login(curator)
    fields = {"name": "Rater 2", "email": "rater2@example.org", "roles": ["Rater"]}
    assert "/link/" not in client.post("/people/new/", fields, follow=True).text
    [invitation] = mail
    assert invitation.to == ["rater2@example.org"]
    assert Client().post(re.search(r"https://tunes.example.org(\S+)", invitation.body)[1], NEW).url == "/"


def test_when_mail_fails_the_curator_gets_the_link(client, curator, mail, settings):
    settings.EMAIL_BACKEND = f"{__name__}.BrokenMail"
    client.force_login(curator)
    page = client.post("/people/new/", {"name": "Rater 2", "email": "r@example.org", "roles": ["Rater"]}).text
    assert "could not be sent" in page
    assert "/sign-in/link/" in page
    assert SignInLink.objects.get().mailed_to == ""


class BrokenMail:
    def __init__(self, **_):
        raise ConnectionRefusedError


def test_resets_tell_nobody_who_has_an_account_and_cannot_flood_a_mailbox(client, rater, mail, run_jobs):
    for name in "rater 1", "nobody", rater.email:
        assert "on its way" in client.post("/sign-in/forgotten/", {"name": name}, follow=True).text
        run_jobs()
    assert [message.to for message in mail] == [[rater.email]]
    assert SignInLink.objects.get().issuer == "A request on the sign-in page"
