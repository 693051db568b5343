import re

import pytest
from django.test import Client
from playwright.sync_api import expect

from corpus.melodies import engraving
from corpus.melodies.engraving import staves, staves_or_blanks
from corpus.melodies.pages.awaited import address_of_line
from corpus.models import Engraving
from groundwork.roles import RATER
from tests.factories import make_melody, make_norm, make_person


def notes_in(line):
    return set(re.findall(r'data-note="(\d+)"', line.svg))


@pytest.mark.parametrize("semitones", [0, -5])
def test_a_blank_has_the_notes_and_sound_of_its_engraving(db, semitones):
    version = make_melody("star").current
    [blanks] = staves_or_blanks([(version, semitones)])
    assert not Engraving.objects.exists()
    drawn = staves(version, semitones)
    assert [(b.number, notes_in(b), b.sound) for b in blanks] == [
        (d.number, notes_in(d), d.sound) for d in drawn
    ]
    assert staves_or_blanks([(version, semitones)]) == [drawn]


def test_a_page_of_many_scores_engraves_none_and_then_sends_what_is_stored(client, curator, monkeypatch):
    norm = make_norm()
    with monkeypatch.context() as patch:
        patch.delattr(engraving, "engrave_lines")
        addresses = re.findall('data-awaited="(.+?)"', client.get(f"/norms/{norm.pk}/").text)
    assert len(addresses) == 6
    [line] = client.get(addresses[1]).json()["lines"]
    page = client.get(f"/norms/{norm.pk}/").text
    assert line["svg"] in page
    assert page.count("data-awaited") == 4


def test_a_rater_gets_only_the_lines_that_were_named_to_them(client, db):
    rater, other = make_person("A", RATER), make_person("B", RATER)
    version, hidden = make_melody("star").current, make_melody("moon").current
    own = address_of_line(f"{version.pk}_2_2", rater)
    client.force_login(rater)
    assert [line["svg"] for line in client.get(own).json()["lines"]] == [staves(version, 2)[1].svg]
    for name in f"{version.pk}_2_1", f"{version.pk}_0_2", f"{hidden.pk}_2_2":
        assert client.get(own.replace(f"{version.pk}_2_2", name)).status_code == 403
    assert client.get(address_of_line(f"{version.pk}_2_2", other)).status_code == 403
    assert client.get(f"{own}&line={hidden.pk}_0_1").status_code == 403
    assert Client().get(own, headers={"accept": "application/json"}).status_code == 401
    gone = client.get(address_of_line(f"{hidden.pk + 1}_0_1", rater))
    assert (gone.status_code, gone.json()["detail"]) == (404, "The melody has been removed.")


def test_blanks_play_and_are_drawn_in_place_after_a_failure_or_for_printing(page, sign_in, curator, console):
    console.allow("ERR_FAILED")
    make_norm()
    sign_in(page, curator)
    blanks, hit = page.locator("[data-awaited]"), page.locator(".hit").first

    def open_unreachable(address):
        page.route("**/staves/*", lambda route: route.abort())
        page.goto(address)
        expect(page.get_by_text("The notation could not be loaded.")).to_have_count(3)
        page.unroute("**/staves/*")

    def heights():
        return page.locator(".staff").evaluate_all("staves => staves.map((staff) => staff.offsetHeight)")

    open_unreachable("/search/?q=C4+C4+G4+G4+A4+A4+F4")
    hit.get_by_role("button", name="Play the hit").click()
    expect(hit.locator(".sounding")).to_be_attached()
    before = heights()
    hit.get_by_role("button", name="Try again").click()
    expect(blanks).to_have_count(0)
    assert heights() == before
    expect(hit.locator(".marked:has(path)")).to_have_count(7)
    assert hit.locator("rect.motif").first.bounding_box()["width"] > 100
    expect(page.get_by_text("could not be loaded")).to_have_count(0)

    Engraving.objects.all().delete()
    open_unreachable(page.locator(".hit a.small").first.get_attribute("href"))
    left = "dispatchEvent(new Event('beforeprint')), document.querySelectorAll('[data-awaited]').length"
    assert page.evaluate(left) == 0
    expect(page.get_by_text("could not be loaded")).to_have_count(0)
