"""From attaching a recording to hearing its lines in a round."""

import pytest
from playwright.sync_api import expect

from annotations.models import Assignment
from corpus.models import Attachment
from groundwork.jobs.worker import run_jobs
from testbed.sounds import tones
from tests.corpus.attachments.recorded import marked_recording, picture
from tests.factories import make_norm, make_person, make_round


def playing_past(page, seconds):
    page.wait_for_function("s => document.querySelector('audio').currentTime > s", arg=seconds)


@pytest.mark.slow
def test_attach_tap_correct_and_rate(page, sign_in):
    person, norm = make_person("Both", "Curator", "Rater"), make_norm("Star", ("AB", "aB"))
    sign_in(page, person)
    page.goto("/melodies/Star-1/")
    files = {"tape.wav": tones(seconds=0.9), "pages.pdf": picture("PDF", ["white", "grey"])}
    chosen = [{"name": name, "mimeType": "text/plain", "buffer": content} for name, content in files.items()]
    page.get_by_label("Sound, an image or a PDF").set_input_files(chosen)
    page.get_by_role("button", name="Attach").click()
    expect(page.get_by_text("Preparing tape.wav")).to_be_visible()
    run_jobs()
    page.get_by_role("button", name="Next page").click()
    scan = page.get_by_alt_text("pages.pdf, page 2")
    expect(scan).not_to_have_js_property("naturalWidth", 0)
    width = scan.bounding_box()["width"]
    page.keyboard.press("+")
    assert scan.bounding_box()["width"] == pytest.approx(1.4 * width, rel=0.05)

    page.get_by_role("link", name="Mark the lines").click()
    expect(page.get_by_text("3 to tap")).to_be_visible()
    page.keyboard.press("Space")
    for seconds in 0.2, 0.7:
        playing_past(page, seconds)
        page.keyboard.press("Space")
    expect(page.get_by_text("All are marked")).to_be_visible()  # the end, by the recording's own
    second = page.get_by_role("group", name="Line 2")
    assert 0.5 < float(second.get_by_label("Seconds").input_value()) < 1.8
    page.get_by_role("group", name="Line 1").get_by_label("Seconds").fill("0.1")
    second.get_by_label("Seconds").fill("0.8")
    second.get_by_label("A tenth of a second later").click()
    page.get_by_role("button", name="Save the marks").click()
    expect(page.get_by_label("Play line 2 of the recording")).to_be_visible()
    assert Attachment.objects.get(name="tape.wav").marks["seconds"] == pytest.approx([0.1, 0.9, 1.8], abs=0.1)

    marked_recording("Star-0", person, seconds=0.4)
    make_round([norm], [person], presented={"recordings": True})
    page.goto(f"/rate/{Assignment.objects.get().pk}/")
    line = page.locator('.line[data-line="2"]')
    page.evaluate("""() => { window.heard = [];
        for (const type of ['playing', 'pause']) addEventListener(type, ({ target }) =>
            heard.push([type, target.src.split('/').at(-2), target.currentTime]), true) }""")
    line.locator(".reference .play").click()
    page.wait_for_function("() => heard.length === 2")
    (_, side, start), (_, _, end) = page.evaluate("heard")
    assert (side, start, end) == ("reference", pytest.approx(0.49, abs=0.2), pytest.approx(0.9, abs=0.1))
    page.keyboard.press("o")
    line.locator(".variant .play").click()
    expect(line.locator(".variant .sounding").first).to_be_attached()
    assert len(page.evaluate("heard")) == 2
