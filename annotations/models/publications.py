from django.conf import settings
from django.db import models


class Publication(models.Model):
    """The archive that a person last asked for, kept for them to download."""

    made_for = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+"
    )
    archive = models.BinaryField()

    def __str__(self) -> str:
        return f"Publication for {self.made_for}"
