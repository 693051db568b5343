"""Importing, in a real browser."""

import pytest
from playwright.sync_api import expect

from corpus.models import MelodyRecord, Upload
from tests.corpus.collection import SONG, bring, norms, record, zipped
from tests.factories import kern

# A script cannot make the entries of a dropped folder, so these stand in for them.
DROP_FOLDER = """files => {
  const entries = Object.entries(files).map(([name, text]) => (
    { isFile: true, name, fullPath: `/songs/${name}`, file: (give) => give(new File([text], name)) }
  ));
  const reader = { readEntries: (give) => give(entries.splice(0, 100)) };
  const folder = { isDirectory: true, name: "songs", fullPath: "/songs", createReader: () => reader };
  const dataTransfer = { types: ["Files"], items: [{ kind: "file", webkitGetAsEntry: () => folder }] };
  document.dispatchEvent(Object.assign(new Event("drop"), { dataTransfer }));
}"""


@pytest.fixture
def page(page, sign_in, curator):
    sign_in(page, curator)
    page.goto("/import/")
    return page


@pytest.fixture
def press(page, run_jobs):
    def press(name):
        page.get_by_role("button", name=name, exact=True).click()
        expect(page.get_by_text("You can leave this page")).to_be_visible()
        run_jobs()
        expect(page.get_by_text("You can leave this page")).to_be_hidden(timeout=20_000)

    return press


def test_files_are_previewed_confirmed_and_undone(page, press):
    bring({"0.krn": SONG, "1.krn": kern()})
    loose = {"broken.krn": "**kern\n4c", "scan.pdf": "%PDF-", **{f"{n}.krn": kern() for n in range(102)}}
    page.reload()
    page.evaluate(DROP_FOLDER, loose)
    expect(page.get_by_text("and 101 more")).to_be_visible()
    for norm in "Stale", "X":
        song = SONG.replace("Één Boerinnetje", "Ta dívčina").encode("cp1250")
        archive = zipped({"song.krn": song, "labels.csv": f"melody,norm,year\nsong,{norm},1950\n"})
        page.set_input_files(
            "#chooser", {"name": "more.zip", "mimeType": "application/zip", "buffer": archive}
        )
    expect(page.get_by_text("Chosen twice")).to_be_visible()
    press("Preview")

    counts = [
        "Added: 101",
        "Unchanged: 1",
        "Labels applied: 1",
        "In conflict: 1",
        "Refused: 1",
        "Warnings: 1",
    ]
    expect(page.get_by_label("Results").get_by_role("link")).to_contain_text([*counts, "Skipped: 1"])
    expect(page.get_by_role("row").filter(has_text="songs/broken.krn")).to_contain_text("cut short")
    page.get_by_label("Encoding").fill("cp1250")
    press("Preview again")
    expect(page.get_by_text("was read as cp1250, as in “Ta dívčina”")).to_be_visible()
    assert MelodyRecord.objects.count() == 2

    press("Import, and replace 1")
    expect(page.get_by_text("The import has finished")).to_be_visible()
    assert (MelodyRecord.objects.count(), norms()) == (103, {"X": (None, ["song"])})
    assert (record("song").title, record("0").current.number) == ("Ta dívčina", 2)
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("This import was undone")).to_be_visible()
    assert (MelodyRecord.objects.count(), record("0").current.number) == (2, 1)


def test_pasted_text_that_is_refused_can_be_corrected(page, press):
    page.get_by_label("ABC or kern").fill("X:1\nT:Mine\nK:C\n")
    page.get_by_label("Id", exact=True).fill("mine")
    press("Import text")
    page.get_by_role("link", name="Correct the text").click()
    expect(page.get_by_label("ABC or kern")).to_have_value("X:1\nT:Mine\nK:C\n")
    page.get_by_label("ABC or kern").fill("X:1\nT:Mine\nK:C\nCDEF|")
    press("Import text")
    assert (record("mine").title, Upload.objects.count()) == ("Mine", 2)
