from playwright.sync_api import expect

from corpus.models import Norm
from corpus.norms.operations import create_norm
from groundwork.roles import CURATOR
from similarity.models import Proposal
from tests.factories import make_person
from tests.similarity.discovery.unsorted import make_unsorted, sorted_melodies


def test_reviewing_by_keyboard(page, sign_in, console):
    def press(key, outcome=""):
        expect(page.locator("#review")).to_have_attribute("aria-busy", "false")
        page.keyboard.press(key)
        expect(page.locator("#outcome")).to_contain_text(outcome)

    sign_in(page, make_person("Curator 1", CURATOR))
    found = make_unsorted({"ash": 7, "birch": 2, "cedar": 3})
    for name, confidence in {"ash": 0.9, "birch": 0.8, "cedar": 0.7}.items():
        Proposal.objects.filter(pk=found[name]).update(confidence=confidence, near=["birch-0", "ash-0"])
    page.goto("/queue/")
    page.get_by_role("link", name="Let Tunekin propose norms").click()
    tiles = page.locator("[data-melody]")
    expect(tiles).to_have_count(7)
    dropped, last = (tiles.nth(n).get_attribute("data-melody") for n in (1, 6))
    press("d", f"{dropped} is dropped")
    for key in ("ArrowDown", "ArrowDown", "b"):
        press(key)
    expect(tiles.last.locator(".sounding").first).to_be_attached()
    press("r", f"{last} will be the reference")
    press("e")
    page.keyboard.type("Sunday\n")
    press("j")
    press("1", "Accept to save them as one norm")
    expect(page.locator("#size")).to_have_text("8 of 9 melodies")
    assert sorted_melodies() == {}
    press("y", "The norm “Sunday” is made of 8 melodies")
    assert (Norm.objects.get().reference_id, dropped in sorted_melodies()) == (last, False)
    expect(page.locator("#waiting")).to_have_text("1")

    press("n", "is rejected")
    expect(page.locator("#end")).to_be_visible()
    press("u", "Undone: The proposal")
    console.allow("409")
    create_norm("Elm", ["cedar-0"], by=make_person("Curator 2", CURATOR))
    press("y", "Not saved. cedar-0 has meanwhile been put in “Elm”")
    expect(tiles).to_have_count(2)
    press("j")
    page.get_by_label("Name of another norm").fill("Oak")
    press("Enter", "Not joined. There is no norm named “Oak”")
    press("j")
    page.get_by_label("Name of another norm").fill("elm")
    press("Enter", "Accept to save")
    press("y", "cedar-1 and cedar-2 are now in “Elm”")
    page.reload()
    press("u", "Undone")
    press("u", "Undone: A machine's proposal is accepted. The norm “Sunday”")
    assert sorted_melodies() == {"cedar-0": "Elm"}
    expect(tiles).to_have_count(7)
    expect(page.locator("#waiting")).to_have_text("3")
