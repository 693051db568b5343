import re

from django.test import Client

from tunekin.accounts.domain.people import set_active
from tunekin.accounts.domain.tokens import create_token, revoke_token
from tunekin.models import ApiToken


def status_with(token, url="/api/assignments/"):
    return Client().get(url, HTTP_AUTHORIZATION=f"Bearer {token}").status_code


def test_a_token_is_shown_once_and_works_until_revoked(client, rater):
    client.force_login(rater)
    token = re.search(r"tunekin_[\w-]+", client.post("/account/tokens/", {"name": "R script"}).text)[0]
    assert token not in client.get("/account/tokens/").text + str(list(ApiToken.objects.values()))
    assert status_with(token) == 200
    assert status_with(token, "/account/tokens/") == 302
    client.post(f"/account/tokens/{ApiToken.objects.get().pk}/revoke/")
    assert status_with(token) == 401


def test_a_token_has_only_its_owners_roles(curator):
    assert status_with(create_token("Script", by=curator)) == 403


def test_nobody_else_revokes_a_token_except_by_deactivating(rater, curator):
    token = create_token("Script", by=rater)
    revoke_token(ApiToken.objects.get().pk, by=curator)
    assert status_with(token) == 200
    set_active(rater, False, by=curator)
    set_active(rater, True, by=curator)
    assert status_with(token) == 401
