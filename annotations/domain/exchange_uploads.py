"""A ratings file from the browser waits in the database until a worker imports it."""

import zlib

from django.contrib.auth.models import User
from django.db import transaction

from annotations.domain.exchange_import import import_ratings
from annotations.models import RatingsUpload
from corpus.errors import Refused
from corpus.jobs import enqueue
from corpus.models import Job
from corpus.roles import CURATOR, require

JOB_TITLE = "Importing ratings"


def queue_import(ratings: bytes, descriptions: bytes = b"", comments: bytes = b"", *, by: User) -> Job:
    """Have a worker call `import_ratings`. The job's result is the remarks."""
    require(by, CURATOR)
    files = {"ratings": ratings, "descriptions": descriptions, "comments": comments}
    with transaction.atomic():
        packed = {name: zlib.compress(content, 1) for name, content in files.items()}
        upload = RatingsUpload.objects.create(**packed, created_by=by)
        return enqueue(import_upload, upload.pk, title=JOB_TITLE, by=by)


def latest_import(person: User) -> Job | None:
    return Job.objects.filter(title=JOB_TITLE, started_by=person).select_related("task").last()


def import_upload(upload_id: int) -> list[str]:
    uploads = RatingsUpload.objects.filter(pk=upload_id)
    if (upload := uploads.first()) is None:
        return ["The server restarted as this import ended. Its rounds, if any, are listed under Rounds."]
    files = (zlib.decompress(content) for content in (upload.ratings, upload.descriptions, upload.comments))
    try:
        with transaction.atomic():
            uploads.delete()
            return import_ratings(*files, by=upload.created_by).remarks
    except Refused:
        uploads.delete()
        raise
