from django.conf import settings
from django.db import models
from django.db.models.functions import Now

from corpus.models.melodies import Norm


class Acceptance(models.Model):
    """Says of a norm that a machine proposed it, and who accepted it. With no person, the operator did.

    The row outlives its norm, whose id is never used again, so an undo that brings the norm back finds it.
    """

    norm = models.OneToOneField(Norm, models.DO_NOTHING, primary_key=True, db_constraint=False)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(db_default=Now())
