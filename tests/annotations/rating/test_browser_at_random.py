"""Random keys and clicks on the rating page, in two tabs, while the network comes and goes.

After each step the page must show the values that were given, and no others. At intervals the network comes
back, and the page as it was, the page once saved, a reload and the database must all agree.

For a long run, set TUNEKIN_TEST_RATING_STEPS (as in 5000), and TUNEKIN_TEST_SEED to vary it.
"""

import os
from collections import defaultdict
from random import Random
from time import monotonic

import pytest
from playwright.sync_api import Error

from annotations.models import Assignment, Description
from annotations.scheme import MODE_GROUPS, Scheme
from groundwork.roles import RATER
from tests.factories import make_norm, make_person, make_round

STEPS = int(os.environ.get("TUNEKIN_TEST_RATING_STEPS", "150"))
SEED = os.environ.get("TUNEKIN_TEST_SEED", "1")
SCHEME = Scheme(("rhythm", "mode"), ("contour", "mode"))
VALUES = {"0": "0", "1": "1", "2": "2", "n": "NA"}
ARROWS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"]
OTHER_KEYS = [*ARROWS * 2, *"pphlwsdfmmcab", "Shift+P", "Shift+P", "Space", "Tab", "Escape", "Escape"]
FIRST_PITCH = 60

COUNT_REQUESTS = """
window.requests = 0;
const plainFetch = fetch;
window.fetch = (...given) => {
  window.requests++;
  const response = plainFetch(...given);
  response.then((r) => r.clone().text()).catch(() => {}).then(() => setTimeout(() => window.requests--, 5));
  return response;
};
"""
LOOK = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const one = (selector) => all(selector)[0];
  if (!one("#saving")?.textContent) return null;
  const nameOf = (cell) => {
    const row = cell.closest(".line");
    if (!row) return cell.dataset.dimension;
    const paired = row.querySelector(".reference .staff")?.dataset.line ?? "none";
    return `${cell.dataset.dimension}:${paired}:${row.dataset.line}`;
  };
  const cells = (some) => Object.fromEntries(some.map((cell) => [nameOf(cell), cell.textContent]));
  return {
    assignment: Number(location.pathname.split("/")[2]),
    answers: {
      cells: cells(all(".cell")),
      filled: Object.keys(cells(all('.cell[data-mark="rule"]'))).sort(),
      fields: Object.fromEntries(all("[data-answer]").map((field) => [field.dataset.answer, field.value])),
      motifs: all("#motifs li:not(.removed) .play").map((motif) => motif.textContent).sort(),
    },
    semitones: Number(one("#transposition").value.replace("−", "-")),
    pitch: JSON.parse(one(".line .variant .staff").dataset.sound).notes[0][3],
    as_written: one('[data-command="as-written"]').ariaPressed === "true",
    current: all(".cell.current").map(nameOf)[0],
    in_field: document.activeElement.matches("input, select, textarea"),
    on_control: document.activeElement.matches("a, button:not(.cell)"),
    status: one("#saving").textContent,
    submitting: one('[data-command="submit"]').textContent === "Submitting…",
    turned_down: all("#answer-notices .error").map((notice) => notice.textContent),
    requests: window.requests,
  };
}"""


def by_the_rule(fields):
    first, second = fields["reference_mode"], fields["variant_mode"]
    if not (first and second):
        return ""
    minor = {"minor", "dorian", "phrygian"}
    return str((first == second) + ((first in minor) == (second in minor)))


def given_in(view):
    """The rater's own value for each cell that can have one."""
    cells, filled = view["answers"]["cells"], view["answers"]["filled"]
    return {name: "" if name in filled else value for name, value in cells.items() if ":none:" not in name}


def in_database(assignment):
    """What the page should show, read from the tables."""
    comparison = assignment.comparison
    pairing = {n: str(line or "none") for n, line in enumerate(assignment.pairing, 1)}
    names = [*SCHEME.whole, *(f"{d}:{line}:{n}" for n, line in pairing.items() for d in SCHEME.per_line)]
    ratings = {
        f"{r.dimension}:{r.reference_line or 'none'}:{r.variant_line}" if r.variant_line else r.dimension: r
        for r in assignment.ratings.filter(shelved=False)
    }
    fields = {f"pairing:{n}": line for n, line in pairing.items()} | {"comment": assignment.comment}
    for side in ("reference", "variant"):
        described = Description.objects.filter(version=getattr(comparison, side)).first() or Description()
        fields |= {f"{side}_form": described.form, f"{side}_mode": described.mode}
    return {
        "cells": dict.fromkeys(names, "") | {name: rating.value for name, rating in ratings.items()},
        "filled": sorted(name for name, rating in ratings.items() if rating.by_rule),
        "fields": fields,
        "motifs": sorted(assignment.motifs.values_list("name", flat=True)),
    }


def check_rule(answers):
    for name, value in answers["cells"].items():
        if name in answers["filled"] or (name.startswith("mode") and not value):
            assert (name[:4], value) == ("mode", by_the_rule(answers["fields"])), name


class Session:
    """A simulated rater, and what they know they have answered."""

    def __init__(self, page, assignments):
        self.chance, self.assignments = Random(SEED), assignments
        self.context = page.context
        self.context.add_init_script(COUNT_REQUESTS)
        self.page, self.other = page, self.context.new_page()
        self.network = "up"
        self.given = defaultdict(dict)
        self.submitted = set()
        self.repeated = {}  # for each tab, how many values its last R gave
        self.log = []
        for tab in (self.other, self.page):
            tab.goto(f"/rate/{assignments[0]}/")
        self.view = self.look()

    def look(self, until=lambda view: True):
        deadline, view = monotonic() + 20, None
        while monotonic() < deadline:
            try:
                view = self.page.evaluate(LOOK)
            except Error as error:
                if "navigation" not in str(error):
                    raise
                continue
            if view and until(view):
                return view
            if self.page.url.endswith("/rate/"):
                self.page.goto(f"/rate/{self.chance.choice(self.assignments)}/")
            self.page.wait_for_timeout(10)
        raise AssertionError(f"The page stayed at {view}")

    def as_given(self, view):
        known = self.given[view["assignment"]]
        return given_in(view) == {name: known.get(name, "") for name in given_in(view)}

    def press(self, *keys):
        self.log += keys
        for key in keys:
            self.page.keyboard.press(key)

    def click(self, selector, clicks=1):
        if count := self.page.locator(selector).count():
            nth = self.chance.randrange(count)
            self.log.append(f"{selector} #{nth} ×{clicks}")
            self.page.locator(selector).nth(nth).click(click_count=clicks)

    def step(self):
        action = self.chance.choices(list(ACTIONS), list(ACTIONS.values()))[0]
        self.log.append(f"[{action.__name__}]")
        action(self)
        self.view = view = self.look()
        assert self.as_given(view), (given_in(view), self.given[view["assignment"]])
        assert view["turned_down"] == []
        assert view["pitch"] == FIRST_PITCH + view["semitones"]
        if not view["in_field"]:
            check_rule(view["answers"])

    def leave_field(self):
        if self.view["in_field"] or self.view["on_control"]:
            self.press("Escape")
            self.view = self.look()

    def note_changes(self):
        """Takes what the page shows for what was meant, and gives each change as (before, after)."""
        known, now = self.given[self.view["assignment"]], given_in(self.look())
        changes = [
            (known.get(name, ""), value) for name, value in now.items() if known.get(name, "") != value
        ]
        known.update(now)
        return changes

    def give_value(self):
        key = self.chance.choice(list(VALUES))
        if by_key := self.chance.random() < 0.8:
            self.press(key)
        else:
            self.leave_field()
            self.click(f'[data-command="rate-{VALUES[key]}"]')
        if self.view["current"] and not (by_key and self.view["in_field"]):
            self.given[self.view["assignment"]][self.view["current"]] = VALUES[key]

    def take_back(self):
        self.leave_field()
        if self.chance.random() < 0.5:
            self.press("Backspace")
        else:
            self.click('[data-command="take-back"]', self.chance.choice([1, 2]))
        left = [after for _, after in self.note_changes()]
        assert not any(left)
        assert len(left) <= self.repeated.pop(self.page, 1)

    def repeat(self):
        self.leave_field()
        self.press("r")
        if changes := self.note_changes():
            self.repeated[self.page] = len(changes)
        assert not any(before for before, _ in changes)

    def press_other_key(self):
        key = self.chance.choice(OTHER_KEYS)
        if key == "Space" and self.view["on_control"]:
            self.leave_field()
        self.press(key)
        if key in ("h", "l", "w"):
            self.look(lambda view: not view["requests"])

    def click_in_row(self):
        self.click(self.chance.choice([".cell", ".line .play", ".line .staff > svg"]))

    def choose_by_mouse(self):
        """Ends with a value, which must go to a cell and leave the list alone."""
        chosen = self.chance.choice(self.page.locator("#worksheet select").all())
        name = chosen.get_attribute("data-answer")
        chosen.dispatch_event("pointerdown")
        chosen.focus()
        options = chosen.locator("option").evaluate_all("(options) => options.map(({ value }) => value)")
        value = self.chance.choice(options)
        self.log.append(f"{name}={value}")
        if value != chosen.input_value():
            chosen.select_option(value)
        self.view = self.look() | {"in_field": False}
        if name.startswith("pairing"):
            assert self.view["current"].endswith(name.removeprefix("pairing"))
        self.give_value()
        assert chosen.input_value() == value

    def name_mode_by_keys(self):
        self.leave_field()
        typed = list(self.chance.choice(list(MODE_GROUPS))[:3])
        self.press("m", *self.chance.choice([typed, self.chance.choices(ARROWS[2:], k=3)]), "Escape")

    def mark_motif(self):
        self.leave_field()
        self.press("t", "ArrowRight", "Shift+ArrowRight", "Enter", "ArrowDown", "Enter")
        self.press(*self.chance.choices("xyz012", k=2), *str(len(self.log)), "Enter", "Escape")
        assert len(self.look()["answers"]["motifs"]) == len(self.view["answers"]["motifs"]) + 1

    def remove_or_restore_motif(self):
        before = len(self.view["answers"]["motifs"])
        text = "Undo" if before < 3 and self.chance.random() < 0.5 else "Remove"
        self.click(f'#motifs .link:text-is("{text}")', self.chance.choice([1, 2]))
        assert len(self.look()["answers"]["motifs"]) - before in (
            (0, 1) if text == "Undo" else (-min(before, 1),)
        )

    def submit(self):
        self.leave_field()
        self.page.evaluate("window.stayed = true")
        self.press("Enter")
        self.look(lambda view: not view["submitting"])
        if not self.page.evaluate("window.stayed"):
            self.submitted.add(self.view["assignment"])
        self.look(self.as_given)

    def open_comparison(self):
        if self.network != "offline":
            self.page.goto(f"/rate/{self.chance.choice(self.assignments)}/")
            self.look(lambda view: not view["requests"])

    def switch_tab(self):
        self.leave_field()
        self.page, self.other = self.other, self.page
        self.page.bring_to_front()
        self.page.wait_for_timeout(100)  # about the least a person takes
        self.look(self.as_given)

    def lose_network(self):
        if self.network != "up":
            return
        self.look(lambda view: not view["requests"])
        self.network = self.chance.choice(["offline", "requests lost", "answers lost"])
        self.log.append(self.network)
        if self.network == "offline":
            self.context.set_offline(True)
        else:
            self.context.route("**/api/**", self.lose)

    def lose(self, route):
        if self.network == "answers lost":
            route.fetch()
        route.abort()

    def compare(self):
        self.leave_field()
        for unfinished in self.page.locator("[data-answer]:invalid").all()[::-1]:
            unfinished.fill("")
            self.press("Escape")
        shown = self.look()["answers"]
        self.context.set_offline(False)
        self.context.unroute_all(behavior="wait")
        self.network = "up"
        for tab in (self.page, self.other):
            tab.evaluate("dispatchEvent(new Event('online'))")
        saved = self.look(lambda view: view["status"].startswith("Saved") and not view["requests"])
        self.page.reload()
        reloaded = self.look(lambda view: view["status"].startswith("Saved"))
        assignment = Assignment.objects.get(pk=saved["assignment"])
        assert shown == saved["answers"] == reloaded["answers"] == in_database(assignment)
        assert (
            saved["status"]
            == reloaded["status"]
            == ("Saved, submitted" if assignment.submitted_at else "Saved")
        )
        assert reloaded["semitones"] == assignment.transposition
        assert saved["semitones"] == (0 if saved["as_written"] else assignment.transposition)
        for each in Assignment.objects.all():
            answers = in_database(each)
            check_rule(answers)
            assert self.as_given({"assignment": each.pk, "answers": answers})
            assert each.handed_in or each.pk not in self.submitted
            assert bool(each.submitted_at) == (each.handed_in and all(answers["cells"].values()))


ACTIONS = {
    Session.give_value: 26,
    Session.press_other_key: 26,
    Session.take_back: 5,
    Session.repeat: 3,
    Session.click_in_row: 6,
    Session.choose_by_mouse: 7,
    Session.name_mode_by_keys: 5,
    Session.mark_motif: 2,
    Session.remove_or_restore_motif: 3,
    Session.submit: 4,
    Session.open_comparison: 3,
    Session.switch_tab: 3,
    Session.lose_network: 5,
    Session.compare: 3,
}


@pytest.mark.slow
def test_the_page_a_reload_and_the_database_agree(page, sign_in, console):
    console.allow("ERR_FAILED", "ERR_INTERNET_DISCONNECTED")
    rater = make_person("Simulated rater", RATER)
    make_round([make_norm(forms=("AB", "aB", "Abb", "a"))], [rater], SCHEME)
    sign_in(page, rater)
    session = Session(page, list(rater.assignments.order_by("position").values_list("pk", flat=True)))
    try:
        for _ in range(STEPS):
            session.step()
        session.compare()
    finally:
        print("The last steps:", *session.log[-80:], "\nThe page before the last:", session.view)
