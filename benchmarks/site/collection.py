"""The melodies of the timed site: mtc-fs-inst in its own norms, and varied copies to make up the number."""

import csv
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from django.contrib.auth.models import User
from django.core.files.base import ContentFile

from benchmarks.search_scale import sources
from corpus.importing.uploads import start_upload
from groundwork.jobs.tasks import LANES
from groundwork.jobs.worker import run_next
from groundwork.tables.table import Table
from groundwork.tables.writing import to_csv
from testbed.shared_data import shared_data


def import_collection(count: int, *, by: User) -> None:
    """Upload and import them. The jobs that follow an import are left waiting."""
    start_upload([collection_zip(count)], by=by)
    run_next(LANES)


def collection_zip(count: int) -> ContentFile:
    """The melodies and their labels. Every two copies of the collection share their norms."""
    with shared_data("mtc-fs-inst/labels.csv").open(encoding="utf-8") as file:
        norms = {row["melody"]: row["norm"] for row in csv.DictReader(file)}
    labels, seen = [], set()
    with ZipFile(packed := BytesIO(), "w") as archive:
        for source in sources(count):
            archive.writestr(source.name, source.data())
            melody_id = Path(source.name).stem
            copy, _, original = melody_id.partition("-")
            if norms.get(original):
                norm = f"{norms[original]} ({int(copy) // 2})"
                labels.append((melody_id, norm, "" if norm in seen else "yes"))
                seen.add(norm)
        archive.writestr("labels.csv", to_csv(Table(("melody", "norm", "reference"), labels)))
    return ContentFile(packed.getvalue(), "melodies.zip")
