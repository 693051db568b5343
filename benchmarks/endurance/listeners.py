"""Simulated participants of a listening study."""

import re
import time
from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Any
from uuid import uuid4

import requests

from benchmarks.endurance.browser import PAGE_TIMEOUT, patiently
from benchmarks.endurance.study import Study
from testbed.ledger import Answer

CLASS_SIZE = 100  # behind one address


class Listener:
    """Does what the pages do. A request that fails is sent again, as on reloading."""

    def __init__(self, number: int, study: Study, pause: float) -> None:
        self.number, self.pause, self.ledger = number, pause, study.ledger
        self.url, self.link = study.browser().urls[0], study.listening_link
        self.chance, self.session = Random(number), requests.Session()
        self.session.trust_env = False
        self.session.headers["X-Forwarded-For"] = f"192.0.2.{number // CLASS_SIZE % 256}"
        self.saved: dict[int, str] = {}  # by assignment

    def take_part(self) -> None:
        with self.session:
            page = self._call("open the link", "GET", f"{self.link}?PROLIFIC_PID=simulated-{self.number}")
            page = self._send("consent", page)
            page = self._send("answer the questions", page, q1=self.number)
            pitches = re.findall(r"\d+", re.findall(r'data-pitches="(.*?)"', page.text)[0])
            direction = "up" if pitches == sorted(pitches) else "down"
            page = self._send("get a share", page, notes=len(pitches), direction=direction)
            while "/pairs/" in page.url:
                page = self._rate(page.request.path_url)
            self.ledger.require("completion-code" in page.text, f"{self.number} got no completion code.")

    def _rate(self, pair: str) -> requests.Response:
        self._save(pair, {"log:play": "first"})
        time.sleep(self.pause * self.chance.uniform(0.5, 1.5))
        self._save(pair, {"log:play": "second"})
        value = str(self.chance.randint(1, 7))
        if self._save(pair, {"overall": value, "log:seconds": "4.2"}):
            self.saved[int(pair.split("/")[-2])] = value
        following = self._call("submit a pair", "POST", f"{pair}submit/", json={}).json()["page"]
        return self._call("open a pair", "GET", following)

    def _save(self, pair: str, answers: dict[str, str]) -> bool:
        edits = [{"id": str(uuid4()), "name": name, "value": value} for name, value in answers.items()]
        answer = self._call("a participant's save", "POST", f"{pair}answers/", json={"edits": edits}).json()
        saved = all(outcome["status"] == "saved" for outcome in answer["outcomes"])
        self.ledger.require(saved, f"{pair}: {answer['outcomes']}")
        return saved

    def _send(self, what: str, page: requests.Response, **typed: object) -> requests.Response:
        hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', page.text))
        return self._call(what, "POST", page.request.path_url, data=hidden | typed)

    def _call(self, what: str, method: str, path: str, **body: Any) -> requests.Response:
        def send() -> requests.Response:
            headers = {"X-CSRFToken": self.session.cookies.get("csrftoken") or ""}
            return self.session.request(
                method, self.url + path, headers=headers, timeout=PAGE_TIMEOUT, **body
            )

        response = patiently(self.ledger, what, send)
        response.raise_for_status()
        return response


def note_ratings(study: Study, listeners: Sequence[Listener]) -> None:
    """In the ledger. A participant's page does not say which melodies it plays."""
    work = {one.id: one for own in study.work(study.listening).values() for one in own}
    for listener in listeners:
        study.ledger.saved += [
            Answer(*work[pk][1:], "overall", value) for pk, value in listener.saved.items()
        ]


def check_listeners(study: Study, listeners: Sequence[Listener], share: int) -> None:
    """The questionnaire, where each gave their own number, says who is who."""
    ledger, page = study.ledger, f"/rounds/{study.listening}/participants/"
    rows = study.browser().table(f"{page}?download=participants.csv")
    names = {row["1. Number"]: row["rater"] for row in rows if row["finished"] == "yes"}
    ids = [row for row in study.browser().table(f"{page}?download=ids.csv") if row["completed"] == "yes"]
    ledger.require(
        len(rows) == len(names) == len(ids) == len(listeners),
        f"Of {len(listeners)} participants {len(rows)} are listed, {len(names)} finished, {len(ids)} ids.",
    )
    work = study.work(study.listening)
    for listener in listeners:
        own = {one.id for one in work[names.get(str(listener.number), "")]}
        ledger.require(len(own) == share and own == listener.saved.keys(), f"{listener.number} has {own}.")
    counts = Counter(one.variant for own in work.values() for one in own).values()
    ledger.require(max(counts) - min(counts) <= 1, "The pairs did not go out evenly.")
    print(f"Each of {len(counts)} pairs went to between {min(counts)} and {max(counts)} participants")
