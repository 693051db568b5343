"""What a release stored opens, whole, today.

Each folder here was written by the release it is named after, and never changes: a dump of its database,
the file of `tunekin backup`, the keys to that site, and what `readout` then printed. 0.1.0 is commit 1165299.
Its site has a draft, an open, a closed and an imported round, motifs, history, tokens, a saved hybrid, and an
upload that still waits for a worker. All ratings are simulated.
"""

import csv
import gzip
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/keys.json"))
# 0.1.0 approximated the t quantile of the intervals, which showed with three or four comparisons.
INTERVAL_ENDS, INTERVAL_TOLERANCE = ("low", "high"), 0.02


def as_data(text):
    rows = list(csv.DictReader(io.StringIO(text)))
    return {"columns": dict(enumerate(next(csv.reader(io.StringIO(text))))), "rows": rows}


def differences(released, now, path=""):
    """Further keys and columns may have been added. Nothing else may differ."""
    if isinstance(released, str) and "format=csv" in path.rpartition(" → ")[2]:
        yield from differences(as_data(released), as_data(now), path)
    elif isinstance(released, dict):
        for key, value in released.items():
            yield from differences(value, now.get(key, "(missing)"), f"{path} → {key}")
    elif isinstance(released, list) and len(released) == len(now):
        for index, pair in enumerate(zip(released, now, strict=True)):
            yield from differences(*pair, f"{path} → {index}")
    elif released and now and path.rpartition(" → ")[2] in INTERVAL_ENDS:
        yield from [(path, released, now)] if abs(float(released) - float(now)) > INTERVAL_TOLERANCE else []
    elif released != now:
        yield path, released, now


def from_database(release, site, postgres):
    script = gzip.decompress((release / "database.sql.gz").read_bytes())
    psql = [postgres.program("psql"), "--set=ON_ERROR_STOP=1", site.environment["DATABASE_URL"]]
    subprocess.run(psql, input=script, check=True, capture_output=True)


def from_backup(release, site, postgres):
    site.run("restore", release / "site.backup")


def test_there_is_a_release():
    assert "0.1.0" in [release.name for release in RELEASES]


@pytest.mark.slow
@pytest.mark.parametrize("load", [from_database, from_backup])
@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_it_gives_the_same_exports_after_the_upgrade(release, load, empty_site, postgres):
    load(release, empty_site, postgres)
    empty_site.command = sys.executable, "-m", "tests.release.readout"
    now = json.loads(empty_site.run(release / "keys.json").stdout)
    released = json.loads(gzip.decompress((release / "readout.json.gz").read_bytes()))
    assert list(differences(released, now)) == []
