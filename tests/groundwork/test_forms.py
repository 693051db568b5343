"""What every form does, tried on those for a new round and a new norm."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotations.models import Round
from annotations.rounds.drafts import save_draft
from annotations.scheme import VOLK_2008
from groundwork.roles import CURATOR, RATER
from tests.factories import make_norm, make_person

KEPT = "is back in its place"
CHANGED = "has changed since"


@pytest.fixture
def curator(page, sign_in):
    person = make_person("Curator 1", CURATOR)
    person.set_password("a long password")
    person.save()
    sign_in(page, person)
    return person


def test_typed_work_lasts_until_it_is_accepted(page, curator):
    make_norm("Star")
    make_person("Rater 1", RATER)
    page.goto("/rounds/new/")
    name, rater = page.get_by_label("Name", exact=True), page.get_by_label("Rater 1")
    name.fill("Stage 1")
    rater.check()
    page.get_by_label("Star").check()

    def expect_typed():
        expect(name).to_have_value("Stage 1")
        expect(rater).to_be_checked()

    page.reload()
    expect_typed()
    expect(page.get_by_text(KEPT)).to_be_visible()
    page.get_by_role("link", name="Melodies", exact=True).click()
    page.go_back()
    expect_typed()

    Session.objects.all().delete()
    name.press("Enter")
    page.locator("[name=username]").fill("Curator 1")
    page.locator("[name=password]").fill("a long password")
    page.keyboard.press("Enter")
    expect_typed()
    assert not Round.objects.exists()

    name.press("Enter")
    expect(page.get_by_role("heading", name="Stage 1")).to_be_visible()
    assert Round.objects.get().raters.get().username == "Rater 1"
    page.goto("/rounds/new/")
    expect(name).to_have_value("")
    expect(page.get_by_text(KEPT)).to_be_hidden()


def test_a_refusal_keeps_the_text_and_a_double_click_acts_once(page, curator):
    make_norm("Star")
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    page.goto("/norms/")
    form = page.locator("form[action^='/norms/new/']")
    name = form.locator("[name=name]")
    name.fill("star")
    form.get_by_role("button").dblclick(delay=150)
    expect(page.get_by_text("There is already a norm")).to_be_visible()
    expect(name).to_have_value("star")
    page.reload()
    page.get_by_role("button", name="Discard it").click()
    expect(name).to_have_value("")
    assert len(posts) == 1


def test_an_old_form_does_not_quietly_undo_a_later_change(page, curator):
    norm = make_norm("Star")
    draft = save_draft(Round(), name="Stage 1", scheme=VOLK_2008, norms=[norm], raters=[], by=curator)
    page.goto(f"/rounds/{draft.pk}/edit/")
    name = page.get_by_label("Name", exact=True)
    name.fill("Pilot")
    page.reload()
    expect(page.get_by_text(KEPT)).to_be_visible()
    expect(page.get_by_text(CHANGED)).to_be_hidden()
    Round.objects.update(name="Trial")
    page.reload()
    expect(name).to_have_value("Pilot")
    expect(page.get_by_text(CHANGED)).to_contain_text("“Trial”")

    name.fill("Pilot 2")
    name.press("Enter")
    expect(page.get_by_role("heading", name="Pilot 2")).to_be_visible()
    Round.objects.update(name="Stage 2")
    page.go_back(wait_until="networkidle")
    expect(name).to_have_value("Stage 2")


def test_back_shows_no_filter_that_is_not_in_force(page, curator):
    Round.objects.create(name="Stage 1", per_line=["rhythm"], whole=[])
    page.goto("/rounds/")
    page.get_by_role("searchbox").fill("Pilot")
    page.keyboard.press("Enter")
    page.wait_for_url("**?q=Pilot")
    page.go_back(wait_until="networkidle")
    expect(page.get_by_role("link", name="Stage 1")).to_be_visible()
    expect(page.get_by_role("searchbox")).to_have_value("")
