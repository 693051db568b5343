from playwright.sync_api import expect

from corpus.models import MelodyRecord
from corpus.norms.operations import move_melodies
from groundwork.roles import CURATOR
from similarity.map.job import places
from tests.factories import make_person
from tests.similarity.collection import make_collection


def members(name):
    return sorted(MelodyRecord.objects.filter(norm__name=name).values_list("pk", flat=True))


def test_finding_hearing_selecting_and_sorting(new_page, sign_in):
    curator, norms = make_person("Curator", CURATOR), make_collection()
    places.refresh()
    page = new_page(has_touch=True)
    sign_in(page, curator)
    pointed, selected, canvas = (page.locator(part) for part in (".pointed", ".selected", "#map canvas"))

    # The one melody that is found stands in the middle.
    page.goto("/map/?q=new-ash")
    expect(page.locator(".count")).to_have_text("1 of 19 melodies found")
    canvas.tap()
    expect(pointed.locator(".playing")).to_be_visible()
    page.get_by_role("searchbox").fill("")
    page.keyboard.press("Enter")
    expect(page.locator(".count")).to_have_text("19 melodies")
    canvas.hover()
    expect(pointed).to_contain_text("new-ash")

    # By keyboard: it and its four nearest, of which someone else moves one meanwhile.
    for key in "Enter", *"gggg":
        canvas.press(key)
    expect(selected.locator(".origins")).to_have_text("1 unclassified, 4 in Ash")
    move_melodies(["new-ash"], norms["Elm"], by=curator)
    selected.get_by_role("button", name="Ash", exact=True).click()
    page.keyboard.press("Enter")
    expect(page.locator(".notice.error")).to_contain_text("The norm of new-ash has been changed")
    expect(selected.locator(".origins")).to_have_text("4 in Ash, 1 in Elm")
    page.get_by_role("button", name="Move to this norm").click()
    expect(page.locator(".notice.success")).to_contain_text("new-ash is now in “Ash”")

    # By mouse: a region round everything, less one melody.
    page.get_by_role("button", name="Whole map").click()
    expect(page.locator(".legend")).to_contain_text("Unclassified 2")
    expect(selected).to_be_hidden()
    page.get_by_role("button", name="Select a region").click()
    left, top, width, height = canvas.bounding_box().values()
    page.mouse.move(left + width - 9, top + 9)
    page.mouse.down()
    for x, y in (width - 9, height - 9), (9, height - 9), (9, 9):
        page.mouse.move(left + x, top + y)
    page.mouse.up()
    page.get_by_role("button", name="Take ash-1 out of the selection").click()
    expect(selected).to_contain_text("18 melodies selected")
    page.get_by_label("Name of a norm").fill("Wood")
    page.get_by_role("button", name="Make it a new norm").click()
    expect(page.locator(".legend")).to_contain_text("Wood 18")
    assert members("Ash") == ["ash-1"]
    page.get_by_role("button", name="Undo").click()
    page.locator(".legend").get_by_role("button", name="Ash 5").click()
    expect(selected).to_contain_text("5 melodies selected")
    assert members("Wood") == []
