from django.db import models


class Engraving(models.Model):
    """A cache of a melody's lines as SVG. Any row can be deleted."""

    key = models.TextField(primary_key=True)
    lines = models.BinaryField()

    def __str__(self) -> str:
        return self.key
