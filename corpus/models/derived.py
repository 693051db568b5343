from django.db import models

from groundwork.models import DerivedRow


class Engraving(DerivedRow):
    """A melody's lines as SVG."""

    key = models.TextField(primary_key=True)  # the melody's digest, and the semitones it is transposed by


class CollectionStamp(models.Model):
    """A random value that a trigger renews whenever this aspect of the collection changes."""

    class Aspect(models.TextChoices):
        MUSIC = "music"  # which melodies are in the collection, and in which versions
        SORTING = "sorting"  # the same, and in which norms
        DECISIONS = "decisions"  # what curators have decided in the queue
        FIELDS = "fields"  # the fields and their values

    aspect = models.TextField(primary_key=True, choices=Aspect)
    stamp = models.UUIDField()
