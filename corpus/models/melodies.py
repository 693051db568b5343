from functools import cached_property

from django.conf import settings
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models.functions import Lower, Now

from corpus.notation import storage
from corpus.notation.melody import Melody

# The order in which pages list melodies: 1, 2, 10.
BY_ID = ("sort_key", "pk")


def _with_padded_numbers(text: models.Func) -> models.Func:
    for pattern, replacement in ((r"[0-9]+", r"00000000000\&"), (r"0*([0-9]{12,})", r"\1")):
        arguments = map(models.Value, (pattern, replacement, "g"))
        text = models.Func(text, *arguments, function="regexp_replace", output_field=models.TextField())
    return text


class Norm(models.Model):
    """A named group of related melodies, one of which is its reference."""

    name = models.TextField(unique=True)
    reference = models.OneToOneField(
        "MelodyRecord", models.PROTECT, null=True, blank=True, related_name="reference_of"
    )

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class PresentMelodies(models.Manager["MelodyRecord"]):
    def get_queryset(self) -> models.QuerySet["MelodyRecord"]:
        return super().get_queryset().filter(removed=False)


class MelodyRecord(models.Model):
    """A melody's place in the collection. Its music is in its versions."""

    id = models.TextField(primary_key=True)
    current = models.OneToOneField("MelodyVersion", models.PROTECT, related_name="current_of")
    norm = models.ForeignKey(Norm, models.PROTECT, null=True, blank=True, related_name="melodies")
    # A curator has sorted it, perhaps into no norm at all: a labels file does not overrule that.
    norm_chosen = models.BooleanField(default=False, db_default=False)
    title = models.TextField(blank=True)
    archived = models.BooleanField(default=False)
    # The import that added it was undone. It is also archived, and is kept so that the undo can be undone.
    removed = models.BooleanField(default=False, db_default=False)
    collection = models.ForeignKey(
        "MelodyCollection", models.PROTECT, null=True, blank=True, related_name="melodies", db_index=False
    )
    sort_key = models.GeneratedField(
        expression=_with_padded_numbers(Lower("id")),
        output_field=models.TextField(db_collation="C"),
        db_persist=True,
    )

    objects = PresentMelodies()
    with_removed = models.Manager()  # noqa: DJ012

    class Meta:
        indexes = [
            models.Index(
                name="melodies_by_id",
                fields=["archived", "sort_key", "id"],
                condition=models.Q(removed=False),
            ),
            models.Index(
                name="melodies_by_collection",
                fields=["collection", "archived", "sort_key"],
                condition=models.Q(collection__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return self.id


NOT_ASCII = "[^ -~]"


class MelodyText(models.Model):
    """The words by which a melody is found. Kept apart, so that sorting melodies leaves their index alone."""

    record = models.OneToOneField(MelodyRecord, models.CASCADE, primary_key=True, related_name="text")
    words = models.TextField()

    class Meta:
        indexes = [
            GinIndex(name="melody_words", fields=["words"], opclasses=["gin_trgm_ops"]),
            models.Index(
                name="melody_words_not_ascii", fields=["record"], condition=models.Q(words__regex=NOT_ASCII)
            ),
        ]


class SourceFile(models.Model):
    """A file exactly as it was imported. The tunes of a tunebook share one."""

    sha256 = models.CharField(primary_key=True, max_length=64)
    name = models.TextField()
    content = models.BinaryField()


class MelodyVersion(models.Model):
    """One reading of a melody. The database refuses to change it."""

    record = models.ForeignKey(MelodyRecord, models.PROTECT, related_name="versions", db_index=False)
    number = models.PositiveIntegerField(default=1)
    source = models.ForeignKey(SourceFile, models.PROTECT, related_name="versions")
    tune = models.PositiveIntegerField(default=0, db_default=0)  # its place in the file
    # In which its file was read, if that is not Unicode.
    encoding = models.TextField(blank=True, default="", db_default="")
    music = models.BinaryField()
    digest = models.CharField(max_length=32)
    fingerprint = models.CharField(max_length=32, db_index=True)
    note_count = models.PositiveSmallIntegerField()
    line_count = models.PositiveSmallIntegerField()
    lines_proposed = models.BooleanField(default=False)
    barring_guessed = models.BooleanField(default=False, db_default=False)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(db_default=Now())

    class Meta:
        constraints = [models.UniqueConstraint(fields=["record", "number"], name="one_version_per_number")]
        indexes = [
            models.Index(name="proposed_lines", fields=["id"], condition=models.Q(lines_proposed=True)),
            models.Index(name="guessed_barring", fields=["id"], condition=models.Q(barring_guessed=True)),
            models.Index(name="versions_by_notes", fields=["note_count"]),
            models.Index(name="versions_by_lines", fields=["line_count"]),
        ]

    def __str__(self) -> str:
        return f"{self.record_id}, version {self.number}"

    @cached_property
    def melody(self) -> Melody:
        return storage.decode(self.music)
