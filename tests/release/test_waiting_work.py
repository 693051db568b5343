"""The site that release 0.1.0 left, with an import of ratings and a publication that still wait."""

import json
import sys
import zlib
from pathlib import Path

import psycopg2
import pytest

from tests.annotations.statistics.constructed import HEADER
from tests.release.test_released_sites import from_database

RELEASE = Path(__file__).parent.parent / "release/0.1.0"
ROW = "Waiting,Mambru,malbrough,mambru,mode,,,Rater 1,2,yes"
WAITING_JOB = """
WITH task AS (
    INSERT INTO django_tasks_database_dbtaskresult (id, status, args_kwargs, priority, task_path, queue_name,
        backend_name, run_after, enqueued_at, exception_class_path, traceback, worker_ids)
    VALUES (gen_random_uuid(), 'READY', %s, 0, 'corpus.jobs.queue.perform', 'short', 'default', '9999-01-01',
        now(), '', '', '[]') RETURNING id
)
INSERT INTO corpus_job (key, title, next_url, done, total, message, error, furthest, attempts,
    started_by_id, task_id)
SELECT md5(id::text), %s, '', 0, 0, '', '', 0, 0, 1, id FROM task
"""
READOUT = """
import io, json, zipfile
from tunekin.database.site import open_site
with open_site():
    from annotations.models import Publication, Round
    from groundwork.jobs.worker import run_jobs
    from groundwork.files.store import pieces_of
    def files_in(stored):
        return zipfile.ZipFile(io.BytesIO(b"".join(pieces_of(stored)))).namelist()
    imported = Round.objects.filter(imported=True)
    print(json.dumps([
        [job.title for job in run_jobs() if not job.succeeded],
        [(r.name, sorted(map(str, r.raters.all())), sorted(r.imported_raters)) for r in imported],
        [(p.file_name, p.round_names, "ratings.csv" in files_in(p.archive))
            for p in Publication.objects.all()],
    ]))
"""


@pytest.mark.slow
def test_imported_rounds_are_recognised_and_nothing_that_waits_is_lost(empty_site, postgres, tmp_path):
    from_database(RELEASE, empty_site, postgres)
    connection = psycopg2.connect(empty_site.environment["DATABASE_URL"])
    with connection, connection.cursor() as cursor:
        files = [zlib.compress(content) for content in ((HEADER + ROW).encode(), b"", b"")]
        cursor.execute("INSERT INTO annotations_ratingsupload VALUES (7, %s, %s, %s, 1)", files)
        for title, *call in (
            ("Importing ratings", "annotations.domain.exchange_uploads.import_upload", [7]),
            ("Importing ratings", "annotations.domain.exchange_uploads.import_upload", [6]),
            (
                "Making a publication",
                "annotations.publication.archive.store_publication",
                [[3], True, False, 1],
            ),
        ):
            cursor.execute(WAITING_JOB, [json.dumps({"args": call, "kwargs": {}}), title])
    connection.close()

    (tmp_path / "other.csv").write_text(HEADER + ROW.replace("Waiting", "Previewed"))
    preview = empty_site.run("import-ratings", tmp_path / "other.csv", "--same-people", "--dry-run")
    assert "The round “Previewed”. Ratings: 1." in preview.stdout
    assert "go to the account “Rater 1”" in preview.stderr

    empty_site.command = sys.executable, "-c", READOUT
    failed, imported, publications = json.loads(empty_site.run().stdout)
    assert failed == []
    guests = ["Guest 1", "Guest 2", "Guest 3"]
    assert imported == [["Imported, simulated", guests, guests], ["Waiting", ["Rater 1"], []]]
    assert publications == [
        ["publication-2-real-names", ["Imported, simulated"], True],
        ["publication-1-pseudonyms-comments", ["Stage 1, simulated"], True],
    ]
