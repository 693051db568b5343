"""The history of the collection. Triggers (see the migrations) write the steps."""

from django.conf import settings
from django.db import models
from django.db.models.functions import Now
from django.utils import dateformat, timezone


class HistoryEntry(models.Model):
    """One action on norms, references or melodies, however many it changed."""

    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(db_default=Now())
    done = models.TextField()
    also = models.JSONField(default=list)
    is_import = models.BooleanField(default=False)
    undoes = models.OneToOneField("self", models.PROTECT, null=True, related_name="undone_by")

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.who}, {self.when}: {self.done}"

    @property
    def standing_undo(self) -> "HistoryEntry | None":
        """The undo that holds now, if any. An undo can be undone in turn, any number of times."""
        undo = getattr(self, "undone_by", None)
        while redo := getattr(undo, "undone_by", None):
            undo = getattr(redo, "undone_by", None)
        return undo

    @property
    def who(self) -> str:
        return self.by.get_username() if self.by else "The operator"

    @property
    def when(self) -> str:
        return dateformat.format(timezone.localtime(self.at), "j F Y, H:i")


class HistoryStep(models.Model):
    """One thing that an entry changed. Later steps have higher ids, and None is a thing that is not there."""

    class Aspect(models.TextChoices):
        # The subject is a melody's id.
        VERSION = "version"  # the id of its current version
        PLACE = "place"  # [its norm, whether a curator chose that]
        ARCHIVED = "archived"
        COLLECTION = "collection"  # its id
        # The subject is a collection's id, a space and the name of a column, such as "3 credit".
        ABOUT_COLLECTION = "about collection"
        # The subject is a norm's id.
        NAME = "name"
        REFERENCE = "reference"
        # The subject is "norm round", as ids. The value says whether the round was a draft at the time.
        ROUND = "round"
        DECISION = "decision"  # in the queue; the value is its row
        REVIEW = "review"  # of a proposed norm; the subject is the proposal's id, and the value is the row
        ALIGNMENT = "alignment"  # the subject is a correction's id; the value is true while it stands
        FIELD = "field"  # the subject is a field's id, and the value is its row
        # The subject is a field's id, a space and a melody's id. The value is [text, origin, catalogued].
        VALUE = "value"
        # The subject is an attachment's id. The values name its melody and its file.
        ATTACHMENT = "attachment"
        MARKS = "marks"
        # These have no values. They list the entry under a further melody or norm.
        MELODY = "melody"
        NORM = "norm"

    # An import writes a step for each melody, and a constraint would check them one by one.
    entry = models.ForeignKey(
        HistoryEntry, models.DO_NOTHING, related_name="steps", db_constraint=False, db_index=False
    )
    aspect = models.TextField(choices=Aspect)
    subject = models.TextField()
    before = models.JSONField(null=True)
    after = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_step", fields=["entry", "aspect", "subject"])]
        indexes = [models.Index(name="steps_of_subject", fields=["subject", "aspect", "id"])]
