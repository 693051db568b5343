"""The job that reads the files of release 0.1.0 again."""

import json
import sys

import pytest

from tests.release.test_released_sites import from_database
from tests.release.test_waiting_work import RELEASE

READOUT = """
import json
from tunekin.database.site import open_site
with open_site():
    from corpus.melodies.recovery import recover, start_recovery
    from corpus.models import FieldValue, MelodyVersion, Unrecovered
    from corpus.notation import storage
    from groundwork.jobs.worker import run_jobs
    def state():
        return [
            (v.pk, v.digest, storage.digest(v.melody), v.melody.title, v.melody.lines_proposed)
            for v in MelodyVersion.objects.order_by("pk")
        ]
    before, waiting = state(), Unrecovered.objects.count()
    start_recovery()
    failed = [job.title for job in run_jobs() if not job.succeeded]
    recover()
    fields = FieldValue.objects.filter(record__versions=before[0][0]).count()
    print(json.dumps([before, state()[: len(before)], waiting, Unrecovered.objects.count(), failed, fields]))
"""


@pytest.mark.slow
def test_it_gives_fields_and_changes_no_hash(empty_site, postgres):
    from_database(RELEASE, empty_site, postgres)
    empty_site.command = sys.executable, "-c", READOUT
    before, after, waiting, left, failed, fields = json.loads(empty_site.run().stdout)
    assert after == before
    assert (left, failed) == (0, [])
    assert min(waiting, fields) > 0
