"""The walk through the site, and its report."""

import html
import re
from collections.abc import Iterator
from urllib.parse import urljoin
from uuid import uuid4

from annotations.models import Assignment
from annotations.rating.worksheet import Worksheet
from benchmarks.site.jobs import finish_jobs
from benchmarks.site.requests import Answer, Timing, Visitor
from benchmarks.site.visits import Things, Visit, left_out, reads, writes
from testbed.access.visiting import address_of

RATING_PAGE, SAVING = 15, 8
HEADING = (
    f"{'cold ms':>9}{'ratio':>7}{'again ms':>10}{'ratio':>8}{'queries':>8}{'peak MB':>8}{'kB':>8}  request"
)
_DOWNLOAD = re.compile(r'href="([^"]*download=[^"]*)"')
_ANSWERED_WITH_THE_OUTCOME = {"api-round-open", "api-round-raters"}  # on the page, these are jobs
_HASHING = {"login", "link", "change-password", "hidden-answers"}


def _exemption(visit: Visit, answer: Answer) -> str:
    if visit.method == "POST" and visit.name in _HASHING:
        return "hashes a password"
    if visit.address.startswith("/api/") and answer.is_file:
        return "a script waits for its file"
    if visit.name in _ANSWERED_WITH_THE_OUTCOME:
        return "a script waits for the outcome"
    return ""


class Walk:
    """`over` holds the requests that passed their limit. That of a first request is twice `limit`."""

    def __init__(self, visitor: Visitor, things: Things, limit: int, only: str) -> None:
        self.visitor, self.things, self.limit, self.only = visitor, things, limit, re.compile(only)
        self.timed: list[tuple[Visit, Timing]] = []
        self.over: list[str] = []
        # Nothing of a write or a file is kept for next time, so each is a first request.
        self.work_limit = self.first_limit = 2 * limit

    def run(self) -> None:
        reading, writing, saving = list(reads(self.things)), list(writes(self.things)), self._edits()
        if missing := left_out([*reading, *writing, save := next(saving)]):
            raise SystemExit(f"Not timed: {', '.join(missing)}. Add them to benchmarks/site/visits.py.")
        print(f"\nReading\n{HEADING}")
        downloads: dict[tuple[str, str], Visit] = {}
        for visit in filter(self._wanted, reading):
            if "format=csv" in visit.address:
                downloads[visit.name, ""] = visit
                continue
            page = self._read(visit, RATING_PAGE if visit.name == "rate" else self.limit)
            for link in map(html.unescape, _DOWNLOAD.findall(page)):
                download = Visit(visit.name, urljoin(visit.address, link))
                key = visit.name, link.rpartition("download=")[2]
                # The address with the fewest filters gives the largest file.
                downloads[key] = min(downloads.get(key, download), download, key=lambda v: len(v.address))
        print(f"\nSaving a rating, committed\n{HEADING}")
        if self._wanted(save):
            self._report(save, self.visitor.time(save, fresh=lambda: next(saving)), SAVING)
        print(f"\nOther writes, rolled back\n{HEADING}")
        for visit in filter(self._wanted, writing):
            self._report(visit, self.visitor.time(visit, undo=True), self.work_limit)
        print(f"\nDownloads (a large one starts a job)\n{HEADING}")
        for visit in filter(self._wanted, downloads.values()):
            self._read(visit, self.work_limit)

    def _read(self, visit: Visit, limit: int) -> str:
        """Time it once the jobs that it waits for are done. Returns the page."""
        answer = self.visitor.send(visit)
        while "made=" not in answer.location and finish_jobs():
            answer = self.visitor.send(visit)
        is_download = answer.is_file or "made=" in answer.location
        self._report(visit, self.visitor.time(visit), self.work_limit if is_download else limit)
        if "made=" in answer.location:
            finish_jobs()
            if not self.visitor.send(Visit(visit.name, answer.location)).is_file:
                raise SystemExit(f"The job for {visit.address} made no file.")
        return answer.start.decode(errors="ignore")

    def _wanted(self, visit: Visit) -> bool:
        return bool(self.only.search(f"{visit.method} {visit.address}"))

    def _edits(self) -> Iterator[Visit]:
        """Each changes the same rating, from whatever it is."""
        while True:
            sheet = Worksheet(Assignment.objects.get(pk=self.things["assignment"]))
            name = str(sheet.items[0])
            seen = sheet.answers[name]
            edit = {"id": str(uuid4()), "name": name, "value": "1" if seen == "2" else "2", "previous": seen}
            address = address_of("assignment-answers", self.things)
            yield Visit("assignment-answers", address, "POST", {"edits": [edit]})

    def _report(self, visit: Visit, timing: Timing, limit: int) -> None:
        answer, cold, repeated, nothing, peak = timing
        label = f"{visit.method} {visit.address.replace(self.things['secret'], '…')}".rstrip("?")
        # No melody of the site has a second voice to choose.
        if answer.status >= 400 and (visit.name, answer.status) != ("api-melody-voice", 409):
            raise SystemExit(f"{label} answered {answer.status}: {answer.start[:300]!r}")
        if visit.method != "GET" and not answer.wrote:
            label += "  (changes nothing)"
        if why := _exemption(visit, answer):
            label += f"  (no limit: {why})"
        else:
            self.timed.append((visit, timing))
            for kind, seconds, most in ("first", cold, self.first_limit), ("again", repeated, limit):
                if seconds > most * nothing:
                    self.over.append(f"{label.partition('  ')[0]}, {kind}: {seconds / nothing:.1f}")
                    label += f"  OVER {most} ({kind})"
        print(
            f"{1000 * cold:9.1f}{cold / nothing:7.0f}{1000 * repeated:10.1f}{repeated / nothing:8.1f}"
            f"{answer.queries:8}{peak / 1e6:8.1f}{answer.size / 1000:8.0f}  {label}",
            flush=True,
        )
