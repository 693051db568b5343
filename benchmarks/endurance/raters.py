"""Simulated raters. Like static/js/rating/outbox.js, they send an edit under one id until it is answered."""

import threading
import uuid
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle
from random import Random
from typing import Any

import requests

from annotations.scheme import MODE_GROUPS, VALUES
from benchmarks.endurance.browser import Browser, patiently
from benchmarks.endurance.study import Study, Work
from testbed.ledger import Answer, Ledger

TABS = 2


class Tab:
    """One of a rater's browser tabs. Each has comparisons of its own, and only the first names modes."""

    def __init__(self, browser: Browser, ledger: Ledger, work: Sequence[Work], number: int) -> None:
        self.browser, self.ledger, self.work, self.names_modes = browser, ledger, work, number == 0
        self.chance = Random(f"{work[0].round} {work[0].rater} {number}")

    def rate(self, pause: float, stop: threading.Event, *, once: bool) -> None:
        lost: set[Work] = set()
        for work in self.work if once else cycle(self.work):
            if stop.is_set() or len(lost) == len(self.work):
                return
            if work not in lost and not self._rate_comparison(work, pause, stop):
                lost.add(work)

    def _rate_comparison(self, work: Work, pause: float, stop: threading.Event) -> bool:
        """False once the site refuses."""
        self._call("open a comparison", "GET", f"/rate/{work.id}/")
        state = self._call("read the answers", "GET", f"/api/assignments/{work.id}/answers/").json()
        rated = sorted(name for name in state["answers"] if name.startswith(("rhythm", "contour")))
        for name in state["missing"] or rated:
            if stop.wait(pause * self.chance.expovariate(1)):
                return True
            edits = self._edits(name, state["answers"])
            state = self._save(work, edits)
            if any(outcome["status"] != "saved" for outcome in state["outcomes"]):
                return False
        return self._call("submit", "POST", f"/api/assignments/{work.id}/submit/").ok

    def _edits(self, name: str, answers: dict[str, str]) -> list[dict[str, str]]:
        """Mostly one rating. At times three tries at it, a comment or a mode."""
        choices = [(name, list(VALUES))] * self.chance.choice([1, 1, 1, 3])
        if self.chance.random() < 0.1:
            choices.append(("comment", [f"Simulated remark {n}" for n in range(3)]))
        if self.names_modes and self.chance.random() < 0.3:
            choices.append((self.chance.choice(["reference_mode", "variant_mode"]), list(MODE_GROUPS)))
        edits = []
        for answer, values in choices:
            previous = answers.get(answer, "")
            answers[answer] = self.chance.choice([value for value in values if value != previous])
            edits.append(
                {"id": str(uuid.uuid4()), "name": answer, "value": answers[answer], "previous": previous}
            )
        return edits

    def _save(self, work: Work, edits: list[dict[str, str]]) -> dict[str, Any]:
        def send() -> dict[str, Any]:
            path = f"/api/assignments/{work.id}/answers/"
            return self._call("save", "POST", path, json={"edits": edits}).json()

        # Another tab sends the same edits at the same time; or an answer got lost, and they are sent again.
        luck = self.chance.random()
        if luck < 0.05:
            with ThreadPoolExecutor(1) as pool:
                other = pool.submit(send)
                states = [send(), other.result()]
        else:
            states = [send() for _ in range(2 if luck < 0.1 else 1)]
        for edit, *outcomes in zip(edits, *(state["outcomes"] for state in states), strict=True):
            answer, outcome = Answer(*work[1:], edit["name"], edit["value"]), outcomes[0]
            self.ledger.repeats += [answer] * (len(outcomes) - 1)
            self.ledger.require(outcome["status"] == outcomes[-1]["status"], f"{answer} got {outcomes}")
            if outcome["status"] == "saved":
                self.ledger.saved.append(answer)
            else:
                self.ledger.refusals.append(outcome["detail"])
                self.ledger.require(
                    outcome["status"] == "refused" and outcome["detail"], f"{answer}: {outcome}"
                )
        return states[-1]

    def _call(self, what: str, method: str, path: str, **body: Any) -> requests.Response:
        return patiently(self.ledger, what, lambda: self.browser.request(method, path, **body))


class Raters:
    def __init__(self, study: Study, pool: ThreadPoolExecutor, pause: float, once: bool) -> None:
        self.study, self.pool, self.pause, self.once = study, pool, pause, once
        self.stop = threading.Event()
        self.running: dict[str, list[Future[None]]] = {}

    def start(self, round_id: int) -> None:
        """Set to work those of the round's raters who are not at it yet."""
        for rater, work in self.study.work(round_id).items():
            if rater not in self.running:
                browser, count = self.study.browser(rater), min(TABS, len(work))
                tabs = [Tab(browser, self.study.ledger, work[n::count], n) for n in range(count)]
                self.running[rater] = [
                    self.pool.submit(tab.rate, count * self.pause, self.stop, once=self.once) for tab in tabs
                ]

    def wait(self) -> None:
        for tabs in self.running.values():
            for tab in tabs:
                tab.result()


@contextmanager
def rating(study: Study, round_id: int, pause: float, *, once: bool = False) -> Iterator[Raters]:
    """Each rater saves every `pause` seconds on average. On leaving, every edit has been answered."""
    with ThreadPoolExecutor(TABS * len(study.links)) as pool:
        raters = Raters(study, pool, pause, once)
        try:
            raters.start(round_id)
            yield raters
        finally:
            raters.stop.set()
        raters.wait()
