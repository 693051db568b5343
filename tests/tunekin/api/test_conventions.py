"""What holds for all of the API: paging, filters, errors and the number of queries."""

import subprocess
import sys

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from groundwork.roles import ROLES, set_roles
from tests.caller import Caller
from tests.factories import make_norm, make_round, rate_round

LISTS = ["melodies/", "norms/", "rounds/", "comparisons/", "assignments/", "ratings/", "features/"]


@pytest.fixture
def caller(rated_round, three_raters):
    set_roles(three_raters[0], ROLES)
    return Caller(three_raters[0])


def test_pages_together_are_the_whole(caller):
    for address in [*LISTS, "tables/melodies/"]:
        whole = caller.ok(address, page_size=1000)
        rows, following = [], f"/api/{address}?page_size={whole['count'] // 3 + 1}"
        while following:
            page = caller.get(following).json()
            rows, following = rows + page["results"], page["next"]
        assert rows == whole["results"] != []


def test_the_number_of_queries_does_not_grow(caller, three_raters):
    def counts():
        for address in LISTS:
            caller.ok(address)
            with CaptureQueriesContext(connection) as queries:
                caller.ok(address)
            yield address, len(queries)

    before = dict(counts())
    rate_round(make_round([make_norm("Sun", ("ab", "Ab", "aD", "CD"))], three_raters, name="Round 2"))
    assert dict(counts()) == before


def test_a_doubtful_filter_is_an_error(caller):
    for address, words in {
        "melodies/?nrom=1": "nrom: Unknown here. This call takes",
        "melodies/?norm=Star": "norm: A valid integer",
        "melodies/?norm=": "norm: A valid integer",
        "melodies/?norm=1&norm=2": "norm: Give this only once",
        "melodies/?norm=999999999": "There is no norm",
        f"melodies/?norm={'9' * 30}": "There is no norm",
        "melodies/?archived=perhaps": "archived: Must be a valid boolean",
        "melodies/?melody=Star-9": "no melody “Star-9”",
        "melodies/?q=%00": "NUL",
        "norms/?page_size=1001": "less than or equal to 1000",
        "norms/?page=0": "page:",
        "rounds/?status=done": "status:",
        "assignments/?rond=1": "rond: Unknown",
        "ratings/?rater=Rater+9": "no rater “Rater 9”",
        "ratings/?rater=": "rater.0: This field may not be blank",
        "ratings/?format=xml": "format:",
        "tables/agreement/?norm_name=star": "no norm “star”",
        "tables/agreement/?dimension=tempo": "has the dimension “tempo”",
        "scores/?reference=Star-0&variant=Star-1&measure=best": "“best” is not one of",
    }.items():
        assert words in caller.error(400, address)


def test_odd_bodies_and_addresses_get_json(caller):
    for body in [
        "{",
        "[]",
        '{"name": "a\\u0000"}',
        '{"name": "\\ud800"}',
        '{"\\ud800": 1}',
        "[" * 100_000,
        f'{{"name": "{"x" * 3_000_000}"}}',
    ]:
        response = caller.post("/api/norms/", body, content_type="application/json")
        assert (response.status_code, bool(response.json()["detail"])) == (400, True), body[:20]
    for address in ["tunes/", "melodies/%00/", f"norms/{'9' * 30}/", "norms/?page=7"]:
        assert caller.error(404, address)


def test_a_session_serves_too_but_writes_only_with_the_csrf_token(curator_api):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(curator_api.person)
    assert (
        browser.get("/api/me/").json() == curator_api.ok("me/") == {"name": "Curator 1", "roles": ["Curator"]}
    )
    assert "CSRF" in browser.post("/api/norms/", {"name": "Star"}, "application/json").json()["detail"]


def test_loading_the_urls_does_not_import_numba():
    code = "import django, sys; django.setup(); import tunekin.urls; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_json_of_another_type_is_refused_at_any_depth(curator_api, two_norms):
    assert curator_api.error(400, "norms/", "post", name=7) == "name: This must be text, in quotes."
    star, moon = two_norms
    assert "without quotes" in curator_api.error(400, f"norms/{star.pk}/merge/", "post", into=str(moon.pk))
    assert curator_api.error(400, "rounds/", "post", presentation={"sound": "no"}) == (
        "presentation.sound: This must be true or false."
    )
    assert curator_api.error(400, "rounds/", "post", modes=[["major", 1]]).startswith("modes.0.1: This must")
