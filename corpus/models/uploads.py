"""Imports that were started in the browser or through the API. Any worker can carry one out."""

from django.conf import settings
from django.db import models
from django.db.models.functions import Now


class Upload(models.Model):
    description = models.TextField()
    replace = models.BooleanField(default=False)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(db_default=Now())
    files = models.PositiveIntegerField(default=0)
    # None while files are still arriving.
    run = models.OneToOneField("Job", models.SET_NULL, null=True, related_name="+")
    # Where to go on after an interruption: the music files stored, and the report's rows up to then.
    files_done = models.PositiveIntegerField(default=0, db_default=0)
    rows_done = models.PositiveIntegerField(default=0, db_default=0)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.description


class UploadPart(models.Model):
    """A piece of an uploaded file, kept until its import ends. A zip can be larger than any one value."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="parts")
    file = models.PositiveIntegerField()
    name = models.TextField()
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.name


class UploadOutcome(models.Model):
    """A row of an upload's report."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="outcomes", db_index=False)
    position = models.PositiveIntegerField()
    result = models.CharField(max_length=10)
    melody = models.TextField(blank=True)
    file = models.TextField(blank=True)
    detail = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_outcome", fields=["upload", "position"])]

    def __str__(self) -> str:
        return f"{self.melody}: {self.result}"
