from django.db import models

from corpus.models import MelodyVersion


class FeatureValues(models.Model):
    """All features of one melody version, packed by `similarity.features.storage`."""

    version = models.OneToOneField(MelodyVersion, models.CASCADE, primary_key=True, related_name="features")
    definitions = models.CharField(max_length=16)  # the digest of the code that computed them
    packed = models.BinaryField()

    def __str__(self) -> str:
        return f"Features of version {self.pk}"


class FeatureSummary(models.Model):
    """Every feature's histogram over the collection, so that a page need load only the norms it shows."""

    definitions = models.CharField(max_length=16)
    newest_version = models.BigIntegerField()
    histograms = models.JSONField(null=True)  # null while they are being counted

    def __str__(self) -> str:
        return f"Histograms up to version {self.newest_version}"
