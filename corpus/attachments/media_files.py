"""Keeping the files themselves, and making their copies for browsers."""

from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from corpus.attachments.checking import CheckedFile
from corpus.attachments.formats import images, pdf, sound
from corpus.melodies.storing import locking_collection
from corpus.models import Attachment, MediaCopy, MediaFile
from groundwork.files.scratch import scratch_folder
from groundwork.files.store import is_missing, pieces_of, store
from groundwork.jobs import background, enqueue, latest_job, report_progress
from groundwork.locks import take_turn
from groundwork.models import Job

KEPT_AFTER_REMOVAL = timedelta(days=30)
_QUICK_SECONDS, _QUICK_PAGES = 600, 10  # up to these, the copies need not wait behind long jobs


def keep(file: CheckedFile) -> MediaFile:
    """Call it in the transaction that attaches the file, and before locking the collection.

    What the store has lost of it is put back.
    """
    take_turn(int(file.sha256[:15], 16))
    if media := MediaFile.objects.select_for_update(no_key=True).filter(pk=file.sha256).first():
        if any(is_missing(copy.file) for copy in media.copies.select_related("file")):
            media.copies.all().delete()  # so that they are made again
        if not is_missing(media.original):
            return media
    with file.path.open("rb") as content:
        (original,) = store([(file.name, File(content))])
    found = {"original": original, **file.facts._asdict()}
    return MediaFile.objects.update_or_create({"original": original}, found, sha256=file.sha256)[0]


def make_copies(media: MediaFile, path: Path, *, with_progress: bool = False) -> None:
    """`path` holds the original, in a temporary folder."""
    if media.copies.exists():
        return
    total = round(media.seconds or media.pages or 0)

    def progress(done: float) -> None:
        if with_progress and done < total:
            report_progress(int(done), total, "Seconds" if media.is_recording else "Pages")

    def files() -> Iterator[tuple[str, File]]:
        if media.is_recording:
            sound.write_copy(path, copy := path.with_name("copy"), progress)
            with copy.open("rb") as content:
                yield f"listening copy of {media.original}", File(content)
            return
        reader = pdf if media.media_type == pdf.TYPE else images
        for number, page in enumerate(reader.page_copies(path, total), 1):
            yield f"page {number} of {media.original}", ContentFile(page)
            progress(number)

    with transaction.atomic():
        stored = store(files())
        copies = [MediaCopy(media=media, number=n, file=file) for n, file in enumerate(stored, 1)]
        MediaCopy.objects.bulk_create(copies, ignore_conflicts=True)
        if media.is_recording:  # until now it was what the file's header claims
            MediaFile.objects.filter(pk=media.pk).update(seconds=sound.seconds_of(stored[0].size))


def queue_copies(media: MediaFile, name: str, by: User | None) -> None:
    if not media.copies.exists():
        long = (media.seconds or 0) > _QUICK_SECONDS or (media.pages or 0) > _QUICK_PAGES
        enqueue(prepare_media, media.pk, title=f"Preparing {name}", by=by, long=long)


def copying_job(media: MediaFile) -> Job | None:
    return latest_job(prepare_media, media.pk)


@background("prepare_media")
def prepare_media(sha256: str) -> None:
    if not (media := MediaFile.objects.filter(pk=sha256, copies=None).first()):
        return
    with scratch_folder() as folder:
        with (path := folder / "file").open("wb") as file:
            file.writelines(pieces_of(media.original))
        make_copies(media, path, with_progress=True)


def forget_removed(**signal: Any) -> None:
    """The store then deletes their files, but not a listening copy that a round holds."""
    old = Attachment.with_removed.filter(removed_at__lt=timezone.now() - KEPT_AFTER_REMOVAL)
    if not old.exists():
        return
    with locking_collection(None):
        old.delete()
        unused = MediaFile.objects.exclude(Exists(Attachment.with_removed.filter(media=OuterRef("pk"))))
        free = unused.select_for_update(skip_locked=True).values_list("pk", flat=True)
        MediaFile.objects.filter(pk__in=list(free)).delete()
