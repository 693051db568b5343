"""A listening study on 1..7 from draft to CSV, with participants on phones. The ratings are constructed."""

import csv
import io

import pytest
from django.contrib.auth.models import User
from playwright.sync_api import expect

from annotations.models import Assignment, Round
from annotations.rounds.choosing import Extras, set_extras
from corpus.models import Norm
from groundwork.roles import CURATOR
from tests.browser.pictures import picture
from tests.browser.test_every_page import AXE_SCRIPT, FAULTS
from tests.factories import make_melody, make_person

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True}
# Notes each oscillator's pitch, so that the sound check is answered from what was played.
EARS = """window.heard = new Set();
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (...given) {
  heard.add(this.frequency.value);
  return start.apply(this, given);
};"""


def short_tunes():
    norm = Norm.objects.create(name="Calls")
    tunes = (f"**kern\n*M2/4\n{{16c\n16{note}}}\n*-\n" for note in "deg")
    norm.reference, *_ = [make_melody(f"call-{n}", tune, norm) for n, tune in enumerate(tunes)]
    norm.save()


def open_study(page, run_jobs):
    page.goto("/rounds/new/")
    page.get_by_label("Name", exact=True).fill("By ear")
    page.get_by_label("Listening study").check()
    page.get_by_label("Calls").check()
    page.get_by_role("button", name="Save the draft").click()
    page.wait_for_url(lambda url: not url.endswith("/new/"))
    draft = page.url
    page.goto("about:blank")  # the draft's page would reload itself when its job ends
    # The preset's six further trials would take this test a quarter of a minute.
    set_extras(Round.objects.get(), Extras(), by=User.objects.get())
    run_jobs()
    page.goto(draft)
    page.get_by_role("link", name="Invite participants by link").click()
    page.get_by_label("Consent text").fill("You may stop at any time.\n\nWrite to lab@example.org.")
    expect(page.get_by_label("Question 2")).to_be_hidden()
    page.get_by_label("Question 1", exact=True).fill("Age")
    page.locator("[name=question1-kind]").select_option("number")
    page.get_by_label("Question 2").fill("Lessons")
    page.locator("[name=question2-kind]").select_option("choice")
    page.locator("[name=question2-choices]").fill("None\nSome")
    page.get_by_label("Pairs for each participant").fill("2")
    page.get_by_label("Completion code").fill("C0DE")
    page.get_by_role("button", name="Make the link").click()
    link = page.locator("#address").inner_text()
    page.get_by_role("link", name="open the round").click()
    page.get_by_role("button", name="Open the round").click()
    expect(page.get_by_text("Participants can join by its link")).to_be_visible()
    return link


def join(page, link, age):
    page.add_init_script(EARS)
    page.goto(link)
    page.get_by_role("button", name="I agree").tap()
    page.wait_for_url(lambda url: "join" not in url)
    page.get_by_label("Age").fill(age)
    page.reload()
    page.get_by_label("Some").tap()
    with page.expect_navigation():
        page.get_by_role("button", name="Go on").tap()
    page.clock.install()
    page.get_by_role("button", name="Play the notes").tap()
    page.clock.run_for(4000)
    heard = page.evaluate("[...heard]")
    page.get_by_label(str(len(heard))).tap()
    page.get_by_label("Up" if heard == sorted(heard) else "Down").tap()
    page.get_by_role("button", name="Start").tap()


def rate(page, value):
    page.wait_for_url("**/pairs/**")
    for melody in "first", "second":
        (play := page.get_by_role("button", name=f"Play the {melody} melody")).tap()
        expect(page.locator(f".{melody} .plays")).to_have_text("2 plays left")
        expect(play).to_have_text("Play")
    point = page.locator(f'input[value="{value}"]')
    assert page.locator(".ends").bounding_box()["y"] < point.bounding_box()["y"]
    point.tap()
    with page.expect_navigation():
        page.get_by_role("button", name="Next").tap()


def download(page, name):
    with page.expect_download() as event:
        page.locator(f'a[href*="download={name}.csv"]').first.click()
    return list(csv.DictReader(io.StringIO(event.value.path().read_text("utf-8-sig"))))


@pytest.mark.slow
def test_from_draft_to_csv(new_page, sign_in, run_jobs, console):
    short_tunes()
    sign_in(curator := new_page(), make_person("Curator", CURATOR))
    link = open_study(curator, run_jobs)

    first = new_page(**PHONE)
    join(first, f"{link}?PROLIFIC_PID=5f3a", "31")
    expect(first.locator("h1")).to_have_text("Pair 1 of 2")
    picture(first, "listening")
    rate(first, 7)
    cookies = first.context.cookies()
    first = new_page(**PHONE)  # the browser was closed
    first.context.add_cookies([cookie for cookie in cookies if cookie["expires"] > 0])
    first.goto(link)
    expect(first.locator("h1")).to_have_text("Pair 2 of 2")
    rate(first, 6)
    expect(first.locator("#completion-code")).to_have_text("C0DE")
    first.evaluate(AXE_SCRIPT)
    assert first.evaluate(FAULTS) == []

    second = new_page(**PHONE)
    join(second, f"{link}?PROLIFIC_PID=77b1", "58")
    rate(second, 1)
    curator.reload()
    curator.get_by_role("link", name="Close the round").click()
    expect(curator.get_by_text("1 participant is still at work")).to_be_visible()
    curator.get_by_role("button", name="Close the round").click()
    assert Assignment.objects.filter(swapped=True).count() == 2
    console.allow("403")
    second.get_by_role("link", name="Pause or withdraw").tap()
    second.get_by_text("Withdraw from the study").tap()
    second.get_by_role("button", name="Withdraw, and remove my answers").tap()
    expect(second.get_by_text("all your answers are removed")).to_be_visible()

    curator.get_by_role("link", name="Their answers and ids").click()
    (answers,) = download(curator, "participants")
    assert (answers["1. Age"], answers["2. Lessons"]) == ("31", "Some")
    ids = [(row["id"], row["completed"]) for row in download(curator, "ids")]
    assert ids == [("5f3a", "yes"), ("77b1", "no")]
    curator.goto("/results/exchange/")
    rows = sorted(download(curator, "ratings"), key=lambda row: row["position"])
    given = [(row["rater"], row["scale"], row["value"], row["reference_plays"]) for row in rows]
    assert given == [(answers["rater"], "1..7", value, "1") for value in "76"]
    assert "5f3a" not in str(rows)
