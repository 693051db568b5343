"""The walk through the site, and its report."""

import html
import re
from collections.abc import Iterator
from urllib.parse import urljoin
from uuid import uuid4

from annotations.models import Assignment
from annotations.rating.worksheet import Worksheet
from benchmarks.site.jobs import finish_jobs
from benchmarks.site.requests import Timing, Visitor
from benchmarks.site.visits import Things, Visit, left_out, reads, writes
from testbed.access.visiting import address_of

RATING_PAGE, SAVING = 15, 8
HEADING = (
    f"{'cold ms':>9}{'ratio':>7}{'again ms':>10}{'ratio':>8}{'queries':>8}{'peak MB':>8}{'kB':>8}  request"
)
_DOWNLOAD = re.compile(r'href="([^"]*download=[^"]*)"')


class Walk:
    """`over` holds the requests that took more than their limit when repeated."""

    def __init__(self, visitor: Visitor, things: Things, limit: int, only: str) -> None:
        self.visitor, self.things, self.limit, self.only = visitor, things, limit, re.compile(only)
        self.timed: list[tuple[Visit, Timing]] = []
        self.over: list[str] = []

    def run(self) -> None:
        reading, writing, saving = list(reads(self.things)), list(writes(self.things)), self._edits()
        if missing := left_out([*reading, *writing, save := next(saving)]):
            raise SystemExit(f"Not timed: {', '.join(missing)}. Add them to benchmarks/site/visits.py.")
        print(f"\nReading (a file has no limit)\n{HEADING}")
        downloads: dict[tuple[str, str], Visit] = {}
        for visit in filter(self._wanted, reading):
            if "format=csv" in visit.address:
                downloads[visit.name, ""] = visit
                continue
            page = self.visitor.send(visit).start.decode(errors="ignore")
            if finish_jobs():
                page = self.visitor.send(visit).start.decode(errors="ignore")
            self._report(visit, self.visitor.time(visit), RATING_PAGE if visit.name == "rate" else self.limit)
            for link in map(html.unescape, _DOWNLOAD.findall(page)):
                download = Visit(visit.name, urljoin(visit.address, link))
                key = visit.name, link.rpartition("download=")[2]
                # The address with the fewest filters gives the largest file.
                downloads[key] = min(downloads.get(key, download), download, key=lambda v: len(v.address))
        print(f"\nSaving a rating, committed\n{HEADING}")
        if self._wanted(save):
            self._report(save, self.visitor.time(save, fresh=lambda: next(saving)), SAVING)
        print(f"\nOther writes, rolled back (no limit)\n{HEADING}")
        for visit in filter(self._wanted, writing):
            self._report(visit, self.visitor.time(visit, undo=True))
        print(f"\nExports (no limit; a long one is made once)\n{HEADING}")
        for visit in filter(self._wanted, downloads.values()):
            self._report(visit, self.visitor.time(visit))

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

    def _report(self, visit: Visit, timing: Timing, limit: int | None = None) -> None:
        answer, cold, repeated, nothing, peak = timing
        label = f"{visit.method} {visit.address.replace(self.things['secret'], '…')}".rstrip("?")
        # No melody of the site has a second voice to choose.
        if answer.status >= 400 and (visit.name, answer.status) != ("api-melody-voice", 409):
            raise SystemExit(f"{label} answered {answer.status}: {answer.start[:300]!r}")
        if visit.method != "GET" and not answer.wrote:
            label += "  (changes nothing)"
        if limit and not answer.is_file:
            self.timed.append((visit, timing))
            if repeated > limit * nothing:
                self.over.append(f"{label}: {repeated / nothing:.1f}")
                label += f"  OVER {limit}"
        print(
            f"{1000 * cold:9.1f}{cold / nothing:7.0f}{1000 * repeated:10.1f}{repeated / nothing:8.1f}"
            f"{answer.queries:8}{peak / 1e6:8.1f}{answer.size / 1000:8.0f}  {label}",
            flush=True,
        )
