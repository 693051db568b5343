"""Rounds and what they ask of whom. Lines count from 1, as users see them.

Triggers (see the migrations) hold a round to draft → open → closed, freeze its scheme and comparisons
when it opens, and accept answers only while it is open.
"""

from typing import Self

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.db.models.functions import Now

from annotations.scheme import DIMENSIONS, OWN_SCHEME, PRESETS, Scheme
from corpus.models import MelodyVersion, Norm


class RoundQuerySet(models.QuerySet["Round"]):
    def closed(self) -> Self:
        """The rounds whose answers others may see."""
        return self.filter(status=Round.Status.CLOSED)


class Round(models.Model):
    class Status(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        CLOSED = "closed"

    name = models.TextField(unique=True)
    status = models.CharField(max_length=6, choices=Status, default=Status.DRAFT)
    per_line = ArrayField(models.CharField(max_length=8), blank=True)
    whole = ArrayField(models.CharField(max_length=8), blank=True)
    norms = models.ManyToManyField(Norm, related_name="rounds")
    raters = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="rounds")
    raters_per_comparison = models.PositiveSmallIntegerField(null=True, blank=True)  # None is all of them
    created_at = models.DateTimeField(db_default=Now())
    opened_at = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True)

    objects = RoundQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(name="round_status", condition=Q(status__in=["draft", "open", "closed"])),
            models.CheckConstraint(
                name="round_dimensions",
                condition=Q(per_line__contained_by=list(DIMENSIONS), whole__contained_by=list(DIMENSIONS)),
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def scheme(self) -> Scheme:
        return Scheme(*(tuple(d for d in DIMENSIONS if d in rated) for rated in (self.per_line, self.whole)))

    @property
    def scheme_name(self) -> str:
        return next((name for name, preset in PRESETS.items() if preset == self.scheme), OWN_SCHEME)


class Comparison(models.Model):
    """A variant set against its reference, as they were when the round opened."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="comparisons", db_index=False)
    norm_name = models.TextField()
    reference = models.ForeignKey(MelodyVersion, models.PROTECT, related_name="comparisons_as_reference")
    variant = models.ForeignKey(MelodyVersion, models.PROTECT, related_name="comparisons_as_variant")
    # The reference line proposed for each variant line.
    pairing = ArrayField(models.PositiveSmallIntegerField(null=True))
    transposition = models.SmallIntegerField(default=0)  # of the variant, in semitones

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_comparison", fields=["round", "norm_name", "reference", "variant"]
            )
        ]

    def __str__(self) -> str:
        return f"{self.variant.record_id} against {self.reference.record_id}"


class Assignment(models.Model):
    """One rater's work on one comparison."""

    comparison = models.ForeignKey(Comparison, models.PROTECT, related_name="assignments", db_index=False)
    rater = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="assignments")
    position = models.PositiveIntegerField(default=0)  # in this rater's own order
    # The rater's own pairing, in which None is a line with no counterpart.
    pairing = ArrayField(models.PositiveSmallIntegerField(null=True))
    transposition = models.SmallIntegerField(default=0)
    comment = models.TextField(blank=True)
    withdrawn = models.BooleanField(default=False)  # passed on to another rater before it was submitted
    touched_at = models.DateTimeField(null=True)
    submitted_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_assignment", fields=["comparison", "rater"])]

    def __str__(self) -> str:
        return f"{self.comparison}, for {self.rater}"
