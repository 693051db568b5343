"""Installs Tunekin as a user would. It needs the network, so only `.ci/run` has pytest collect this file."""

import os
import re
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from testbed.sites import Site

CHECKOUT = Path(__file__).resolve().parent.parent
pytestmark = pytest.mark.slow


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    uv("build", "--wheel", "--out-dir", folder, CHECKOUT)
    return next(folder.glob("*.whl"))


def test_an_install_from_git_has_the_files_of_the_wheel(wheel, tmp_path):
    uv("pip", "install", "--no-deps", "--target", tmp_path, f"git+{CHECKOUT.as_uri()}")
    with ZipFile(wheel) as archive:
        names = [name for name in archive.namelist() if ".dist-info/" not in name]
    assert [name for name in names if not (tmp_path / name).exists()] == []


def test_the_wheel_gives_the_licence_of_each_file_of_weights(wheel):
    with ZipFile(wheel) as archive:
        names = archive.namelist()
        metadata, notice = (
            archive.read(next(name for name in names if name.endswith(end))).decode()
            for end in (".dist-info/METADATA", ".dist-info/licenses/LICENSE")
        )
    assert "License-Expression: MIT AND CC-BY-NC-SA-3.0" in metadata
    assert {name for name in names if "/weights." in name} == set(re.findall(r"\S+/weights\.\w+", notice))


def sends_a_rating(response):
    """The page also sends the time taken, alone or with a rating."""
    sent = response.request.post_data_json if response.url.endswith("/answers/") else None
    return any(not edit["name"].startswith("log:") for edit in (sent or {}).get("edits", []))


def test_the_installed_demo_is_styled_and_saves_a_rating(
    wheel, tmp_path, home, browser, console, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    uv("venv", "--python", os.environ.get("TUNEKIN_TEST_PYTHON", sys.executable), "clean")
    uv("pip", "install", "--python", "clean", "--constraints", CHECKOUT / "requirements.txt", wheel)
    site = Site(home, command=[next(tmp_path.glob("clean/*/tunekin*"))])

    with site.started("demo", "--port=0", "--no-browser") as demo, browser.new_context() as context:
        console.watch(context)
        page = context.new_page()
        page.goto(re.search(r"Rater.*?(http://\S+)", demo.output, re.DOTALL)[1])
        expect(page.locator("body")).to_have_css("background-color", "rgb(251, 249, 244)")
        page.get_by_role("link", name=re.compile("(Start|Continue) rating")).first.click()
        expect(page.locator(".staff svg").first).to_be_visible()
        with page.expect_response(sends_a_rating) as saving:
            page.click('[data-command="rate-2"]')
        assert {outcome["status"] for outcome in saving.value.json()["outcomes"]} == {"saved"}
        assert "2" in context.request.get(saving.value.url).json()["answers"].values()
        page.get_by_role("link", name="Help").click()
        expect(page.locator("article img").first).not_to_have_js_property("naturalWidth", 0)
        # A search opens every file of the manual, also those that lie outside docs/.
        page.get_by_role("searchbox").fill("permission hereby granted")
        page.keyboard.press("Enter")
        expect(page.locator(".hit h2")).to_have_text(["Licence"])
    assert console.unexpected() == []
