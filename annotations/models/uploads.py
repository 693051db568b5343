from django.conf import settings
from django.db import models


class RatingsUpload(models.Model):
    """A ratings file and its companions, compressed, kept only until a worker has imported them."""

    ratings = models.BinaryField()
    descriptions = models.BinaryField()
    comments = models.BinaryField()
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return f"Ratings from {self.created_by}"
