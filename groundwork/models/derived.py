from django.db import models
from django.db.models.functions import Coalesce, Now


class DerivedValue(models.Model):
    """The latest value of a `stored` declaration for one subject. Any row can be deleted."""

    name = models.TextField()
    subject = models.BigIntegerField(null=True)
    version = models.IntegerField()
    state = models.CharField(max_length=16)  # a digest of the edition and of all that the value depends on
    value = models.BinaryField()

    class Meta:
        constraints = [
            # Before PostgreSQL 15, no two nulls are equal.
            models.UniqueConstraint("name", Coalesce("subject", 0), name="one_derived_value")
        ]


class HeavyValue(models.Model):
    """A large value of a `heavy` declaration, pickled. Any row can be deleted."""

    key = models.CharField(max_length=64, primary_key=True)  # a digest of the code and of all that it read
    value = models.BinaryField()
    made_at = models.DateTimeField(db_default=Now())


class DerivedRow(models.Model):
    """The table of a `DerivedRows` declaration adds its primary key to this."""

    edition = models.CharField(max_length=16)
    value = models.BinaryField()

    class Meta:
        abstract = True
