"""What is known of a melody, such as its place and year. It is no part of a version."""

from django.contrib.postgres.indexes import GinIndex
from django.db import models

from corpus.fields.values import TYPES, Type
from corpus.models.melodies import NOT_ASCII, MelodyRecord


class PresentFields(models.Manager["Field"]):
    def get_queryset(self) -> models.QuerySet["Field"]:
        return super().get_queryset().filter(state=Field.State.PRESENT)


class Field(models.Model):
    """A field that is not present keeps its row and its values, so that an undo can bring it back."""

    class State(models.TextChoices):
        PRESENT = "present"
        DELETED = "deleted"  # by a curator, so imports leave it out
        UNDONE = "undone"  # the action that made it

    name = models.TextField()
    type = models.TextField(choices=[(one.value, one.value) for one in Type], default=Type.TEXT.value)
    month_first = models.BooleanField(default=False)  # 3/4/1935 is in March
    decimal_comma = models.BooleanField(default=False, db_default=False)  # 1.200 is twelve hundred
    earlier_names = models.JSONField(default=list)  # by which files may still call it
    state = models.TextField(choices=State, default=State.PRESENT)

    objects = PresentFields()
    with_removed = models.Manager()  # noqa: DJ012

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def type_name(self) -> str:
        """One of `TYPES`."""
        return f"{self.type}{'-month-first' * self.month_first}{'-decimal-comma' * self.decimal_comma}"

    @type_name.setter
    def type_name(self, name: str) -> None:
        type_, _, self.month_first, self.decimal_comma = TYPES[name]
        self.type = type_.value

    @property
    def type_label(self) -> str:
        return TYPES[self.type_name].label


class KnownValues(models.Manager["FieldValue"]):
    def get_queryset(self) -> models.QuerySet["FieldValue"]:
        return super().get_queryset().filter(key__gt="")


class FieldValue(models.Model):
    """One melody's value of one field. An empty one was cleared, and keeps imports from filling it."""

    class Origin(models.TextChoices):
        HEADER = "header"
        CATALOGUE = "catalogue"
        EDIT = "edit"

    pk = models.CompositePrimaryKey("record", "field")
    # Neither melodies nor fields are ever deleted, and a constraint would check an import's rows one by one.
    record = models.ForeignKey(
        MelodyRecord, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False
    )
    field = models.ForeignKey(Field, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)
    text = models.TextField()  # as written
    origin = models.TextField(choices=Origin)
    catalogued = models.TextField(default="")  # what it was before each edit, a line each
    # These follow from the text and the field's type: see `value_key` and `span_of`.
    key = models.TextField(db_collation="C")
    low = models.FloatField(null=True)
    high = models.FloatField(null=True)

    objects = KnownValues()
    with_cleared = models.Manager()  # noqa: DJ012

    class Meta:
        indexes = [
            models.Index(name="values_by_key", fields=["field", "key", "record"]),
            models.Index(
                name="values_by_span",
                fields=["field", "low", "high", "record"],
                condition=models.Q(low__isnull=False, key__gt=""),
            ),
            # The words of a header are among those of its file.
            GinIndex(
                name="value_words",
                fields=["key"],
                opclasses=["gin_trgm_ops"],
                condition=~models.Q(origin="header"),
            ),
            models.Index(
                name="values_not_ascii", fields=["record"], condition=models.Q(key__regex=NOT_ASCII)
            ),
        ]
