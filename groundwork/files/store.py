"""The one store for files, on Django's default storage.

A file is saved first and deleted last, so a rollback or a kill leaves at worst a file too many, which
`prune` removes. Files that were saved in the database stay there when the site moves to another storage.
"""

import logging
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain
from secrets import token_hex
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Exists, ManyToOneRel, OuterRef
from django.dispatch import receiver
from django.utils import timezone

from groundwork.errors import Refused
from groundwork.files.storages import PART_BYTES, DatabaseStorage, joined
from groundwork.jobs import hour_passed, worker_started
from groundwork.locks import take_turn
from groundwork.models import FilePart, StoredFile
from groundwork.sql import execute

# A file up to this size always goes in the database. A collection is thousands of them, and waiting for a
# disk to confirm each one would take minutes.
SMALL_BYTES = 16_384
PRUNING_LOCK = 0x66696C6573
_database = DatabaseStorage()

logger = logging.getLogger(__name__)


def store(files: Iterable[tuple[str, File]], kept_until: datetime | None = None) -> list[StoredFile]:
    """Save files under these names. Call it in the transaction that makes something refer to them."""
    postpone_pruning()
    prefix, stored, small = _site_prefix(), [], []
    for name, file in files:
        key, pieces = prefix + token_hex(16), file.chunks(PART_BYTES)
        first = next(pieces, b"")
        if (size := len(first)) <= SMALL_BYTES:
            small.append(FilePart(key=key, start=0, content=first))
        else:
            size = default_storage.size(default_storage.save(key, joined(chain([first], pieces), name)))
        stored.append(StoredFile(key=key, name=name, size=size, kept_until=kept_until))
    FilePart.objects.bulk_create(small, batch_size=100)
    return StoredFile.objects.bulk_create(stored)


def pieces_of(stored: StoredFile, part: range | None = None) -> Iterator[bytes]:
    """All of the file, or these of its bytes. A file that is missing is refused at once."""
    if stored.size <= SMALL_BYTES and part is None:  # in one query, since an upload has thousands
        whole = FilePart.objects.filter(key=stored.key).values_list("content", flat=True).first()
        if whole is not None and len(whole) == stored.size:
            return iter([bytes(whole)])
    part = range(stored.size) if part is None else part
    storage: Any
    for storage in _database, default_storage:
        if storage.exists(stored.key):
            return storage.pieces(stored.key, part.start, part.stop)
    raise Refused(f"“{stored}” is missing from the site's store of files. Tell the site's operator.")


def is_missing(stored: StoredFile) -> bool:
    return not (_database.exists(stored.key) or default_storage.exists(stored.key))


def postpone_pruning() -> None:
    """Until the current transaction ends."""
    if not connection.in_atomic_block:
        raise transaction.TransactionManagementError("Pruning can only be postponed in a transaction.")
    take_turn(PRUNING_LOCK, shared=True)


def keys_outside_the_database() -> set[str]:
    """Those of the files that a dump of the database does not hold. An older database has no such files."""
    if StoredFile._meta.db_table not in connection.introspection.table_names():
        return set()
    return set(StoredFile.objects.values_list("key", flat=True)) - set(_database.listdir("")[1])


def missing_files() -> str:
    """A sentence for the operator if files are missing, as after a change of storage."""
    missing = keys_outside_the_database()
    if not (missing := missing and missing - set(default_storage.listdir("")[1])):
        return ""
    return (
        f"Stored files are missing from {default_storage}: {len(missing):,} in all, such as {min(missing)}. "
        "Set TUNEKIN_FILES to the folder or bucket that holds them."
    )


@receiver([worker_started, hour_passed])
def prune(**signal: Any) -> None:
    """Delete the files that nothing refers to. While one is saved or backed up, leave it to the next time."""
    with transaction.atomic():
        if not execute("SELECT pg_try_advisory_xact_lock(%s)", [PRUNING_LOCK])[0][0]:
            return
        unused = StoredFile.objects.exclude(kept_until__gt=timezone.now())
        for relation in StoredFile._meta.get_fields(include_hidden=True):
            if isinstance(relation, ManyToOneRel):
                referring = relation.field.model._base_manager.filter(**{relation.field.name: OuterRef("pk")})
                unused = unused.exclude(Exists(referring))
        # Not `delete()`, which would also remove a reference that was made since the rows were chosen.
        unused._raw_delete(unused.db)
        kept, prefix = set(StoredFile.objects.values_list("key", flat=True)), _site_prefix()
        own = {key for key in default_storage.listdir("")[1] if key.startswith(prefix)}
        left_over = [(default_storage, own - kept), (_database, set(_database.listdir("")[1]) - kept)]
        if missing := missing_files():
            logger.error(missing)
    for storage, keys in left_over:
        for key in keys:
            storage.delete(key)


def _site_prefix() -> str:
    """When the site was founded. It keeps a new site from pruning another's files in the same folder."""
    return f"{MigrationRecorder.Migration.objects.earliest('pk').applied:%Y%m%d%H%M%S%f}-"
