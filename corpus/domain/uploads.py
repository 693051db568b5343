"""Imports from the browser and the API: the files wait in the database for a worker."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from pathlib import Path
from shutil import rmtree
from tempfile import TemporaryDirectory, gettempdir

from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import Count, Sum
from django.db.models.functions import Length
from django.urls import reverse
from django.utils import timezone

from corpus.domain.importing import import_melodies
from corpus.domain.labels_files import TABLES, find_labels, is_table
from corpus.domain.outcomes import Outcome, Result
from corpus.domain.preparing import storable
from corpus.errors import Refused
from corpus.jobs import enqueue, report_progress
from corpus.models import Job, Upload, UploadOutcome, UploadPart
from corpus.notation.readers.humdrum import terminated
from corpus.notation.reading import READERS
from corpus.notation.sources import MAX_ZIP_BYTES, Source, zip_sources
from corpus.roles import CURATOR, require

PART_BYTES = 2_000_000
SMALL_BYTES = 500_000  # an upload this small does not wait behind long jobs
ABANDONED_AFTER = timedelta(days=2)
_EMPTY_ZIP = "There are no music files in it."


@transaction.atomic
def start_upload(
    files: Sequence[File], replace: bool = False, *, by: User, upload: Upload | None = None
) -> Upload:
    """Have these files imported, together with those that `upload` already holds."""
    upload = hold_files(files, by=by, upload=upload)
    if not upload.files:
        raise Refused("Choose or drop some files first.")
    if upload.files > 1:
        upload.description += f" and {upload.files - 1:,} more"
    upload.replace = replace
    title, report = f"Import of {upload.description}", reverse("upload-report", args=[upload.pk])
    long = upload.parts.aggregate(size=Sum(Length("content")))["size"] > SMALL_BYTES
    upload.run = enqueue(import_upload, upload.pk, title=title, by=by, long=long, next_url=report)
    upload.save()
    return upload


@transaction.atomic
def hold_files(files: Sequence[File], *, by: User, upload: Upload | None = None) -> Upload:
    """Keep files for an upload that takes more than one request."""
    require(by, CURATOR)
    if upload is None:
        _drop_abandoned_files()
        upload = Upload.objects.create(created_by=by)
    upload = Upload.objects.select_for_update().get(pk=upload.pk)
    if upload.run_id or upload.finished_at or upload.created_by_id != by.pk:
        raise Refused("This upload takes no more files. Start a new one.")
    for file in files:
        name = storable(file.name or "")
        if file.size > MAX_ZIP_BYTES:
            raise Refused(f"{name} is larger than {MAX_ZIP_BYTES // 10**9} GB.")
        for part in file.chunks(PART_BYTES) if file.size else [b""]:
            UploadPart.objects.create(upload=upload, file=upload.files, name=name, content=part)
        upload.description = upload.description or name
        upload.files += 1
    upload.save()
    return upload


def pasted_file(melody_id: str, text: str) -> File:
    if not melody_id.strip() or not text.strip():
        raise Refused("Paste the music, and give it an id.")
    if "/" in melody_id:
        raise Refused("An id cannot contain a slash.")
    if "**kern" in text:
        return ContentFile(terminated(text).encode(), f"{melody_id.strip()}.krn")
    return ContentFile(text.encode(), f"{melody_id.strip()}.abc")


def count_results(upload: Upload) -> dict[Result, int]:
    return _final_counts(upload.pk, upload.finished_at) if upload.finished_at else _counts(upload.pk)


@lru_cache(maxsize=16)
def _final_counts(upload_id: int, finished_at: datetime) -> dict[Result, int]:
    return _counts(upload_id)


def _counts(upload_id: int) -> dict[Result, int]:
    outcomes = UploadOutcome.objects.filter(upload=upload_id)
    counts = dict(outcomes.values_list("result").annotate(count=Count("*")))
    return {result: counts[result] for result in Result if result in counts}


def import_upload(upload_id: int) -> None:
    upload = Upload.objects.get(pk=upload_id)
    if upload.finished_at:
        return
    stored = upload.outcomes.filter(position__lt=upload.rows_done).order_by("-position")
    met, position = dict(stored.exclude(melody="").values_list("melody", "file")), 0

    def record(files: int, outcomes: Sequence[Outcome]) -> None:
        nonlocal position
        # After a restart the first run's rows stand: to the second, the labels it applied are unchanged.
        numbered = enumerate(outcomes, position)
        rows = (UploadOutcome(upload=upload, position=n, **outcome._asdict()) for n, outcome in numbered)
        UploadOutcome.objects.bulk_create(rows, batch_size=5000, ignore_conflicts=True)
        position = max(position + len(outcomes), upload.rows_done)
        if files:
            upload.files_done, upload.rows_done = upload.files_done + files, position
            upload.save(update_fields=["files_done", "rows_done"])
        report_progress(upload.files_done, len(music))

    with _scratch_folder(upload) as folder:
        contents = [(name, _sources(name, path)) for name, path in _unpack(upload, Path(folder))]
        sources = [source for _, inside in contents for source in inside]
        music = [source for source in sources if not is_table(source)]
        labels, outcomes = find_labels([source for source in sources if is_table(source)])
        outcomes += [Outcome(Result.REFUSED, "", name, _EMPTY_ZIP) for name, inside in contents if not inside]
        record(0, outcomes)
        left = music[upload.files_done :]
        import_melodies(left, labels, replace=upload.replace, by=upload.created_by, progress=record, met=met)
    with transaction.atomic():
        upload.parts.all().delete()
        upload.finished_at = timezone.now()
        upload.save(update_fields=["finished_at"])


def _drop_abandoned_files() -> None:
    old = Upload.objects.filter(finished_at=None, created_at__lt=timezone.now() - ABANDONED_AFTER)
    UploadPart.objects.filter(upload__in=old.exclude(run__in=Job.objects.unfinished())).delete()
    old.filter(run=None).delete()


def _scratch_folder(upload: Upload) -> TemporaryDirectory[str]:
    """A run that was killed has left its own behind, as large as the upload."""
    prefix = f"tunekin-upload-{upload.pk}-{upload.created_at:%Y%m%d%H%M%S%f}-"
    for earlier in Path(gettempdir()).glob(f"{prefix}*"):
        rmtree(earlier, ignore_errors=True)
    return TemporaryDirectory(prefix=prefix, ignore_cleanup_errors=True)


def _unpack(upload: Upload, folder: Path) -> Iterable[tuple[str, Path]]:
    files = {}
    for number, name, content in (
        upload.parts.order_by("pk").values_list("file", "name", "content").iterator(chunk_size=10)
    ):
        files[number] = name, folder / str(number)
        with files[number][1].open("ab") as file:
            file.write(content)
    return files.values()


def _sources(name: str, path: Path) -> list[Source]:
    if name.lower().endswith(".zip"):
        return list(zip_sources(name, path, {*READERS, *TABLES}))
    return [Source(name, lambda: path.open("rb"))]
