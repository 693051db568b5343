"""The music editor, in a real browser."""

import re

from playwright.sync_api import expect

from groundwork.roles import CURATOR
from tests.corpus.collection import SONG, record
from tests.corpus.melodies.test_correcting import correct
from tests.factories import make_melody, make_person


def test_music_is_corrected_beside_another_curator_and_a_melody_is_entered(page, sign_in):
    sign_in(page, make_person("Curator 1", CURATOR))
    make_melody("song", SONG)
    page.goto("/melodies/song/music/")
    text, save = page.get_by_label("The music as ABC"), page.get_by_role("button", name="Save the music")
    expect(page.get_by_text("7 notes in 2 lines")).to_be_visible()

    page.locator('[data-note="1"] [transform]').first.click()
    page.keyboard.type("§")
    expect(page.locator(".abc mark")).to_have_text("§")
    expect(save).to_be_disabled()
    page.get_by_role("button", name="is not ABC music").click()
    page.keyboard.type("^D2")
    expect(page.locator(".note.marked")).to_have_attribute("data-note", "1")

    typed = text.input_value()
    page.get_by_role("combobox", name="Upbeat").select_option("1")
    for meter in "3/8", "3/4":
        page.get_by_role("combobox", name="Meter").select_option(meter)
    expect(text).to_have_value(re.compile(r"\nC2 \| \^D2 E2 F2 \|\n"))
    page.get_by_role("button", name="Take back").click()
    expect(text).to_have_value(typed)

    correct("song", "A2", "B2")
    save.click()
    expect(page.get_by_text("song has been changed in the meantime")).to_be_visible()
    expect(page.get_by_text("Now: G2 B2")).to_be_visible()
    expect(text).to_have_value(typed)
    page.get_by_role("button", name="Keep both").click()
    save.click()
    expect(page.get_by_text("The music of song is saved, as version 3.")).to_be_visible()
    assert record("song").current.melody.notes.midi == (60, 63, 64, 65, 67, 71, 67)

    page.goto("/melodies/new/abc/")
    page.get_by_label("Mode").select_option("minor")
    expect(text).to_have_value("T:\nM:4/4\nL:1/8\nK:Cm\n")
    text.press("Control+End")
    page.keyboard.type("C4 E4 |")
    page.get_by_label("Id", exact=True).fill("song")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Choose another id")).to_be_visible()
    expect(page.get_by_text("2 notes in 1 line")).to_be_visible()
    page.get_by_label("Id", exact=True).fill("other")
    page.keyboard.press("Enter")
    expect(page.get_by_text("other is added to the collection.")).to_be_visible()
    assert record("other").current.melody.notes.midi == (60, 63)
