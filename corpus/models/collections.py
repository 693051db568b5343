from django.db import models


class MelodyCollection(models.Model):
    """The melodies from one source, with what must be said wherever they are passed on."""

    name = models.TextField(unique=True)
    # Put before the ids of an import that names this collection and no prefix.
    prefix = models.TextField(blank=True, default="")
    source = models.TextField(blank=True, default="")
    credit = models.TextField(blank=True, default="")
    rights = models.TextField(blank=True, default="")

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name
