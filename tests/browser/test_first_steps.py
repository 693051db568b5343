"""Following the home page from an empty site to a first table, on a phone. The ratings are constructed."""

from playwright.sync_api import expect

from tests.factories import kern
from tunekin.accounts.links import issue_first_curator_link

FILES = {"one.krn": kern("AB"), "two.krn": kern("aB"), "labels.csv": "melody,norm\none,Star\ntwo,Star\n"}


def test_from_an_empty_site_to_a_first_table(new_page, run_jobs):
    page = new_page(viewport={"width": 390, "height": 800})

    def press(name):
        page.get_by_role("button", name=name).first.click()

    def next_step(done, action):
        page.get_by_role("link", name="Tunekin").click()
        expect(page.locator(".first-steps")).to_be_visible()
        if run_jobs():  # only now, since a page that waits for a job reloads itself when that ends
            page.reload()
        expect(page.locator(".first-steps .done")).to_have_count(done)
        page.locator(".first-steps").get_by_role("link", name=action).last.click()

    page.goto(issue_first_curator_link())
    page.locator("[name=name]").fill("Curator")
    for field in page.locator("[type=password]").all():
        field.fill("a few unrelated words")
    press("Save and sign in")

    next_step(0, "Import melodies")
    files = [
        {"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in FILES.items()
    ]
    page.locator("#chooser").set_input_files(files)
    press("Import files")
    page.wait_for_url("/import/*/")

    next_step(1, "Choose references")
    page.get_by_role("link", name="See the most typical").click()
    run_jobs()
    press("Make it the reference")

    next_step(2, "Add a person")
    page.get_by_label("Name").fill("Colleague")
    press("Add")

    next_step(3, "Set up a round")
    page.get_by_label("Name", exact=True).fill("Stage 1")
    page.get_by_label("Volk 2008").check()
    for choice in "Star", "Curator":
        page.get_by_role("checkbox", name=choice).check()
    press("Save the draft")
    expect(page.locator("h1")).to_contain_text("draft")
    next_step(3, "Go on with the draft")
    press("Open the round")

    next_step(4, "Follow the progress")
    page.get_by_role("link", name="Tunekin").click()
    page.get_by_role("link", name="Start rating").click()
    expect(page.locator(".cell").first).to_be_focused()
    page.keyboard.type("2r1r2220")
    with page.expect_navigation():
        page.keyboard.press("Enter")

    next_step(5, "Close the round")
    press("Close the round")
    next_step(7, "See the results")
    page.get_by_role("link", name="Values", exact=True).click()
    expect(page.get_by_role("row", name="Star text").first).to_contain_text("100.0")
