"""The OpenAPI description, its page, and the manual's examples, against a live server."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from drf_spectacular.drainage import GENERATOR_STATS, reset_generator_stats
from drf_spectacular.validation import validate_schema
from playwright.sync_api import expect

from corpus.models import Norm
from groundwork.roles import ROLES, set_roles
from tests.caller import Caller
from tunekin.api import description

MANUAL = Path(__file__).parents[3] / "docs/reference/api.md"
# Left out: that all which fits the description is accepted, since ids must also exist; that all else is
# refused, since "1" is taken for 1; and that a 503 is a fault, since no worker runs the jobs here.
FUZZING = """
seed = 1
[generation]
database = "none"
[checks]
positive_data_acceptance.enabled = false
negative_data_rejection.enabled = false
not_a_server_error.expected-statuses = ["2xx", "4xx", "503"]
"""


def example(language):
    return re.search(f"```{language}\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1]


def test_the_description_is_valid_and_made_without_warnings():
    reset_generator_stats()
    schema = description.__wrapped__()
    assert not GENERATOR_STATS
    validate_schema(schema)
    assert [
        path for path, item in schema["paths"].items() for call in item.values() if not call.get("summary")
    ] == []


@pytest.mark.parametrize(("language", "program"), [("python", sys.executable), ("r", "Rscript")])
def test_the_manuals_example(live_server, researcher_api, rated_round, tmp_path, language, program):
    needs = [program, "-e", "library(httr2); library(jsonlite)"]
    if language == "r" and (
        not shutil.which(program) or subprocess.run(needs, capture_output=True).returncode
    ):
        pytest.skip("R with httr2 and jsonlite is not installed")
    (tmp_path / "example").write_text(example(language), encoding="utf-8")
    site = {"TUNEKIN_SITE": live_server.url, "TUNEKIN_TOKEN": researcher_api.token}
    done = subprocess.run(
        [program, tmp_path / "example"], env=os.environ | site, capture_output=True, text=True
    )
    assert done.stdout.split() == ["Moon", "30", "Moon-0"], done.stderr


def test_the_reference_is_browsed_and_tried_under_the_content_policy(page, sign_in, curator_api, live_server):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    sign_in(page, curator_api.person)
    page.goto("/account/")
    page.get_by_role("link", name="API reference").click()
    page.get_by_placeholder("Filter by tag").fill("norms")  # a list this long is drawn as it scrolls
    page.get_by_text("Make a norm.").click()
    page.get_by_role("button", name="Try it out").click()
    page.locator("textarea").fill('{"name": "Star"}')
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"name": "Star"')
    assert Norm.objects.get().name == "Star"
    assert all(url.startswith((live_server.url, "blob:")) for url in asked)


@pytest.mark.slow
def test_schemathesis_finds_nothing(live_server, rated_round, three_raters, tmp_path):
    set_roles(three_raters[0], ROLES)
    (tmp_path / "schemathesis.toml").write_text(FUZZING)
    (tmp_path / "schema.json").write_text(json.dumps(description()))
    options = ["--phases=fuzzing", "--max-examples=3", "--warnings=off", "--suppress-health-check=all"]
    site = [f"--url={live_server.url}", f"--header=Authorization: Bearer {Caller(three_raters[0]).token}"]
    command = [sys.executable, "-m", "schemathesis.cli", "run", "schema.json", *options, *site]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert int(re.search(r"(\d+) generated", done.stdout)[1]) > 100
