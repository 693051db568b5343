"""The queries for melodies that many subjects start from."""

from collections.abc import Iterable

from django.db.models import Count, Q, QuerySet

from corpus.models import MelodyRecord, MelodyVersion
from corpus.notation.melody import Melody
from corpus.notation.storage import decode

# The size of a norm or a collection, as an annotation.
MELODY_COUNT = Count("melodies", filter=Q(melodies__archived=False))


def unarchived() -> QuerySet[MelodyRecord]:
    """The melodies that are listed, searched and compared."""
    return MelodyRecord.objects.filter(archived=False)


def archived() -> QuerySet[MelodyRecord]:
    """With those whose import was undone."""
    return MelodyRecord.with_removed.filter(archived=True)


def melodies_of(versions: Iterable[int]) -> dict[int, Melody]:
    """The music of each of these versions, by its id."""
    found = MelodyVersion.objects.filter(pk__in=versions).values_list("pk", "music")
    return {version: decode(music) for version, music in found}
