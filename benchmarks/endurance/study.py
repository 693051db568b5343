"""A site of the script's own in a temporary folder, and what its curator does and reads."""

import io
import json
import os
import re
import signal
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, redirect_stdout
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import psycopg2

from annotations.rating.answers import Item
from benchmarks.endurance.browser import Browser
from testbed.ledger import Answer, Ledger
from testbed.shared_data import shared_data
from testbed.sites import Running, Site, wait_for
from tunekin.database.embedded import EmbeddedDatabase
from tunekin.home import make_home

ALL_MELODIES = 15_493
IMPORTED = "File "  # how the name of an uploaded round begins
_WORK = "round.name, rater.username, reference.record_id, variant.record_id"
_ASSIGNMENTS = """annotations_assignment work
    JOIN auth_user rater ON rater.id = work.rater_id
    JOIN annotations_comparison comparison ON comparison.id = work.comparison_id
    JOIN annotations_round round ON round.id = comparison.round_id
    JOIN corpus_melodyversion reference ON reference.id = comparison.reference_id
    JOIN corpus_melodyversion variant ON variant.id = comparison.variant_id"""
JOBS = "groundwork_job job JOIN django_tasks_database_dbtaskresult task ON task.id = job.task_id"
# That one only fills a cache, for minutes, and gives way to any other job.
NEEDED = "job.name <> 'engraving ahead'"


class Work(NamedTuple):
    id: int
    round: str
    rater: str
    reference: str
    variant: str


class Study:
    def __init__(self, home: Path, stack: ExitStack) -> None:
        self.home, self.stack = home, stack
        # With a proxy, participants can come from several addresses.
        self.site = Site(home, TUNEKIN_PROXIES="1", TMPDIR=str(home / "scratch"))
        self.database = EmbeddedDatabase(home)
        self.ledger = Ledger()
        self.servers: list[Running] = []
        self.links: dict[str, str] = {}
        self.browsers: dict[str, Browser] = {}
        self.listening, self.listening_link = 0, ""  # the id and the link of the listening study

    def serve(self, *options: str) -> Running:
        """Start `tunekin serve`, and do not wait for it."""
        self.servers.append(self.stack.enter_context(self.site.started("serve", *options, until="")))
        return self.servers[-1]

    def seed(self, raters: int, *, share: int, spare: int = 0, rounds: int = 1, pairs: int = 0) -> None:
        for server in self.servers:
            wait_until_serving(server)
        script = Site(self.home, (sys.executable, "-m", "benchmarks.endurance.seed"))
        printed = script.run(*map(str, (raters, spare, rounds, share, pairs))).stdout
        self.listening, (self.links, self.listening_link) = rounds + 1, json.loads(printed)
        self.browsers = {
            name: Browser([server.url for server in self.servers], link) for name, link in self.links.items()
        }
        self.wait_for_jobs()

    def browser(self, name: str = "Curator") -> Browser:
        return self.browsers[name]

    def query(self, sql: str, *parameters: object) -> list[Any]:
        """Only to read what no page tells."""
        with closing(psycopg2.connect(**self.database.address)) as connection, connection.cursor() as cursor:
            cursor.execute(sql, parameters)
            return cursor.fetchall()

    def work(self, round_id: int) -> dict[str, list[Work]]:
        work = defaultdict(list)
        chosen = "round.id = %s AND NOT work.withdrawn ORDER BY position, variant.record_id"
        for row in self.query(f"SELECT work.id, {_WORK} FROM {_ASSIGNMENTS} WHERE {chosen}", round_id):
            work[row[2]].append(Work(*row))
        return work

    def upload(self, archive: bytes) -> int:
        return self.browser().post("/import/files/", files={"files": ("krn.zip", archive)}).json()["upload"]

    def is_imported(self, upload: int) -> bool:
        mine = "job.id = (SELECT run_id FROM corpus_upload WHERE id = %s)"
        return bool(self.query(f"SELECT FROM {JOBS} WHERE {mine} AND task.finished_at IS NOT NULL", upload))

    def close(self, round_id: int) -> None:
        self.browser().post(f"/rounds/{round_id}/close/")

    def wait_for_jobs(self, seconds: int = 1800) -> None:
        deadline = time.monotonic() + seconds
        while left := self.query(f"SELECT title FROM {JOBS} WHERE task.finished_at IS NULL AND {NEEDED}"):
            if time.monotonic() > deadline:
                raise TimeoutError(f"Not finished after {seconds} s: {left}")
            time.sleep(0.5)

    def exported(self) -> list[Answer]:
        def rows(name: str) -> list[dict[str, str]]:
            return self.browser().table(f"/results/exchange/?download={name}.csv")

        def answer(row: dict[str, str], name: str, value: str) -> Answer:
            return Answer(row["round"], row["rater"], row["reference"], row["variant"], name, value)

        answers = [answer(row, "comment", row["comment"]) for row in rows("comments")]
        for row in rows("ratings"):
            lines = (int(row[side]) if row[side] else None for side in ("reference_line", "variant_line"))
            answers.append(answer(row, str(Item(row["dimension"], *lines)), row["value"]))
        for row in rows("forms-and-modes"):
            answers.append(Answer(row["round"], row["rater"], "", row["melody"], "variant_mode", row["mode"]))
        return [answer for answer in answers if not answer.round.startswith(IMPORTED)]

    def check_answers(self) -> None:
        """Call it when the rounds are closed."""
        self.ledger.check_export(self.exported())
        self.check_history()

    def check_history(self) -> None:
        rows = self.query(
            f"""SELECT {_WORK}, field, reference_line, variant_line, value FROM {_ASSIGNMENTS}
                JOIN annotations_change change ON change.assignment_id = work.id
                WHERE NOT round.imported ORDER BY change.id"""
        )
        self.ledger.check_history(Answer._make([*row[:4], str(Item(*row[4:7])), row[7]]) for row in rows)
        late = self.query(
            f"""SELECT FROM {_ASSIGNMENTS} JOIN annotations_change change ON change.assignment_id = work.id
                WHERE NOT round.imported AND change.at > round.closed_at"""
        )
        self.ledger.require(not late, f"{len(late):,} answers changed after their round had closed.")

    def check_imports(self, uploads: list[int], archive: bytes) -> None:
        """Each file was stored once, and exactly one of these uploads reports that it added it."""
        wanted = Counter(Path(name).stem for name in ZipFile(io.BytesIO(archive)).namelist())
        rows = [row for pk in uploads for row in self.browser().table(f"/import/{pk}/?download=report.csv")]
        added = Counter(row["melody"] for row in rows if row["result"] == "added")
        stored = Counter(
            row[0] for row in self.query("SELECT record_id FROM corpus_melodyversion") if row[0] in wanted
        )
        for what, found in (("reported as added", added), ("stored", stored)):
            self.ledger.require(
                found == wanted, f"{found.total():,} of {len(wanted):,} melodies were {what}."
            )
        self.ledger.require(len(rows) == len(uploads) * len(wanted), f"The reports have {len(rows):,} rows.")
        self.check_jobs()

    def files_outside_the_database(self) -> dict[str, int]:
        """The size of each, by its key."""
        inside = "SELECT key FROM groundwork_filepart"
        return dict(self.query(f"SELECT key, size FROM groundwork_storedfile WHERE key NOT IN ({inside})"))

    def orphans(self) -> list[str]:
        """Stored files that nothing refers to, bytes that belong to no stored file, and temporary files."""
        rows = self.query(
            """SELECT key FROM groundwork_storedfile WHERE id NOT IN (
                   SELECT original_id FROM corpus_mediafile UNION SELECT file_id FROM corpus_mediacopy
                   UNION SELECT storedfile_id FROM corpus_upload_stored_files)
               UNION (SELECT key FROM groundwork_filepart EXCEPT SELECT key FROM groundwork_storedfile)"""
        )
        in_the_folder = {path.name for path in self.home.glob("files/*")}
        temporary = [path.name for path in self.home.glob("scratch/*") if path.suffix != ".lock"]
        strays = in_the_folder - self.files_outside_the_database().keys()
        return [*(key for (key,) in rows), *strays, *temporary]

    def check_jobs(self) -> None:
        for title, error in self.query(f"SELECT title, error FROM {JOBS} WHERE status = 'FAILED'"):
            self.ledger.violations.append(f"“{title}” failed: {error}")

    def check_undisturbed(self) -> None:
        self.ledger.check_undisturbed()
        for server in self.servers:
            for line in re.findall(r".*(?:ERROR|Starting it again).*", server.output):
                self.ledger.violations.append(f"The server said: {line}")


def wait_until_serving(server: Running) -> None:
    wait_for(lambda: "Ctrl-C" in server.output or server.process.poll() is not None, 300)
    if server.process.returncode is not None:
        raise RuntimeError(f"tunekin serve did not start:\n{server.output}")


@cache
def _collection() -> tuple[ZipFile, list[str]]:
    source = ZipFile(io.BytesIO(shared_data("mtc-fs-inst/krn.zip").read_bytes()))
    return source, [name for name in source.namelist() if name.endswith(".krn")]


def zip_of(melodies: int, *, start: int = 0, prefix: str = "new") -> bytes:
    """Melodies of mtc-fs-inst, under ids that the study's own melodies do not have."""
    (source, names), packed = _collection(), io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for name in names[start : start + melodies]:
            archive.writestr(f"{prefix}-{Path(name).name}", source.read(name))
    return packed.getvalue()


@contextmanager
def new_home() -> Iterator[Path]:
    """A temporary folder for a site, which none of the user's settings reach."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    os.environ.pop("DATABASE_URL", None)
    for name in [name for name in os.environ if re.match("TUNEKIN_(?!TEST_)", name)]:
        del os.environ[name]
    with tempfile.TemporaryDirectory(prefix="tunekin-endurance-") as home:
        make_home(Path(home))
        Path(home, "scratch").mkdir()  # the site's temporary folder
        yield Path(home).resolve()


@contextmanager
def new_study() -> Iterator[Study]:
    """What its servers print is kept in a file if anything went wrong."""
    with new_home() as home:
        study, said, ended = Study(home, ExitStack()), io.StringIO(), False
        try:
            yield study
            ended = True
        finally:
            with redirect_stdout(said):
                study.stack.close()
            if study.database.is_running():  # left behind by a server that was killed
                with study.database.running():
                    pass
            if study.ledger.violations or not ended:
                with tempfile.NamedTemporaryFile("w", prefix="tunekin-", suffix=".log", delete=False) as log:
                    log.write(said.getvalue())
                print(f"The servers' output is in {log.name}")
