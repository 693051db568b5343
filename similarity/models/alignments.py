from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from msgspec import msgpack

from corpus.models import HistoryEntry


class AlignmentCorrection(models.Model):
    """A norm's whole alignment as a curator left it.

    It belongs to the melodies and not to the norm, so it holds wherever they are together later.
    """

    melodies = ArrayField(models.TextField())
    versions = ArrayField(models.BigIntegerField())
    packed = models.BinaryField(null=True)  # None gives the melodies back to the machine
    norm_then = models.BigIntegerField()  # under which the history lists it
    follows = models.BigIntegerField(null=True)  # the latest correction that stood for these melodies
    stands = models.BooleanField(default=True)  # it has not been undone
    entry = models.ForeignKey(HistoryEntry, models.PROTECT, related_name="+")

    class Meta:
        indexes = [GinIndex(name="corrections_by_melody", fields=["melodies"])]

    @property
    def columns(self) -> list[list[int]] | None:
        """For each melody, the column of each note."""
        return None if self.packed is None else msgpack.decode(self.packed)
