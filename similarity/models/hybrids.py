import msgspec
from django.conf import settings
from django.db import models
from django.db.models.functions import Lower, Now

from similarity.measures.hybrid import Formula, Hybrid


class SavedHybrid(models.Model):
    """A hybrid measure that a researcher has fitted and named."""

    name = models.CharField(max_length=30)
    formula = models.JSONField()
    description = models.TextField()
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(db_default=Now())

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(Lower("name"), name="one_hybrid_per_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def hybrid(self) -> Hybrid:
        return Hybrid(self.name, msgspec.convert(self.formula, Formula), self.description)
