"""What a page does while it waits for a job, in a browser."""

from playwright.sync_api import expect

from groundwork.jobs import background, enqueue
from groundwork.roles import CURATOR
from tests.factories import make_person

BREAKS_OFF_ONCE = """
const read = Response.prototype.text;
Response.prototype.text = () => ((Response.prototype.text = read), Promise.reject(new TypeError("Cut off")));
"""


@background("do_nothing")
def do_nothing():
    pass


def test_it_outlasts_a_broken_answer_and_does_not_interrupt_typing(page, sign_in, run_jobs):
    job = enqueue(do_nothing, title="Import", next_url="/jobs/")
    sign_in(page, make_person("Curator 1", CURATOR))
    page.add_init_script(BREAKS_OFF_ONCE)
    page.goto(job.get_absolute_url())
    page.evaluate("document.querySelector('main').append(document.createElement('input'))")
    page.get_by_role("textbox").fill("Star")
    page.evaluate("navigation.addEventListener('navigate', () => { window.left = true })")
    run_jobs()
    expect(page.get_by_role("button", name="Continue")).to_be_visible()
    assert not page.evaluate("window.left")
    expect(page.get_by_role("textbox")).to_have_value("Star")
    page.get_by_role("button", name="Continue").click()
    page.wait_for_url("**/jobs/")
