from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Now

from corpus.models import HistoryEntry


class Kind(models.TextChoices):
    NEW = "new", "New norms"
    MERGE = "merge", "Merges"
    SPLIT = "split", "Splits"


class Proposal(models.Model):
    """What the job found. Its melodies and norms may have changed since, so they are named without keys."""

    kind = models.CharField(max_length=5, choices=Kind)
    confidence = models.FloatField()
    # Those that would move, the proposed reference first, and then the others, the surest first.
    melodies = ArrayField(models.TextField())
    confidences = ArrayField(models.FloatField(), default=list)  # of a new norm's melodies
    # Those that stay in `into` after a merge or in `norm` after a split, the most typical first.
    others = ArrayField(models.TextField(), default=list)
    norm = models.BigIntegerField(null=True)  # that the melodies would leave
    into = models.BigIntegerField(null=True)
    near = ArrayField(models.TextField(), default=list)  # a melody of each group that a new norm might join

    class Meta:
        indexes = [models.Index(name="surest_proposals", fields=["kind", "-confidence", "id"])]


class Review(models.Model):
    """A curator's answer to a proposal. Undoing it deletes it.

    It names its melodies itself, since an undo can bring it back after the job has deleted its proposal.
    """

    proposal = models.OneToOneField(Proposal, models.DO_NOTHING, db_constraint=False, related_name="review")
    kind = models.CharField(max_length=5, choices=Kind)
    accepted = models.BooleanField()
    melodies = ArrayField(models.TextField())
    others = ArrayField(models.TextField())
    words = models.TextField()  # what was proposed, as in "a new norm of a, b and c"
    entry = models.ForeignKey(HistoryEntry, models.PROTECT, related_name="+")
    made_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    made_at = models.DateTimeField(db_default=Now())
