"""The steps of docs/tutorial.md, from an empty site to a published table. The ratings are simulated."""

import csv
import io
import re
from collections import Counter
from uuid import uuid4
from zipfile import ZipFile

import pytest
from django.contrib.auth.models import User
from openpyxl import load_workbook
from playwright.sync_api import expect

from annotations.rating.answers import items_of
from annotations.rating.saving import Edit, assignments_of, save_answers, submit
from tests.browser.pictures import WINDOW, picture
from tunekin.accounts.links import issue_first_curator_link
from tunekin.manual.contents import FOLDER

TUTORIAL = (FOLDER / "tutorial.md").read_text("utf-8")
RATERS = ["Curator", "Rater 1", "Rater 2"]
# Each rater's keys: rhythm and contour for each line, and then contour, motifs, mode and text of the whole.
KEYS = {
    "Frère Jacques": {
        "bruder-jakob": ["22 22 22 22 2222", "22 22 22 22 2222", "22 22 12 22 2221"],
        "bruder-martin": ["12 12 22 21 220n", "11 11 22 21 210n", "22 12 22 22 120n"],
        "fra-martino": ["22 22 22 21 2222", "22 22 12 21 2221", "22 22 22 22 2222"],
        "vader-jacob": ["22 22 22 22 2222", "22 22 12 22 2222", "22 22 22 22 2222"],
    },
    "Malbrough": {
        "bear-went-over-the-mountain": ["22 12 22 11 1220", "22 11 22 11 1120", "22 12 22 21 1220"],
        "jolly-good-fellow": ["22 11 22 12 22 22 2220", "22 12 22 11 22 12 2220", "22 22 22 12 22 22 2220"],
        "mambru": ["12 11 12 11 1122", "02 11 12 11 1122", "22 12 12 12 2222"],
        "we-wont-go-home": ["22 12 22 12 22 22 2220", "22 12 22 11 22 22 2120", "22 12 22 12 22 22 2220"],
    },
}
BY_VARIANT = {variant: keys for norm in KEYS.values() for variant, keys in norm.items()}
PICTURED = "jolly-good-fellow"


def agreement_by_hand():
    rows = []
    for norm, variants in KEYS.items():
        items = [given for keys in variants.values() for given in zip(*keys, strict=True)]
        spreads = Counter(
            (len(set(given)), int(max(given)) - int(min(given))) for given in items if given[0].isdigit()
        )
        shares = [100 * spreads[kind] / spreads.total() for kind in [(1, 0), (2, 1), (2, 2), (3, 2)]]
        rows.append([norm, spreads.total(), *shares])
    _, items, *shares = zip(*rows, strict=True)
    rows.append(["Average", sum(items), *(sum(column) / len(column) for column in shares)])
    return [[norm, str(items), *(f"{share:.1f}" for share in shares)] for norm, items, *shares in rows]


def press(page, name):
    """A button or a link that the tutorial names, on the page itself and not in its menu."""
    assert name in TUTORIAL
    main = page.get_by_role("main")
    named = {"name": name, "exact": True}
    with page.expect_navigation():
        main.get_by_role("button", **named).or_(main.get_by_role("link", **named)).first.click()


def go_to(page, path):
    assert f"**{path}**" in TUTORIAL
    for name in path.split(" › "):
        with page.expect_navigation():
            page.get_by_role("navigation").get_by_role("link", name=name, exact=True).first.click()


def download(page, name):
    with page.expect_download() as event:
        page.get_by_role("link", name=name).first.click()
    return event.value.suggested_filename, event.value.path().read_bytes()


def choose_password(page):
    for field in page.locator("[type=password]").all():
        field.fill("a few unrelated words")
    with page.expect_navigation():
        page.get_by_role("button", name="Save and sign in").click()


def import_examples(page, run_jobs):
    press(page, "From files to a published table")
    name, content = download(page, "the example files")
    shown = re.search(r"```csv\n(.*?)```", TUTORIAL, re.DOTALL)[1]
    assert set(shown.splitlines()) <= set(
        ZipFile(io.BytesIO(content)).read("labels.csv").decode().splitlines()
    )
    go_to(page, "Melodies › Import")
    page.locator("#chooser").set_input_files({"name": name, "mimeType": "application/zip", "buffer": content})
    press(page, "Preview")
    run_jobs()
    for count in "Added: 16", "Labels applied: 19":
        assert count in TUTORIAL
        expect(page.get_by_role("link", name=count)).to_be_visible()
    picture(page, "import", page.locator(".masthead"), page.locator("tbody tr").nth(2))
    press(page, "Import")
    run_jobs()
    expect(page.get_by_text("The import has finished")).to_be_visible()
    go_to(page, "Norms")
    press(page, "Frère Jacques")
    expect(page.get_by_role("button", name="Make reference")).to_have_count(4)
    picture(page, "norm", page.locator("h1"), page.locator("article.card").first)


def invite_raters(page):
    """Returns their links."""
    go_to(page, "Study › People")
    links = []
    for way, name in zip(["Add a person", "Add another person"], RATERS[1:], strict=True):
        press(page, way)
        page.get_by_label("Name").fill(name)
        press(page, "Add")
        links.append(re.search(r"/sign-in/link/\w+/", page.content())[0])
    return links


def open_round(page, run_jobs):
    go_to(page, "Study › Rounds")
    press(page, "New round")
    page.get_by_label("Name", exact=True).fill("Pilot")
    page.get_by_label("Volk 2008").check()
    for name in *KEYS, *RATERS:
        page.get_by_role("checkbox", name=name).check()
    press(page, "Save the draft")
    run_jobs()
    expect(page.locator("tbody tr")).to_have_count(8)
    picture(page, "draft", page.locator("h1"), page.locator("tbody tr").nth(2))
    press(page, "Open the round")
    expect(page.get_by_text("0 of 8")).to_have_count(3)


def rate(page):
    go_to(page, "Rate")
    press(page, "Start rating")
    for _ in BY_VARIANT:
        expect(page.locator(".cell").first).to_be_focused()
        variant = page.locator(".heads .variant .melody-name .muted").inner_text()
        keys = BY_VARIANT[variant][0].replace(" ", "")
        page.keyboard.type(keys[:9])
        if variant == PICTURED:
            expect(page.locator("#saving")).to_have_text("Saved")
            picture(page, "rating")
        page.keyboard.type(keys[9:])
        with page.expect_navigation():
            page.keyboard.press("Enter")


def rate_without_the_page(rater):
    """The colleagues' pages are like the curator's, and would only take time."""
    person = User.objects.get(username=RATERS[rater])
    for work in assignments_of(person):
        keys = BY_VARIANT[work.comparison.variant.record_id][rater].replace(" ", "")
        answers = zip(items_of(work.comparison.round.scheme, work.pairing), keys, strict=True)
        edits = [Edit(uuid4(), str(item), key.replace("n", "NA")) for item, key in answers]
        save_answers(work.pk, edits, by=person)
        submit(work.pk, by=person)


def discuss(page):
    go_to(page, "Rate")
    press(page, "Discuss disputed items")
    item = page.locator("main .card").first
    item.get_by_role("combobox").first.select_option("1")
    picture(page, "discussion", item, item)
    press(page, "Record the consensus")
    expect(page.get_by_text("is recorded: 1.")).to_be_visible()


def rounded(rows):
    return [[norm, str(items), *(f"{float(x):.1f}" for x in rest[:4])] for norm, items, *rest in rows]


@pytest.mark.slow
def test_the_tutorial_leads_to_its_table(new_page, run_jobs):
    page = new_page(**WINDOW)
    page.goto(issue_first_curator_link())
    page.locator("[name=name]").fill(RATERS[0])
    choose_password(page)
    import_examples(page, run_jobs)
    links = invite_raters(page)
    open_round(page, run_jobs)
    rate(page)
    colleague = new_page()
    colleague.goto(links[0])
    choose_password(colleague)
    expect(colleague.get_by_role("link", name="Start rating")).to_be_visible()
    for rater in 1, 2:
        rate_without_the_page(rater)
    go_to(page, "Home")
    expect(page.get_by_text("24 of 24 submitted")).to_be_visible()
    press(page, "Close the round")
    press(page, "Close the round")

    table = agreement_by_hand()
    assert "\n".join(f"| {' | '.join(row)} |" for row in table) in TUTORIAL
    go_to(page, "Results")
    shown = page.locator("table").first.locator("tr").all_inner_texts()[1:]
    assert [row.split("\t")[:6] for row in shown] == table
    expect(page.get_by_text("Left out: 1 (1 rated not applicable)").first).to_be_visible()
    picture(page, "agreement", page.locator(".masthead"), page.get_by_role("link", name="LaTeX").first)

    discuss(page)
    go_to(page, "Results")
    sheet = load_workbook(io.BytesIO(download(page, "Excel")[1])).worksheets[0]
    assert rounded(list(sheet.values)[1:4]) == table
    name, latex = download(page, "LaTeX")
    assert f"`{name}`" in TUTORIAL
    assert all(" & ".join(row) in latex.decode() for row in table)

    go_to(page, "Results › Publication")
    press(page, "Make the archive")
    run_jobs()
    archive = ZipFile(io.BytesIO(download(page, "Download publication")[1]))
    _, *published = csv.reader(io.StringIO(archive.read("tables/agreement.csv").decode("utf-8-sig")))
    assert rounded(published) == table
    ratings = list(csv.DictReader(io.StringIO(archive.read("ratings.csv").decode("utf-8-sig"))))
    typed = "".join(keys for three in BY_VARIANT.values() for keys in three).replace(" ", "")
    assert Counter(row["value"][0].lower() for row in ratings) == Counter(typed)
    assert "Curator" not in {row["rater"] for row in ratings}
