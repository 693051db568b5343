"""The OpenAPI description, its page, and the manual's examples, against a live server."""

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
from testbed.programs import missing
from tunekin.api import description

MANUAL = Path(__file__).parents[3] / "docs/reference/api.md"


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
        missing("R with httr2 and jsonlite", "r-cran-httr2 r-cran-jsonlite")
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
