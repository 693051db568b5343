"""Writing to the collection. Everything that changes it does so inside `changing_collection`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.utils import timezone

from corpus.domain.hooks import collection_changed, derivations
from corpus.domain.preparing import Prepared, Tune, prepare
from corpus.models import MelodyRecord, MelodyText, MelodyVersion
from corpus.roles import CURATOR, require

_LOCK = int.from_bytes(b"corpus")


@contextmanager
def changing_collection(by: User | None) -> Iterator[None]:
    """A transaction during which nobody else changes melodies or norms. `by` is None for the operator."""
    if by is not None:
        require(by, CURATOR)
    with transaction.atomic():
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_LOCK])
        yield


def announce_change() -> None:
    transaction.on_commit(lambda: collection_changed.send(MelodyRecord))


def prepare_one(tune: Tune) -> Prepared:
    return prepare([tune], [derivation.compute for derivation in derivations])[0]


def store_versions(
    versions: Sequence[Prepared], last_numbers: Mapping[str, int], *, by: User | None
) -> list[MelodyVersion]:
    """Make each the current version of its melody. An id that is not in `last_numbers` is a new melody."""
    if not versions:
        return []
    now = timezone.now()
    rows = MelodyVersion.objects.bulk_create(
        MelodyVersion(
            record_id=version.id,
            number=last_numbers.get(version.id, 0) + 1,
            source_id=version.sha256,
            tune=version.place,
            music=version.music,
            digest=version.digest,
            fingerprint=version.fingerprint,
            note_count=version.note_count,
            line_count=version.line_count,
            lines_proposed=version.lines_proposed,
            created_by_id=by.pk if by else None,
            created_at=now,
        )
        for version in versions
    )
    MelodyRecord.objects.bulk_create(
        [
            MelodyRecord(id=v.id, current_id=row.pk, title=v.title)
            for v, row in zip(versions, rows, strict=True)
        ],
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["current", "title"],
    )
    MelodyText.objects.bulk_create(
        [MelodyText(record_id=version.id, words=version.words) for version in versions],
        update_conflicts=True,
        unique_fields=["record"],
        update_fields=["words"],
    )
    for index, derivation in enumerate(derivations):
        derivation.store([row.pk for row in rows], [version.derived[index] for version in versions])
    return rows
