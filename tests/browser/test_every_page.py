"""Every page is accessible, fits a tablet and a phone, and logs no error that `console` would see."""

import pytest
from axe_playwright_python.base import AXE_SCRIPT

from corpus.models import MelodyRecord, Norm
from groundwork.jobs.worker import run_jobs
from groundwork.roles import RESEARCHER
from testbed.access import TABLE
from testbed.access.visiting import address_of
from tests.access_study import Study
from tests.factories import kern, make_melody, make_person

LONG = "Het_wonderbaarlijke_lied_van_de_koningsdochter_die_over_de_diepe_zee_naar_haar_geliefde_zwom_in_1957"
# Notation and charts are measured against the size in which they were drawn.
MISFITS = """() => {
  const beyond = document.documentElement.scrollWidth - document.documentElement.clientWidth;
  const scales = (selector) => [...document.querySelectorAll(selector)]
    .map((svg) => svg.getBoundingClientRect().width / svg.width.baseVal.value)
    .filter((scale) => scale > 0);
  return [
    beyond > 0 && `${beyond} pixels too wide`,
    Math.min(...scales(".staff > svg")) < 0.54 && "notation too small",
    Math.min(...scales(".chart > svg")) < 0.84 && "chart too small",
  ].filter(Boolean);
}"""
FAULTS = """async () => {
  const { violations } = await axe.run({ resultTypes: ["violations"] });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id} at ${nodes[0].target}`);
}"""
TABLET, PHONE = {"width": 820, "height": 1100}, {"width": 390, "height": 800}


def one_line():
    """32 bars, marked as a single line."""
    return kern("ABCD" * 4, LONG).replace("}\n=\n{", "\n=\n")


def tablet(new_page):
    page = new_page(viewport=TABLET)
    page.add_init_script(AXE_SCRIPT)
    return page


def faults_of(page):
    found = page.evaluate(FAULTS) + page.evaluate(MISFITS)
    page.set_viewport_size(PHONE)
    found += [f"{fault} on a phone" for fault in page.evaluate(MISFITS)]
    page.set_viewport_size(TABLET)
    return found


def pages_of(study, kind, names):
    """The addresses that give this person a whole page."""
    things = study.things(kind)
    for name in names:
        address = address_of(name, things)
        if kind in TABLE[name].read and not address.startswith("/api/"):
            response = study.clients[kind].get(address)
            if (
                response.status_code == 200
                and not response.streaming
                and b"<!DOCTYPE html>" in response.content
            ):
                yield address


@pytest.mark.slow
def test_every_page(new_page, sign_in, transactional_db):
    study = Study()
    make_melody(LONG, one_line(), study.norm)
    Norm.objects.filter(pk=study.norm.pk).update(name=LONG)
    MelodyRecord.objects.update(title=LONG)
    study.derive()
    faults = {}
    for kind, names in ("anonymous", ["login", "forgotten-password", "link"]), ("all roles", TABLE):
        addresses = list(pages_of(study, kind, names))
        run_jobs()  # those that the first visit started, so that the pages show their results
        page = tablet(new_page)
        if kind in study.people:
            sign_in(page, study.people[kind])
        for address in addresses:
            page.goto(address)
            faults[address] = faults_of(page)
    assert len(faults) > 55
    assert {address: found for address, found in faults.items() if found} == {}


def test_planted_faults_are_noticed(new_page):
    page = tablet(new_page)
    page.goto("/sign-in/")
    svg = '<svg width="600" viewBox="0 0 6 1"></svg>'
    planted = f'<input><canvas width="900"></canvas><p class="chart staff">{svg * 2}</p>'
    page.locator("main").evaluate("(main, html) => main.insertAdjacentHTML('beforeend', html)", planted)
    unlabelled, too_wide, *_, notation, chart = faults_of(page)
    assert unlabelled.startswith("label at")
    assert too_wide.endswith("too wide")
    assert (notation, chart) == ("notation too small on a phone", "chart too small on a phone")


def test_a_very_long_line_scrolls_and_stays_legible(new_page, sign_in):
    make_melody("Long", one_line())
    page = tablet(new_page)
    sign_in(page, make_person("Researcher", RESEARCHER))
    page.goto("/melodies/Long/")
    staff = page.locator(".staff > svg")
    assert staff.bounding_box()["width"] > 0.6 * float(staff.get_attribute("width")) > 820
    assert faults_of(page) == []
