"""Writing to the collection. Everything that changes it does so inside `changing_collection`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from corpus.history.entries import recording
from corpus.melodies.derived import made_at_import, music
from corpus.melodies.preparing import Prepared, Tune, prepare
from corpus.models import HistoryEntry, MelodyRecord, MelodyText, MelodyVersion
from groundwork.derived.values import follow_change
from groundwork.locks import take_turn
from groundwork.roles import CURATOR, require
from groundwork.sql import upsert

_LOCK = int.from_bytes(b"corpus")


@contextmanager
def locking_collection(by: User | None) -> Iterator[None]:
    """A transaction during which nobody else changes melodies or norms. `by` is None for the operator."""
    if by is not None:
        require(by, CURATOR)
    with transaction.atomic():
        take_turn(_LOCK)
        yield


@contextmanager
def changing_collection(by: User | None, entry: HistoryEntry | None = None) -> Iterator[HistoryEntry]:
    """Lock the collection, and record what changes in an entry of the history. End with `history.report`.

    An operation inside another shares its entry. An import passes one `entry` to all its transactions.
    """
    with locking_collection(by), recording(by, entry) as recorded:
        yield recorded


def announce_change() -> None:
    """After adding, replacing, archiving or restoring melodies: once for a whole import."""
    transaction.on_commit(lambda: follow_change(music))


def prepare_one(tune: Tune) -> Prepared:
    return prepare([tune], [derivation.compute for derivation in made_at_import()])[0]


def add_versions(versions: Sequence[Prepared], *, by: User | None) -> list[MelodyVersion]:
    """Store them under the next free numbers, and leave each melody's current version as it is."""
    now = timezone.now()
    earlier = MelodyVersion.objects.filter(record__in=[version.id for version in versions])
    last_numbers = dict(earlier.values_list("record").annotate(last=Max("number")))
    numbers = {version.id: count(last_numbers.get(version.id, 0) + 1) for version in versions}
    rows = MelodyVersion.objects.bulk_create(
        MelodyVersion(
            record_id=version.id,
            number=next(numbers[version.id]),
            source_id=version.sha256,
            tune=version.place,
            encoding=version.encoding,
            music=version.music,
            digest=version.digest,
            fingerprint=version.fingerprint,
            note_count=version.note_count,
            line_count=version.line_count,
            lines_proposed=version.lines_proposed,
            barring_guessed=version.barring_guessed,
            created_by_id=by.pk if by else None,
            created_at=now,
        )
        for version in versions
    )
    for index, derivation in enumerate(made_at_import()):
        derivation.write({row.pk: one.derived[index] for row, one in zip(rows, versions, strict=True)})
    return rows


def store_versions(versions: Sequence[Prepared], *, by: User | None) -> list[MelodyVersion]:
    """Make each the current version of its melody, which may be a new one."""
    if not versions:
        return []
    rows = add_versions(versions, by=by)
    if known := [row.record_id for row in rows if row.number > 1]:
        MelodyRecord.with_removed.filter(pk__in=known, removed=True).update(removed=False, archived=False)
    records = [
        MelodyRecord(id=v.id, current_id=row.pk, title=v.title) for v, row in zip(versions, rows, strict=True)
    ]
    upsert(records, "current", "title")
    store_words({version.id: version.words for version in versions})
    return rows


def store_words(words: Mapping[str, str]) -> None:
    """The text by which each melody is found, by its id."""
    upsert([MelodyText(record_id=melody_id, words=text) for melody_id, text in words.items()], "words")
