from django.db import models

from corpus.models import MelodyVersion


class Track(models.Model):
    """A melody version's notes as `similarity.alignment.tracks` gives them."""

    version = models.OneToOneField(MelodyVersion, models.CASCADE, primary_key=True, related_name="track")
    weights = models.CharField(max_length=16)  # the digest of the weights that made it
    notes = models.BinaryField()

    def __str__(self) -> str:
        return f"Track of version {self.pk}"


class NeighbourList(models.Model):
    """The versions in the collection that align best with this one, and their scores."""

    version = models.OneToOneField(MelodyVersion, models.CASCADE, primary_key=True, related_name="neighbours")
    weights = models.CharField(max_length=16)
    packed = models.BinaryField()

    def __str__(self) -> str:
        return f"Neighbours of version {self.pk}"
