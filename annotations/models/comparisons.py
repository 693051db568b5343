"""What a round asks of whom. Lines count from 1, as users see them."""

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Now

from annotations.models.rounds import Round
from corpus.models import MelodyVersion
from corpus.notation.melody import MAX_LINES


class Review(models.Model):
    """A pairing and transposition that a curator saved in a draft.

    It outlasts its comparison, and applies again whenever the draft sets the same music side by side.
    """

    round = models.ForeignKey(Round, models.CASCADE, related_name="reviews")
    reference = models.ForeignKey(MelodyVersion, models.PROTECT, related_name="+")
    variant = models.ForeignKey(MelodyVersion, models.PROTECT, related_name="+")
    pairing = ArrayField(models.PositiveSmallIntegerField())
    transposition = models.SmallIntegerField()
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    at = models.DateTimeField(db_default=Now())


class Purpose(models.TextChoices):
    RATED = "rated"
    PRACTICE = "practice"
    CATCH = "catch"


class PairSource(models.Model):
    """One of the choices that give a round its pairs, besides its norms. It is frozen with the round."""

    class Kind(models.TextChoices):
        ALL = "all"  # pairs of a selection
        LIST = "list"
        UNRELATED = "unrelated"
        SPREAD = "spread"
        DISAGREEMENT = "disagreement"
        PRACTICE = "practice"  # a number of pairs of the round's own melodies
        ITSELF = "itself"  # a number of the round's own melodies, each against itself
        REPEATS = "repeats"  # a number of each rater's pairs, and those listed
        REMOVED = "removed"

    round = models.ForeignKey(Round, models.CASCADE, related_name="pair_sources")
    kind = models.CharField(max_length=12, choices=Kind)
    purpose = models.CharField(max_length=8, choices=Purpose, default=Purpose.RATED)
    name = models.TextField(blank=True)  # of a list's file
    selection = models.JSONField(default=dict)  # the fields of a `MelodySelection`
    number = models.PositiveIntegerField(default=0)  # of pairs asked for
    measures = ArrayField(models.TextField(), default=list)
    seed = models.PositiveIntegerField(default=1)
    expected = ArrayField(models.FloatField(), size=2, null=True)  # None follows the round's scale
    # Listed or drawn: two melody ids, and then a sample's values. None until a sample is drawn.
    pairs = models.JSONField(null=True)
    drawn_from = models.JSONField(default=dict)  # what a sample's job looked at

    class Meta:
        ordering = ["pk"]

    @property
    def uses_chance(self) -> bool:
        return self.kind not in (self.Kind.ALL, self.Kind.LIST, self.Kind.REMOVED)

    def delete_with_comparisons(self) -> None:
        self.comparisons.all().delete()
        self.delete()


class Comparison(models.Model):
    """A variant set against its reference, as they were when the round opened."""

    Purpose = Purpose

    round = models.ForeignKey(Round, models.CASCADE, related_name="comparisons", db_index=False)
    norm_name = models.TextField()  # empty for a pair outside any norm
    reference = models.ForeignKey(MelodyVersion, models.PROTECT, related_name="comparisons_as_reference")
    variant = models.ForeignKey(MelodyVersion, models.PROTECT, related_name="comparisons_as_variant")
    # The reference line proposed for each variant line.
    pairing = ArrayField(models.PositiveSmallIntegerField(null=True))
    transposition = models.SmallIntegerField(default=0)  # of the variant, in semitones
    review = models.ForeignKey(Review, models.RESTRICT, null=True, related_name="+")
    purpose = models.CharField(max_length=8, choices=Purpose, default=Purpose.RATED)
    expected = ArrayField(models.FloatField(), size=2, null=True)  # the lowest and highest that pass a catch
    showings = models.PositiveSmallIntegerField(default=1)  # to each rater, at least
    source = models.ForeignKey(PairSource, models.SET_NULL, null=True, related_name="comparisons")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_comparison", fields=["round", "norm_name", "reference", "variant", "purpose"]
            )
        ]

    def __str__(self) -> str:
        return f"{self.variant.record_id} against {self.reference.record_id}"

    @property
    def too_long(self) -> bool:
        """Only a melody that release 0.1.0 stored can be past the limit."""
        return max(self.reference.line_count, self.variant.line_count) > MAX_LINES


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
    # The rater has pressed Submit at some time. From then on the comparison counts whenever it is complete.
    handed_in = models.BooleanField(default=False, db_default=False)
    submitted_at = models.DateTimeField(null=True)  # set while it counts
    trial = models.PositiveSmallIntegerField(default=1)  # which showing of the comparison this is
    swapped = models.BooleanField(default=False)  # the variant is presented first
    seconds = models.FloatField(null=True)  # spent on it, where that was recorded
    reference_plays = models.PositiveIntegerField(default=0)
    variant_plays = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_assignment", fields=["comparison", "rater", "trial"])
        ]
