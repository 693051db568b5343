"""Imports that were started in the browser or through the API. Any worker can carry one out."""

from django.conf import settings
from django.db import models
from django.db.models.functions import Now
from django.urls import reverse

WORST_FIRST = models.Case(
    models.When(result__in=["refused", "conflict"], then=0),
    models.When(result__in=["differs", "replaced"], then=1),
)


class Upload(models.Model):
    """An import or its preview. Confirming a preview makes another, which takes over the files."""

    kind = models.TextField(default="melodies", db_default="melodies")
    description = models.TextField()
    replace = models.BooleanField(default=False)
    dry_run = models.BooleanField(default=False, db_default=False)
    encoding = models.TextField(blank=True, default="", db_default="")
    options = models.JSONField(blank=True, default=list, db_default=models.Value([], models.JSONField()))
    into = models.BigIntegerField(null=True)  # the id of what its kind imports into
    follows = models.OneToOneField("self", models.PROTECT, null=True, related_name="followed_by")
    entry = models.OneToOneField("HistoryEntry", models.SET_NULL, null=True, related_name="+")
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(db_default=Now())
    files = models.PositiveIntegerField(default=0)
    # Kept while they can be imported.
    stored_files = models.ManyToManyField("groundwork.StoredFile", related_name="+")
    # None while files are still arriving.
    run = models.OneToOneField("groundwork.Job", models.SET_NULL, null=True, related_name="+")
    # Where to go on after an interruption.
    files_done = models.PositiveIntegerField(default=0, db_default=0)
    finished_at = models.DateTimeField(null=True)
    settings = models.JSONField(blank=True, default=dict, db_default={})  # as typed for its kind
    # Of a catalogue: what was chosen for its columns, and what each of them became.
    columns = models.JSONField(blank=True, default=list, db_default=models.Value([], models.JSONField()))
    found_columns = models.JSONField(
        blank=True, default=list, db_default=models.Value([], models.JSONField())
    )

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.description

    def get_absolute_url(self) -> str:
        return reverse("upload-report", args=[self.pk])


class UploadOutcome(models.Model):
    """A row of an upload's report."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="outcomes", db_index=False)
    position = models.PositiveIntegerField()
    result = models.CharField(max_length=10)
    melody = models.TextField(blank=True)
    file = models.TextField(blank=True)
    detail = models.TextField(blank=True)
    items = models.PositiveIntegerField(default=1, db_default=1)
    replaces = models.TextField(blank=True, default="", db_default="")

    class Meta:
        constraints = [models.UniqueConstraint(name="one_outcome", fields=["upload", "position"])]
        indexes = [
            models.Index("upload", WORST_FIRST, "position", name="outcomes_worst_first"),
            models.Index(fields=["upload", "result"], name="outcomes_by_result"),
            models.Index(fields=["upload"], condition=~models.Q(replaces=""), name="outcomes_replacing"),
        ]
