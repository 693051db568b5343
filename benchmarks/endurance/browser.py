"""A signed-in person's requests, and sending a request until it is answered."""

import csv
import io
import time
from collections.abc import Callable, Sequence
from itertools import cycle
from typing import Any

import requests

from testbed.ledger import Ledger

PAGE_TIMEOUT = 20  # as in static/js/groundwork/api.js
RETRY_SECONDS = 3
PATIENCE_SECONDS = 300


class Browser:
    """Takes the servers in turn, as a load balancer does."""

    def __init__(self, urls: Sequence[str], link: str) -> None:
        self.urls, self._in_turn = urls, cycle(urls)
        self.session = requests.Session()
        self.session.trust_env = False
        self.request("GET", link, timeout=120).raise_for_status()

    def request(
        self, method: str, path: str, timeout: float = PAGE_TIMEOUT, **body: Any
    ) -> requests.Response:
        headers = {"X-CSRFToken": self.session.cookies.get("csrftoken") or ""}
        url = next(self._in_turn) + path
        return self.session.request(
            method, url, headers=headers, timeout=timeout, allow_redirects=False, **body
        )

    def post(self, path: str, **body: Any) -> requests.Response:
        response = self.request("POST", path, timeout=120, **body)
        response.raise_for_status()
        return response

    def download(self, path: str) -> bytes:
        response = self.request("GET", path, timeout=120)
        response.raise_for_status()
        return response.content

    def table(self, path: str) -> list[dict[str, str]]:
        return list(csv.DictReader(io.StringIO(self.download(path).decode("utf-8-sig"))))


def patiently(ledger: Ledger, what: str, send: Callable[[], requests.Response]) -> requests.Response:
    """Each failure is noted in the ledger. A refusal (409) is an answer."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while (start := time.monotonic()) < deadline:
        try:
            response = send()
        except requests.RequestException as error:
            ledger.failures.append("timed out" if isinstance(error, requests.Timeout) else "no answer")
        else:
            if response.status_code < 300 or response.status_code == 409:
                ledger.seconds[what].append(time.monotonic() - start)
                return response
            ledger.failures.append(f"status {response.status_code}")
            if response.status_code < 500:
                raise RuntimeError(f"{response.url} answered {response.status_code}: {response.text[:500]}")
        time.sleep(RETRY_SECONDS)
    raise TimeoutError(f"“{what}” was not answered in {PATIENCE_SECONDS} s")
