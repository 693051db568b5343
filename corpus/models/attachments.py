"""Recordings and scans."""

from django.db import models

from corpus.models.melodies import MelodyRecord
from groundwork.models import StoredFile


class MediaFile(models.Model):
    """A recording or scan exactly as it was given. The songs of one tape, or of one page, share one."""

    sha256 = models.CharField(primary_key=True, max_length=64)
    original = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")
    media_type = models.TextField()
    seconds = models.FloatField(null=True)  # of a recording
    pages = models.PositiveSmallIntegerField(null=True)  # of a scan

    @property
    def is_recording(self) -> bool:
        return self.seconds is not None


class MediaCopy(models.Model):
    """What browsers get: the listening copy of a recording, or a page of a scan. All or none are there."""

    media = models.ForeignKey(MediaFile, models.CASCADE, related_name="copies", db_index=False)
    number = models.PositiveSmallIntegerField()  # from 1
    file = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(name="one_media_copy", fields=["media", "number"])]


class PresentAttachments(models.Manager["Attachment"]):
    def get_queryset(self) -> models.QuerySet["Attachment"]:
        present = super().get_queryset().filter(removed_at=None, record__removed=False)
        has_copies = models.Exists(MediaCopy.objects.filter(media=models.OuterRef("media")))
        return present.select_related("media__original").annotate(copied=has_copies)


class Attachment(models.Model):
    """A recording or scan of a melody. It is no part of a version."""

    record = models.ForeignKey(MelodyRecord, models.PROTECT, related_name="+", db_index=False)
    media = models.ForeignKey(MediaFile, models.PROTECT, related_name="+")
    name = models.TextField()
    # The "seconds" of the listening copy at which these sounding "notes" begin. The last pair is the end.
    marks = models.JSONField(null=True)
    removed_at = models.DateTimeField(null=True)  # it is kept for a while, so that this can be undone

    objects = PresentAttachments()
    with_removed = models.Manager()  # noqa: DJ012

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(name="one_attachment", fields=["record", "media"])]

    def __str__(self) -> str:
        return self.name

    @property
    def is_ready(self) -> bool:
        """Whether its copies had been made when `objects` fetched it."""
        return vars(self)["copied"]
