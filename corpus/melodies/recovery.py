"""After an upgrade: reading the stored files again, for the verses and texts that were not taken then.

They are added to the versions that are there. A new version would part a melody from its motifs and from the
pairings reviewed in drafts. The database allows this once for each melody, and never for its hashes or lines.
What would change a hash, such as a quarter tone, waits for a curator: see `take_signs`.
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from msgspec.structs import replace

from corpus.fields.header_names import header_values
from corpus.fields.headers import store_header_fields
from corpus.melodies.storing import locking_collection, store_words
from corpus.melodies.versions import store_change
from corpus.melodies.words import words_of
from corpus.models import MelodyVersion, SourceFile, Unrecovered
from corpus.notation import storage
from corpus.notation.completing import SIGNS_LEFT_OUT, completed, is_reading_of
from corpus.notation.melody import Melody
from corpus.notation.reading import Reading, read_file
from groundwork.effects import Effects
from groundwork.errors import Refused
from groundwork.jobs import background, enqueue, report_progress
from groundwork.jobs.tasks import is_any_long_job_waiting
from groundwork.sql import execute
from groundwork.tables.table import batches

BATCH = 200
BATCHES_IN_A_TURN = 10  # before it gives way to other long jobs
# Release 0.1.0 guessed among these, and did not keep its guess.
_CODE_PAGES = ("cp1252", "cp850", "cp1250", "iso8859-2", "cp1251", "koi8-u", "cp1253")

Read = Callable[[str, int, str], list[Reading]]


def start_recovery(**signal: Any) -> None:
    if Unrecovered.objects.exists():
        enqueue(recover, title="Recovering verses and fields from the imported files", long=True)


@background("recover")
def recover() -> None:
    """The job. Each batch is one transaction, and so it goes on where it was interrupted."""
    waiting = list(Unrecovered.objects.order_by("record__current__source", "pk").values_list("pk", flat=True))
    read = lru_cache(maxsize=len(_CODE_PAGES) + 2)(_read)
    for number, batch in enumerate(batches(waiting, BATCH)):
        if number >= BATCHES_IN_A_TURN and is_any_long_job_waiting():
            start_recovery()
            return
        report_progress(number * BATCH, len(waiting), "melodies")
        with locking_collection(None):
            _recover_batch(batch, read)


def _recover_batch(melody_ids: Sequence[str], read: Read) -> None:
    waiting = Unrecovered.objects.filter(pk__in=melody_ids)
    changed, current = [], {}
    for version, melody in _completed_versions(waiting, read):
        if melody != version.melody:
            changed.append((version.pk, storage.encode(melody), melody.barring_guessed))
        if version.pk == version.record.current_id:
            current[version.record_id] = melody
    if changed:
        execute(
            f"UPDATE {MelodyVersion._meta.db_table} SET music = new.music, barring_guessed = new.guessed"
            " FROM unnest(%s::bigint[], %s::bytea[], %s::boolean[]) AS new (version, music, guessed)"
            " WHERE id = new.version",
            [list(column) for column in zip(*changed, strict=True)],
        )
    store_words({melody_id: words_of(melody_id, melody) for melody_id, melody in current.items()})
    store_header_fields({melody_id: header_values(melody) for melody_id, melody in current.items()})
    waiting.delete()


def as_recovered(version: MelodyVersion) -> Melody:
    """Its music as the job leaves it, for what must be the same whether or not the job has come to it."""
    found = _completed_versions(Unrecovered.objects.filter(pk=version.record_id), _read)
    return next((melody for one, melody in found if one.pk == version.pk), version.melody)


def _completed_versions(waiting: QuerySet[Unrecovered], read: Read) -> Iterator[tuple[MelodyVersion, Melody]]:
    versions = MelodyVersion.objects.filter(record__in=waiting.values("pk")).select_related("record")
    as_read: dict[tuple[object, ...], Melody] = {}
    for version in versions.order_by("source", "record", "number"):
        melody = stored = version.melody
        first = as_read.setdefault((version.record_id, version.source_id, version.tune, stored.voice), stored)
        if not stored.corrected and stored.metadata == first.metadata:
            melody = completed(stored, _readings(version, read))
        yield version, melody


def take_signs(version: MelodyVersion, *, by: User | None) -> Effects:
    """Make a version with the quarter tones, groups, repeat counts and jumps of its file."""
    stored = version.melody
    read = next((one for one in _readings(version, _read) if is_reading_of(stored, one)), None)
    if read is None:
        raise Refused(f"{version.record_id} has other notes than its file. Add the signs in the editor.")
    metadata = tuple(fact for fact in stored.metadata if fact != SIGNS_LEFT_OUT)
    events = [replace(new, verses=own.verses) for own, new in zip(stored.events, read.events, strict=True)]
    melody = replace(stored, events=tuple(events), bars=read.bars, metadata=metadata)
    return store_change(
        version, melody, version, f"The signs in the file of {version.record_id} are taken", by
    )


def _readings(version: MelodyVersion, read: Read) -> Iterator[Melody]:
    for encoding in (version.encoding, *_CODE_PAGES):
        readings = read(version.source_id, version.melody.voice, encoding)[version.tune : version.tune + 1]
        yield from (reading.melody for reading in readings if reading.melody is not None)
        if version.encoding or not any(reading.encoding for reading in readings):
            return


def _read(sha256: str, voice: int, encoding: str) -> list[Reading]:
    source = SourceFile.objects.get(pk=sha256)
    try:
        return read_file(source.name, bytes(source.content), voice=voice, encoding=encoding)
    except Exception:
        # A fault of ours that one file brings out must not cost the others.
        logging.getLogger(__name__).exception("Could not read %s again", source.name)
        return []
