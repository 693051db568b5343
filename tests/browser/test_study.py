"""The main job from end to end, on the melodies of the 2008 report. The ratings are constructed."""

import csv
import io

import pytest
from playwright.sync_api import expect

from corpus.importing.melodies import import_melodies
from corpus.notation.sources import find_sources
from corpus.tabular.labels import read_labels
from groundwork.roles import CURATOR, RATER, RESEARCHER
from testbed.shared_data import shared_data
from tests.factories import make_person

NORM, VARIANTS = "Meisje", 10
# Keys for rhythm and contour on every line, and then for contour, motifs, mode and text of the whole.
KEYS = {"Rater 1": "2r1r2220", "Rater 2": "2r1r2121", "Rater 3": "2r1r220n"}


@pytest.fixture
def collection(transactional_db):
    labels = read_labels(shared_data("volk2008/labels.csv").read_bytes())
    import_melodies(find_sources([shared_data("volk2008/krn")]), labels, by=None)


def open_round(page, run_jobs):
    page.goto("/rounds/")
    page.get_by_role("link", name="New round").click()
    page.get_by_label("Name", exact=True).fill("Stage 1")
    page.get_by_label("Volk 2008").check()
    page.get_by_role("button", name="Choose all shown").click()
    for name in KEYS:
        page.get_by_label(name).check()
    page.get_by_role("button", name="Save the draft").click()
    page.wait_for_url(lambda url: not url.endswith("/new/"))
    run_jobs()
    expect(page.locator("tbody tr")).to_have_count(46, timeout=20_000)
    page.get_by_role("button", name="Open the round").click()
    expect(page.get_by_text("0 of 46")).to_have_count(3)


def rate_norm(page, keys):
    page.goto("/rate/")
    page.get_by_role("link", name="Your comparisons").click()
    page.get_by_role("row").filter(has=page.get_by_role("cell", name=NORM, exact=True)).first.get_by_role(
        "link"
    ).click()
    for _ in range(VARIANTS):
        expect(page.locator("h1")).to_have_text(NORM)
        expect(page.locator(".cell").first).to_be_focused()
        page.keyboard.type(keys)
        with page.expect_navigation():
            page.keyboard.press("Enter")


def download(page, tab, name):
    page.get_by_role("navigation").get_by_role("link", name=tab, exact=True).click()
    with page.expect_download() as event:
        page.locator(f'a[href*="download={name}.csv"]').first.click()
    return list(csv.DictReader(io.StringIO(event.value.path().read_text("utf-8-sig"))))


@pytest.mark.slow
def test_a_study_from_import_to_tables(collection, new_page, sign_in, run_jobs):
    def as_person(person):
        page = new_page()
        sign_in(page, person)
        return page

    raters = [make_person(name, RATER) for name in KEYS]
    curator = as_person(make_person("Curator", CURATOR))
    open_round(curator, run_jobs)
    for rater in raters:
        rate_norm(as_person(rater), KEYS[rater.username])
    curator.get_by_role("link", name="Close the round").click()
    expect(curator.get_by_text("108 comparisons are not submitted")).to_be_visible()
    curator.get_by_role("button", name="Close the round").click()
    expect(curator.get_by_text("The round is closed")).to_be_visible()

    researcher = as_person(make_person("Researcher", RESEARCHER))
    researcher.goto("/results/")
    lines = sum(len(a.pairing) for a in raters[0].assignments.filter(comparison__norm_name=NORM))
    # All agree on each line and on the contour. Motifs are PA1, mode is PA2, and text has only two values.
    items = 2 * lines + 3 * VARIANTS
    [row] = [row for row in download(researcher, "Agreement", "agreement") if row["norm"] == NORM]
    assert int(row["items"]) == items
    shares = [100 * count / items for count in (2 * lines + VARIANTS, VARIANTS, VARIANTS, 0)]
    assert [float(row[name]) for name in ("A", "PA1", "PA2", "D")] == pytest.approx(shares, abs=0.05)

    [row] = [
        row
        for row in download(researcher, "Values", "distribution")
        if (row["norm"], row["dimension"]) == (NORM, "text")
    ]
    assert [float(row[name]) for name in ("ratings", "0", "1", "2")] == [20, 50, 50, 0]

    rows = [row for row in download(researcher, "By melody", "melodies") if row["norm"] == NORM]
    assert len(rows) == VARIANTS
    for row in rows:
        assert [float(row[value]) for value in "012"] == pytest.approx([0, 100 / 3, 200 / 3], abs=0.05)
