from django.contrib.postgres.fields import ArrayField
from django.db import models

from annotations.models.rounds import Round
from corpus.models import MelodyVersion
from groundwork.models import StoredFile


class RoundRecording(models.Model):
    """What a round plays for a melody, as it was when the round opened. A trigger keeps it so."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="recordings", db_index=False)
    version = models.ForeignKey(MelodyVersion, models.PROTECT, related_name="+")
    name = models.TextField()  # of the original file, as is the hash
    sha256 = models.CharField(max_length=64)
    copy = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")  # the listening copy
    # Seconds: the start of each line and the end or, if the round rates no lines, the start and the end.
    times = ArrayField(models.FloatField())

    class Meta:
        constraints = [models.UniqueConstraint(name="one_round_recording", fields=["round", "version"])]
