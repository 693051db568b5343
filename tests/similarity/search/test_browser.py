import pytest
from django.contrib.auth.models import User
from playwright.sync_api import expect

from corpus.models import MelodyRecord
from corpus.norms.operations import move_melodies
from groundwork.roles import CURATOR
from similarity.models import Decision
from similarity.sorting.decisions import decide
from similarity.sorting.queue_order import ordering_job
from tests.factories import make_melody, make_person
from tests.similarity.collection import make_collection


@pytest.fixture
def curator(page, sign_in):
    person = make_person("Curator 1", CURATOR)
    sign_in(page, person)
    return person


@pytest.fixture
def norms(curator, run_jobs):
    norms = make_collection()
    ordering_job()
    run_jobs()
    return norms


def norm_of(melody):
    return MelodyRecord.objects.values_list("norm__name", flat=True).get(pk=melody)


def press(page, key, outcome):
    expect(page.locator("#queue")).to_have_attribute("aria-busy", "false")
    page.keyboard.press(key)
    expect(page.locator("#outcome")).to_contain_text(outcome)


def expect_card(page, melody):
    expect(page.locator("#card article")).to_have_attribute("data-melody", melody)


def test_the_queue_by_keyboard(page, norms):
    page.goto("/queue/?first=new-ash")
    expect_card(page, "new-ash")
    page.keyboard.press("b")
    expect(page.locator(".side:last-child .sounding").first).to_be_attached()
    press(page, "y", "new-ash is now in “Ash”")
    assert norm_of("new-ash") == "Ash"
    press(page, "s", "new-birch is skipped")
    expect(page.locator("#card")).to_contain_text("No norm fits")
    press(page, "l", "lone is left unclassified")
    page.get_by_role("link", name="Go through the 1 that remain").click()

    expect_card(page, "new-birch")
    press(page, "u", "decision on lone is undone")
    press(page, "u", "decision on new-ash is undone")
    assert norm_of("new-ash") is None
    expect(page.locator("#waiting")).to_have_text("3")

    press(page, "n", "new-ash is left unclassified")
    page.goto("/queue/?show=left")
    expect(page.locator("#card")).to_contain_text("Rejected: Ash")
    page.get_by_role("button", name="Reconsider").click()
    expect(page.locator("[data-norm]").first).to_contain_text("Ash")


def test_a_second_norm_can_be_chosen_or_rejected(page, norms, curator):
    move_melodies(["ash-2", "ash-3"], norms["Elm"], by=curator)
    page.goto("/queue/?first=new-ash")
    first, second = (page.locator("[data-norm]").nth(n).get_attribute("data-name") for n in (0, 1))
    press(page, "n", f"“{first}” is rejected")
    expect(page.locator("[data-norm]").first).to_contain_text(second)
    press(page, "u", "decision on new-ash is undone")
    expect(page.locator("[data-norm]").first).to_contain_text(first)
    page.keyboard.press("2")
    press(page, "y", "is now in")
    assert norm_of("new-ash") == second


def test_the_queue_after_back_and_beside_another_curator(page, norms, console):
    console.allow("409")
    other = make_person("Curator 2", CURATOR)
    decide("lone", "reject", [norms["Elm"].pk], by=User.objects.get(username="Curator 1"))
    page.set_viewport_size({"width": 390, "height": 750})
    page.goto("/queue/?first=new-ash")
    expect(page.locator("#card .staff").first).to_be_in_viewport(ratio=0.9)
    staff, buttons = (page.locator(part).first.bounding_box() for part in ("#card .staff", ".decisions"))
    assert (staff["width"] > 250, staff["y"] + staff["height"] < buttons["y"]) == (True, True)
    press(page, "y", "new-ash is now in “Ash”")
    page.get_by_role("link", name="Norms", exact=True).click()
    expect(page.get_by_role("heading", name="Norms")).to_be_visible()
    page.go_back()
    expect_card(page, "new-birch")
    press(page, "u", "decision on new-ash is undone")
    assert (norm_of("new-ash"), Decision.objects.count()) == (None, 1)

    move_melodies(["new-ash", "new-birch"], norms["Elm"], by=other)
    press(page, "y", "new-ash has meanwhile been put in “Elm”. (Curator 2")
    expect_card(page, "lone")
    move_melodies(["lone"], norms["Ash"], by=other)
    press(page, "u", "lone has meanwhile been put in “Ash”")
    expect(page.locator("#end")).to_be_visible()


def test_a_double_click_decides_on_one_melody(page, norms):
    page.goto("/queue/?first=new-ash")
    expect_card(page, "new-ash")
    page.get_by_role("button", name="Accept").click()
    expect_card(page, "new-birch")
    expect(page.locator("#queue")).to_have_attribute("aria-busy", "false")
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    press(page, "s", "new-birch is skipped")
    assert (norm_of("new-ash"), norm_of("new-birch")) == ("Ash", None)


def test_a_decision_that_is_not_saved_keeps_its_card(page, norms, console):
    console.allow("ERR_INTERNET_DISCONNECTED")
    page.goto("/queue/?first=new-ash")
    expect_card(page, "new-ash")
    page.wait_for_load_state("networkidle")
    page.context.set_offline(True)
    press(page, "y", "Not saved")
    expect_card(page, "new-ash")
    page.context.set_offline(False)
    press(page, "y", "new-ash is now in “Ash”")


def test_a_fragment_is_played_on_the_keyboard_and_found(page, curator):
    make_melody("star")
    page.goto("/search/")
    page.get_by_role("button", name="D4", exact=True).click()
    page.keyboard.type("shhjje")
    page.keyboard.press("Backspace")
    page.keyboard.press("h")
    expect(page.get_by_label("Notes", exact=True)).to_have_value("D4 D4 A4 A4 B4 B4 A4")
    expect(page.locator("#echo .note")).to_have_count(7)
    page.keyboard.press("Enter")
    expect(page.locator(".hit")).to_contain_text("exact")
    expect(page.locator(".hit .marked")).to_have_count(7)
    page.get_by_role("button", name="Play the hit").click()
    expect(page.locator(".hit .marked.sounding")).to_be_attached()

    page.get_by_label("Notes", exact=True).fill("[K:G] c2c2 B2_B2|A2A2 G4")
    expect(page.locator("#echo")).to_contain_text("7 notes, read as ABC. Pitch and rhythm count.")
    page.get_by_label("Notes", exact=True).press("Enter")
    expect(page.locator(".hit .staff").last).to_have_attribute("data-line", "2")
    expect(page.locator(".hit .varied")).to_have_attribute("data-note", "10")
    page.get_by_role("button", name="F5", exact=True).click()
    expect(page.get_by_label("Notes", exact=True)).to_have_value("[K:G] c2c2 B2_B2|A2A2 G4 =f")
    expect(page.locator("#echo")).to_contain_text("8 notes, read as ABC")


def test_notes_selected_in_a_score_are_searched_for(page, curator):
    make_melody("star")
    page.goto("/melodies/star/")
    page.locator(".score.selectable").focus()
    for key in ["Home", "ArrowRight", "ArrowRight", "Shift+ArrowDown", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#fragment")).to_contain_text("Notes 3 to 8 of star")
    expect(page.locator(".hit .marked")).to_have_count(6)


def test_a_misfit_is_inspected_and_moved(page, norms, curator, run_jobs):
    move_melodies(["elm-3"], norms["Ash"], by=curator)
    page.goto(f"/norms/{norms['Ash'].pk}/fit/")
    run_jobs()
    page.locator("#misfits summary").click()
    expect(page.locator("#misfits .score")).to_have_count(2)
    page.get_by_role("button", name="Move it there").click()
    expect(page.get_by_text("elm-3 is now in “Elm”")).to_be_visible()
    assert norm_of("elm-3") == "Elm"
